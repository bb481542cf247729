//! RFC 7009: a client gives up a token that it has.

use schemars::JsonSchema;
use serde::Deserialize;

use super::exchange::{Connection, REFRESH_PREFIX, family_of};
use super::refusal::given;
use crate::auth::{Cx, Kind, agent, connection};
use crate::error::{Error, Result};
use crate::model::Secret;
use crate::service::audit::event;
use crate::service::lineage;
use crate::storage::sql;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RevocationRequest {
    /// Either token of a connection, or a token of an account.
    token: String,
    client_id: String,
}

/// A token that does not work is no error, since its client could do nothing about that.
pub async fn revoke(cx: &Cx, wanted: &RevocationRequest) -> Result<()> {
    let token = Secret::new(given("token", &wanted.token)?);
    let (column, hash) = if token.has_prefix(connection::TOKEN_PREFIX) {
        ("access_hash", token.hash())
    } else if token.has_prefix(REFRESH_PREFIX) {
        ("family_hash", Secret::new(family_of(&wanted.token)).hash())
    } else if token.has_prefix(agent::TOKEN_PREFIX) {
        return Err(Error::UnsupportedTokenType);
    } else {
        return of_account(cx, &token).await;
    };
    let Some(connection) = Connection::find(cx, column, hash).await? else { return Ok(()) };
    if !wanted.client_id.is_empty() {
        connection.require_client(&wanted.client_id)?;
    }
    connection.end(cx, "at its own request").await
}

async fn of_account(cx: &Cx, token: &Secret) -> Result<()> {
    let Some(holder) = cx.find_caller(Kind::Token, token).await? else { return Ok(()) };
    let id = holder.token().ok_or(Error::UnsupportedTokenType)?;
    let select = sql!("SELECT name FROM credentials WHERE id = :id", id = id);
    let Some(name) = cx.db().value::<String>(select).await? else { return Ok(()) };
    let mut batch = Vec::from(lineage::revoke_token().map(|sql| sql.with("id", &id)));
    batch.extend(event("token.revoke", name).by(&holder.name).for_teams());
    cx.db().batch(batch).await.map(drop)
}
