//! Gives a connection's client its tokens, for its code or for its refresh token.
//!
//! Each of those works once. A second use means that two parties have it, and nobody can tell which
//! is the client, so it ends the connection.

use std::ops::RangeInclusive;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Deserialize;
use skillpin_api::{GrantedTokens, Scope, TokenRequest};
use skillpin_core::Digest;

use super::clients;
use super::metadata::check_resource;
use super::redirect::RedirectUri;
use super::refusal::given;
use crate::auth::connection::{TOKEN_PREFIX, live};
use crate::auth::{Cx, Standing};
use crate::error::{Error, Result};
use crate::limits::{ACCESS_TOKEN_SECONDS, REFRESH_HOLD_SECONDS, REFRESH_TOKEN_SECONDS};
use crate::model::{AgentRef, HashedSecret, Seal, Secret};
use crate::service::agents::disconnecting;
use crate::service::standing;
use crate::storage::{Id, Sql, sql};

pub const REFRESH_PREFIX: &str = "skr";
/// From RFC 7636.
const VERIFIER_BYTES: RangeInclusive<usize> = 43..=128;

#[derive(Deserialize)]
pub struct Connection {
    id: Id,
    client_id: String,
    client_name: String,
    redirect_uri: String,
    code_challenge: String,
    agent: String,
    publisher: Option<String>,
    approver: String,
    standing: Option<Standing>,
    /// How long an access token would last from now, in seconds.
    lifetime: u32,
}

pub async fn redeem(cx: &Cx, wanted: &TokenRequest) -> Result<GrantedTokens> {
    let code = Secret::new(given("code", &wanted.code)?);
    let verifier = given("code_verifier", &wanted.code_verifier)?;
    let connection = Connection::of_client(cx, wanted, "code_hash", code.hash()).await?;

    let challenge = BASE64_URL_SAFE_NO_PAD.encode(Digest::of(verifier.as_bytes()).as_bytes());
    let is_same = |uri: RedirectUri| uri.url.as_str() == connection.redirect_uri;
    if challenge != connection.code_challenge || !VERIFIER_BYTES.contains(&verifier.len()) {
        return Err(Error::InvalidGrant { why: "The `code_verifier` is wrong." });
    } else if !(wanted.redirect_uri.is_empty()
        || RedirectUri::parse(&wanted.redirect_uri).is_ok_and(is_same))
    {
        return Err(Error::InvalidGrant { why: "The code was sent to another `redirect_uri`." });
    }

    let family = Secret::generate(REFRESH_PREFIX).reveal();
    let (tokens, batch) = connection.rotating(cx, &family, None);
    match cx.db().batch(batch).await {
        Err(Error::Conflict) => connection.replayed(cx, "code").await,
        outcome => outcome.map(|_| tokens),
    }
}

/// A client that makes several calls with an expired token refreshes once for each, all at once. So
/// the answer is held back for a moment, and copies of the request that arrive meanwhile share it.
/// Any that comes after the answer is a replay.
pub async fn refresh(cx: &Cx, wanted: &TokenRequest) -> Result<GrantedTokens> {
    #[derive(Deserialize)]
    struct Held {
        sealed: String,
        millis_left: u64,
    }
    let token = given("refresh_token", wanted.refresh_token.trim())?;
    let family = family_of(token);
    let family_hash = Secret::new(family).hash();
    let connection = Connection::of_client(cx, wanted, "family_hash", family_hash).await?;

    let (tokens, mut batch) = connection.rotating(cx, family, Some(Secret::new(token).hash()));
    let seal = Seal::new(&("refresh", token));
    batch.push(sql!(
        "INSERT INTO tickets (key, sealed, expires_at) VALUES (:key, :sealed, :then)",
        key = seal.id,
        sealed = seal.close(&tokens),
        then = cx.now().plus(REFRESH_HOLD_SECONDS).text(),
    ));
    let (tokens, wait) = match cx.db().batch(batch).await {
        Ok(_) => (tokens, Duration::from_secs(REFRESH_HOLD_SECONDS.into())),
        Err(Error::Conflict) => {
            let select = sql!(
                "SELECT sealed,
                   CAST((julianday(expires_at) - julianday(:now)) * 86400000 AS INTEGER) AS millis_left
                 FROM tickets WHERE key = :key AND expires_at > :now",
                key = seal.id,
            );
            let open = |held: Held| Some((seal.open(&held.sealed)?, held.millis_left));
            match cx.db().first(select).await?.and_then(open) {
                Some((tokens, millis)) => (tokens, Duration::from_millis(millis)),
                None => return connection.replayed(cx, "refresh token").await,
            }
        }
        Err(error) => return Err(error),
    };
    cx.runtime().sleep(wait).await;
    Ok(tokens)
}

/// The part that all refresh tokens of one connection start with.
pub fn family_of(refresh_token: &str) -> &str {
    refresh_token.rsplit_once('_').map_or("", |(family, _)| family)
}

impl Connection {
    /// Finds the connection that has `hash` in this column.
    pub async fn find(cx: &Cx, column: &'static str, hash: HashedSecret) -> Result<Option<Self>> {
        let standing = Standing::column("p.id");
        let select = sql!(
            "SELECT c.id, c.client_id, c.client_name, c.redirect_uri, c.code_challenge,
               a.name AS agent, p.name AS approver, {standing},
               (SELECT t.name FROM accounts o JOIN members m ON m.account_id = o.id
                JOIN publishers t ON t.id = m.publisher_id
                WHERE o.id = a.account_id AND o.machine) AS publisher,
               min(:most, ifnull(unixepoch(c.ends_at) - unixepoch(:now), :most)) AS lifetime
             FROM connections c JOIN agents a ON a.id = c.agent_id
             JOIN accounts p ON p.id = c.approved_by WHERE c.{column} = :hash",
            hash = hash,
            most = ACCESS_TOKEN_SECONDS,
        );
        cx.db().first(live(cx.settings(), select)).await
    }

    async fn of_client(
        cx: &Cx,
        wanted: &TokenRequest,
        column: &'static str,
        hash: HashedSecret,
    ) -> Result<Self> {
        clients::require_known(cx, &wanted.client_id).await?;
        check_resource(cx, &wanted.resource)?;
        let why = "The grant is wrong, has expired or has been revoked. Sign in again.";
        let found = Self::find(cx, column, hash).await?.ok_or(Error::InvalidGrant { why })?;
        found.require_client(&wanted.client_id)?;
        let Some(Standing { person, .. }) = found.standing else { return Ok(found) };
        match standing::require(cx.registry(), person).await {
            // Only this error makes a client send its person to the browser.
            Err(Error::SignInLapsed { .. }) => Err(Error::InvalidGrant {
                why: "The account's provider no longer confirms it. Sign in again.",
            }),
            outcome => outcome.map(|()| found),
        }
    }

    pub fn require_client(&self, client_id: &str) -> Result<()> {
        let why = "It was issued to another client.";
        if self.client_id == client_id { Ok(()) } else { Err(Error::InvalidGrant { why }) }
    }

    /// Returns new tokens, and the statements that store them. Those abort unless `spent` is the
    /// current refresh token, which is `None` until the code is used.
    fn rotating(
        &self,
        cx: &Cx,
        family: &str,
        spent: Option<HashedSecret>,
    ) -> (GrantedTokens, Vec<Sql>) {
        let (access, refresh) = (Secret::generate(TOKEN_PREFIX), Secret::generate(family));
        let is_current = sql!(
            "SELECT refresh_hash IS :spent FROM connections WHERE id = :id",
            spent = spent,
            id = self.id,
        );
        let update = sql!(
            "UPDATE connections SET family_hash = :family, refresh_hash = :refresh,
               access_hash = :access, access_expires_at = :access_expires_at,
               expires_at = min(:expires_at, ifnull(ends_at, :expires_at)) WHERE id = :id",
            id = self.id,
            family = Secret::new(family).hash(),
            refresh = refresh.hash(),
            access = access.hash(),
            access_expires_at = cx.now().plus(self.lifetime).text(),
            expires_at = cx.now().plus(REFRESH_TOKEN_SECONDS).text(),
        );
        let tokens = GrantedTokens {
            access_token: access.reveal(),
            token_type: "Bearer".into(),
            scope: Scope::Read.id().into(),
            expires_in: Some(self.lifetime),
            refresh_token: Some(refresh.reveal()),
        };
        (tokens, vec![is_current.or_abort(), update, clients::keeping(cx, &self.client_id)])
    }

    async fn replayed(&self, cx: &Cx, what: &str) -> Result<GrantedTokens> {
        self.end(cx, &format!("since its {what} was used twice")).await?;
        let why = "The grant was used before, so the connection has ended. Sign in again.";
        Err(Error::InvalidGrant { why })
    }

    /// Ends it, and gives the reason in the log of the person who approved it.
    pub async fn end(&self, cx: &Cx, why: &str) -> Result<()> {
        let detail = format!("{}, {why}", self.client_name);
        let agent = AgentRef { name: self.agent.clone(), publisher: self.publisher.clone() };
        cx.db().batch(disconnecting(self.id, &agent, &detail, &self.approver)).await.map(drop)
    }
}
