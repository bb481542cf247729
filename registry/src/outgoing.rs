//! Every request to another server goes through here, for its timeout and its address guard.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use http::header::USER_AGENT;
use http::{HeaderValue, Request, Response};
use url::{Host, Url};

use crate::ports::network::is_public;
use crate::ports::{NetworkError, Reach};
use crate::state::Registry;

/// A sign-in makes several requests, and must end before its own client gives up.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

impl Registry {
    /// Sends a request to an address from the operator's settings.
    pub(crate) async fn send_for_operator(
        &self,
        request: Request<Vec<u8>>,
    ) -> Result<Response<Vec<u8>>, NetworkError> {
        self.send(request, Reach::Anywhere).await
    }

    /// Sends a request to an address that a user chose.
    pub(crate) async fn send_for_user(
        &self,
        request: Request<Vec<u8>>,
    ) -> Result<Response<Vec<u8>>, NetworkError> {
        let url = request.uri().to_string().parse().map_err(|_| NetworkError::Unreachable)?;
        self.send(request, self.reach_of(&url)?).await
    }

    /// Refuses a user's URL if it is private on its face. Other names are judged when they resolve.
    pub(crate) fn reach_of(&self, url: &Url) -> Result<Reach, NetworkError> {
        let host = url.host().ok_or(NetworkError::Unreachable)?;
        if self.settings.private_hosts.contains(&host.to_owned()) {
            return Ok(Reach::Anywhere);
        }
        let may_be_public = match host {
            Host::Ipv4(address) => is_public(address.into()),
            Host::Ipv6(address) => is_public(address.into()),
            Host::Domain(name) => {
                name.trim_end_matches('.').rsplit_once('.').is_some_and(|it| it.1 != "localhost")
            }
        };
        may_be_public.then_some(Reach::Public).ok_or(NetworkError::PrivateAddress)
    }

    async fn send(
        &self,
        mut request: Request<Vec<u8>>,
        reach: Reach,
    ) -> Result<Response<Vec<u8>>, NetworkError> {
        let agent = HeaderValue::from_static(concat!("skillpin/", env!("CARGO_PKG_VERSION")));
        request.headers_mut().insert(USER_AGENT, agent);
        let timeout = pin!(self.ports.runtime.sleep(self.settings.stall.min(LONGEST_WAIT)));
        match select(self.ports.network.send(request, reach), timeout).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => Err(NetworkError::TimedOut),
        }
    }
}
