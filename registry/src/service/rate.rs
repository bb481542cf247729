//! Rate limits. The counters are in the database, so they are shared and survive restarts.

use std::net::IpAddr;

use serde::Deserialize;

use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::{
    CLIENT_DOCUMENTS_PER_MINUTE, MANUAL_DELIVERIES_PER_MINUTE, USER_CODES_PER_MINUTE,
};
use crate::storage::sql;
use crate::time::{HOUR, MINUTE};

#[derive(Clone, Copy)]
pub enum Action {
    SignIn,
    AccessRequest,
    Upload,
    DeviceLogin,
    UserCode,
    Registration,
    ClientDocument,
    /// A ping or a redelivery.
    Delivery,
}

/// Counts one action, and fails over the limit. The operator is limited only on sign-ins.
pub async fn count(cx: &Cx, action: Action) -> Result<()> {
    let settings = cx.settings();
    let limits: &[_] = match action {
        Action::SignIn => &[("sign-in", settings.sign_ins_per_minute, MINUTE)],
        Action::AccessRequest => &[("request", settings.access_requests_per_hour, HOUR)],
        Action::Delivery => &[("delivery", MANUAL_DELIVERIES_PER_MINUTE, MINUTE)],
        // A large repository fits in a minute, and the hour's limit stops a flood.
        Action::Upload => &[
            ("upload", settings.uploads_per_minute, MINUTE),
            ("uploads", settings.uploads_per_hour, HOUR),
        ],
        Action::DeviceLogin => &[("device", settings.sign_ins_per_minute, MINUTE)],
        Action::UserCode => &[("user-code", USER_CODES_PER_MINUTE, MINUTE)],
        Action::Registration => &[("registration", settings.sign_ins_per_minute, MINUTE)],
        Action::ClientDocument => &[("client-document", CLIENT_DOCUMENTS_PER_MINUTE, MINUTE)],
    };
    let who = match (action, cx.caller()) {
        (Action::SignIn, _) | (_, None) => {
            cx.client.address.map(client_network).unwrap_or_default()
        }
        (_, Some(caller)) if caller.is_operator() => return Ok(()),
        (_, Some(caller)) => caller.account.to_string(),
    };

    #[derive(Deserialize)]
    struct Counted {
        key: String,
        count: u32,
        seconds: u32,
    }
    let key = |name| format!("{name} {who}");
    let windows = limits.iter().map(|(name, _, window)| (key(name), cx.now().plus(*window).text()));
    let counting = sql!(
        "INSERT INTO rate_limits (key, count, resets_at)
         SELECT value ->> 0, 1, value ->> 1 FROM json_each(:windows) WHERE true
         ON CONFLICT DO UPDATE SET
           count = iif(resets_at > :now, count + 1, 1),
           resets_at = iif(resets_at > :now, resets_at, excluded.resets_at)
         RETURNING key, count, max(1, unixepoch(resets_at) - unixepoch(:now)) AS seconds",
        windows = windows.collect::<Vec<_>>(),
    );
    let is_over =
        |it: &Counted| limits.iter().any(|(name, most, _)| it.key == key(name) && it.count > *most);
    let counted: Vec<Counted> = cx.db().all(counting).await?;
    let wait = counted.into_iter().filter(is_over).map(|it| it.seconds).max();
    wait.map_or(Ok(()), |seconds| Err(Error::RateLimited { seconds }))
}

/// The rate-limit key of an address. IPv6 is keyed by /64, since one subscriber has a whole /64.
pub fn client_network(address: IpAddr) -> String {
    match address.to_canonical() {
        IpAddr::V4(address) => address.to_string(),
        IpAddr::V6(address) => format!("{:x}/64", address.to_bits() >> 64),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn addresses_of_one_subscriber_count_together() {
        let of = |address: &str| super::client_network(address.parse().unwrap());
        assert_eq!(of("2001:db8:0:1::1"), of("2001:db8:0:1:ffff::2"));
        assert_ne!(of("2001:db8:0:1::1"), of("2001:db8:0:2::1"));
        assert_eq!(of("::ffff:192.0.2.1"), of("192.0.2.1"));
    }
}
