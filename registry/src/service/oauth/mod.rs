//! The registry as an OAuth server.
//!
//! `skillpin login` gets a token of an account by the [`device`] flow. An MCP client gets a
//! connection to one agent by the code flow: it is one of the [`clients`], a person gives it an
//! [`authorization`], and it takes its tokens in the [`exchange`].

pub mod authorization;
pub mod clients;
pub mod device;
mod exchange;
mod label;
pub mod metadata;
mod redirect;
mod refusal;
pub mod revocation;

use skillpin_api::{DeviceRequest, GrantedTokens, TokenRequest};

pub use self::refusal::error_fields;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::storage::{Sql, sql};
use crate::time::Time;

/// The token endpoint.
pub async fn grant(cx: &Cx, wanted: &TokenRequest) -> Result<GrantedTokens> {
    match wanted.grant_type.as_str() {
        "authorization_code" => exchange::redeem(cx, wanted).await,
        "refresh_token" => exchange::refresh(cx, wanted).await,
        DeviceRequest::GRANT_TYPE => device::collect(cx, wanted).await,
        "" => Err(refusal::missing("grant_type")),
        _ => Err(Error::UnsupportedGrantType),
    }
}

/// Returns the statements that delete what has expired.
pub(super) fn expiring(now: Time) -> Vec<Sql> {
    let tables = ["connections", "oauth_clients"];
    let expired = tables.map(|table| sql!("DELETE FROM {table} WHERE expires_at <= :now"));
    expired.into_iter().chain(device::expiring(now)).collect()
}
