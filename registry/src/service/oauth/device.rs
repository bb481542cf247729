//! The device flow of RFC 8628, by which `skillpin login` gets a token.
//!
//! Approving makes the token, so it has the limits, the parent and the audit event of any other.
//! Its secret is thrown away, and the command's next poll gives it a new one.

use std::iter;

use serde::Deserialize;
use skillpin_api::{
    DeviceCodes, DeviceLogin, DeviceRequest, GrantedTokens, NewToken, Scope, TokenRequest,
};
use skillpin_web::paths;

use super::label::label;
use super::refusal::given;
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::limits::{DEVICE_LOGIN_SECONDS, DEVICE_POLL_SECONDS};
use crate::model::{HashedSecret, Secret};
use crate::service::audit::event;
use crate::service::rate::{self, Action, client_network};
use crate::service::tokens;
use crate::storage::{Id, Sql, sql};
use crate::time::{MINUTE, Time};

/// No vowels, so that a code spells no word. Eight of them make 34 bits.
const LETTERS: &[u8; 20] = b"BCDFGHJKLMNPQRSTVWXZ";
const CODE_LETTERS: usize = 8;
/// SQL: whether a login has the code `:user_hash`, and waits for an answer.
const WAITING: &str = "user_hash = :user_hash AND expires_at > :now";

/// The letters of a user code, in upper case.
struct UserCode(String);

impl UserCode {
    fn generate() -> Self {
        let random = || getrandom::u32().expect("the runtime has a source of randomness") as usize;
        let letters = iter::repeat_with(|| char::from(LETTERS[random() % LETTERS.len()]));
        Self(letters.take(CODE_LETTERS).collect())
    }

    fn typed(text: &str) -> Self {
        Self(text.to_ascii_uppercase().replace(|c: char| !c.is_alphanumeric(), ""))
    }

    fn hash(&self) -> HashedSecret {
        Secret::new(&self.0).hash()
    }

    fn shown(&self) -> String {
        let (first, second) = self.0.split_at_checked(CODE_LETTERS / 2).unwrap_or_default();
        format!("{first}-{second}")
    }
}

pub async fn start(cx: &Cx, wanted: &DeviceRequest) -> Result<DeviceCodes> {
    require_command(&wanted.client_id)?;
    let asked: Vec<_> = wanted.scope.split_whitespace().collect();
    let is_asked = |scope: &&Scope| asked.is_empty() || asked.contains(&scope.id());
    if asked.iter().any(|id| Scope::ALL.iter().all(|scope| scope.id() != *id)) {
        return Err(Error::InvalidScope);
    }
    rate::count(cx, Action::DeviceLogin).await?;

    let (device_code, user_code) = (Secret::generate("skd"), UserCode::generate());
    let place = label(&wanted.device_name).map(|name| format!(" on {name}")).unwrap_or_default();
    let insert = sql!(
        "INSERT INTO device_logins (device_hash, user_hash, name, scopes, address, expires_at)
         VALUES (:device_hash, :user_hash, :name, :scopes, :address, :expires_at)",
        device_hash = device_code.hash(),
        user_hash = user_code.hash(),
        name = format!("skillpin login{place}"),
        scopes = Vec::from_iter(Scope::ALL.iter().filter(is_asked)),
        address = cx.client.address.map(|address| address.to_canonical().to_string()),
        expires_at = cx.now().plus(DEVICE_LOGIN_SECONDS).text(),
    );
    cx.db().run(insert).await?;
    Ok(DeviceCodes {
        device_code: device_code.reveal(),
        user_code: user_code.shown(),
        verification_uri: format!("{}{}", cx.origin(), paths::DEVICE),
        verification_uri_complete: format!("{}{}", cx.origin(), paths::device(&user_code.shown())),
        expires_in: DEVICE_LOGIN_SECONDS,
        interval: DEVICE_POLL_SECONDS,
    })
}

/// Only the command may ask for a token of an account. An MCP client gets a connection.
fn require_command(client_id: &str) -> Result<()> {
    let id = DeviceRequest::CLIENT_ID;
    if given("client_id", client_id)? == id {
        return Ok(());
    }
    Err(Error::InvalidClient { why: format!("The device flow is only for the client `{id}`.") })
}

/// Approving makes a token, and needs the same scope.
pub fn approver(cx: &Cx) -> Result<&Caller> {
    cx.signed_in()?.require_scope(Scope::Manage)
}

/// Finds the login that waits with this code. Every try counts towards a limit, against guessing.
pub async fn find(cx: &Cx, typed: &str) -> Result<DeviceLogin> {
    #[derive(Deserialize)]
    struct Row {
        name: String,
        scopes: Vec<Scope>,
        address: Option<String>,
    }
    let caller = approver(cx)?;
    rate::count(cx, Action::UserCode).await?;
    let code = UserCode::typed(typed);
    let select = sql!(
        r#"SELECT name, scopes AS "scopes:json", address FROM device_logins WHERE {WAITING}"#,
        user_hash = code.hash(),
    );
    let Row { name, scopes, address } =
        cx.db().first(select).await?.ok_or(Error::InvalidUserCode)?;
    let network = address.as_ref().and_then(|address| address.parse().ok()).map(client_network);
    Ok(DeviceLogin {
        user_code: code.shown(),
        name,
        scopes: scopes.into_iter().filter(|scope| caller.has(*scope)).collect(),
        address,
        is_elsewhere: network != cx.client.address.map(client_network),
        token_expires_at: caller.expiry(None),
    })
}

/// Gives the login those of the `ticked` scopes that it asked for.
pub async fn approve(cx: &Cx, typed: &str, ticked: &[Scope]) -> Result<()> {
    let DeviceLogin { name, mut scopes, .. } = find(cx, typed).await?;
    scopes.retain(|scope| ticked.contains(scope));
    let wanted = NewToken { name, scopes, expires_in: None };
    let (unused, storing) = tokens::creating(cx, &wanted)?;
    answer(cx, typed, storing, Some(unused.hash())).await
}

pub async fn deny(cx: &Cx, typed: &str) -> Result<()> {
    let DeviceLogin { name, address, .. } = find(cx, typed).await?;
    let denied = event("login.deny", name).detail(address.unwrap_or_default());
    answer(cx, typed, denied.for_publisher(None), None).await
}

/// Uses up the code, together with `batch`.
async fn answer(
    cx: &Cx,
    typed: &str,
    mut batch: Vec<Sql>,
    token: Option<HashedSecret>,
) -> Result<()> {
    let user_hash = UserCode::typed(typed).hash();
    let waits = sql!("EXISTS (SELECT 1 FROM device_logins WHERE {WAITING})", user_hash = user_hash);
    batch.insert(0, waits.or_abort());
    // The command gets a minute to collect an answer that comes at the last moment.
    batch.push(sql!(
        "UPDATE device_logins SET user_hash = NULL, expires_at = max(expires_at, :then),
           token_id = (SELECT id FROM credentials WHERE hash = :token) WHERE {WAITING}",
        user_hash = user_hash,
        token = token,
        then = cx.now().plus(MINUTE).text(),
    ));
    match cx.db().batch(batch).await {
        Err(Error::Conflict) => find(cx, typed).await.and(Err(tokens::TOO_MANY)),
        outcome => outcome.map(drop),
    }
}

/// Answers one poll.
pub(super) async fn collect(cx: &Cx, wanted: &TokenRequest) -> Result<GrantedTokens> {
    #[derive(Deserialize)]
    struct Row {
        is_waiting: bool,
        token_id: Option<Id>,
        polled_at: Option<String>,
        expires_at: String,
    }
    require_command(&wanted.client_id)?;
    let hash = Secret::new(given("device_code", &wanted.device_code)?).hash();
    let select = sql!(
        r#"SELECT user_hash IS NOT NULL AS "is_waiting:bool", token_id, polled_at, expires_at
           FROM device_logins WHERE device_hash = :hash"#,
        hash = hash,
    );
    let login: Row = cx.db().first(select).await?.ok_or(SPENT)?;
    // A second is allowed for uneven delays on the way.
    let is_early = login.polled_at > Some(cx.now().minus(DEVICE_POLL_SECONDS - 1).text());
    match login.token_id {
        _ if login.expires_at <= cx.now().text() => Err(Error::ExpiredToken),
        Some(token) => hand_over(cx, token).await,
        None if !login.is_waiting => Err(Error::AccessDenied),
        None if is_early => Err(Error::SlowDown),
        None => {
            let polled = sql!(
                "UPDATE device_logins SET polled_at = :now WHERE device_hash = :hash",
                hash = hash
            );
            cx.db().run(polled).await.and(Err(Error::AuthorizationPending))
        }
    }
}

const SPENT: Error =
    Error::InvalidGrant { why: "The device code is wrong, has been used or was revoked." };

async fn hand_over(cx: &Cx, token: Id) -> Result<GrantedTokens> {
    #[derive(Deserialize)]
    struct Row {
        scopes: Vec<Scope>,
        expires_in: Option<u32>,
    }
    let secret = Secret::generate("skp");
    let batch = [
        sql!("EXISTS (SELECT 1 FROM device_logins WHERE token_id = :id)").or_abort(),
        sql!("DELETE FROM device_logins WHERE token_id = :id"),
        sql!(
            r#"UPDATE credentials SET hash = :hash WHERE id = :id RETURNING scopes AS "scopes:json",
                 max(0, unixepoch(expires_at) - unixepoch(:now)) AS expires_in"#,
            hash = secret.hash(),
        ),
    ];
    let handed = cx.db().batch(batch.map(|sql| sql.with("id", &token)).into()).await;
    let Row { scopes, expires_in } = handed.map_err(|error| error.on_conflict(SPENT))?.one()?;
    Ok(GrantedTokens {
        access_token: secret.reveal(),
        token_type: "Bearer".into(),
        scope: Scope::joined(&scopes),
        expires_in,
        refresh_token: None,
    })
}

/// Deletes expired logins, with the tokens that nobody collected. It leaves each for a minute, so
/// that its last poll learns why it failed.
pub(super) fn expiring(now: Time) -> [Sql; 2] {
    let expired = "FROM device_logins WHERE expires_at <= :then";
    [
        sql!("DELETE FROM credentials WHERE id IN (SELECT token_id {expired})"),
        sql!("DELETE {expired}"),
    ]
    .map(|sql| sql.with("then", &now.minus(MINUTE).text()))
}
