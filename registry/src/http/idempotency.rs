//! Idempotency keys: a write that is retried with the same key runs once and gets the same reply.
//!
//! Every form has a key; for the API it is optional. A reply can contain a secret, so it is stored
//! encrypted with the key, which the registry does not store.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use skillpin_api::IDEMPOTENCY_KEY;
use skillpin_core::Digest;

use super::reply::StoredReply;
use super::{Reply, Request, Route};
use crate::auth::Kind;
use crate::error::{Error, Result};
use crate::limits::{KEY_CHARS, KEY_LOCK_SECONDS, REPLY_SECONDS};
use crate::model::{Seal, Secret};
use crate::storage::{Id, sql};

/// How many times a retry polls for the first request's reply, and the delay between polls.
const WAITS: usize = 50;
const WAIT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct StoredOutcome {
    reply: StoredReply,
    /// The account and credential that sent the first request.
    sender: Option<(Id, Option<Id>)>,
    /// The secret of the session that the reply opened, if any.
    session: Option<String>,
}

/// A request that has an idempotency key.
struct Attempt<'a> {
    req: &'a Request,
    seal: Seal,
}

pub async fn once(req: &Request, route: &Route) -> Result<Reply> {
    let Some(attempt) = Attempt::of(req, route).await? else { return (route.handler)(req).await };
    if let Some(reply) = attempt.claim().await? {
        return Ok(reply);
    }
    let outcome = (route.handler)(req).await;
    // The reply is sent even if storing it fails.
    if let Err(error) = attempt.store_reply(outcome.as_ref().ok()).await {
        req.log_error("replay", &error);
    }
    outcome
}

impl<'a> Attempt<'a> {
    async fn of(req: &'a Request, route: &Route) -> Result<Option<Self>> {
        let key = match route.accepts_idempotency_key() {
            true if route.is_page() => {
                let fields: Vec<(String, String)> = req.form().await?;
                fields.into_iter().find(|(name, _)| name == IDEMPOTENCY_KEY).map(|it| it.1)
            }
            true => req.header(IDEMPOTENCY_KEY),
            false => None,
        };
        let Some(key) = key else { return Ok(None) };
        if key.len() < KEY_CHARS {
            let why = format!("An {IDEMPOTENCY_KEY} is at least {KEY_CHARS} random characters.");
            return Err(Error::bad_request(why));
        }
        let request =
            (key, req.method.as_str(), req.url.as_str(), Digest::of(req.small_body().await?));
        Ok(Some(Self { req, seal: Seal::new(&request) }))
    }

    /// Returns the stored reply, or `None` if this request should run the handler.
    async fn claim(&self) -> Result<Option<Reply>> {
        let (req, key) = (self.req, self.seal.id);
        for _ in 0..WAITS {
            let batch = vec![
                sql!("DELETE FROM replies WHERE key = :key AND expires_at <= :now", key = key),
                // Drop the account's other stored redirects. A user may go back and resubmit a form
                // on purpose, after a later change has undone it.
                sql!("DELETE FROM replies WHERE account_id = :account AND key <> :key", key = key),
                sql!(
                    "INSERT INTO replies (key, expires_at) VALUES (:key, :then)
                     ON CONFLICT DO NOTHING RETURNING key",
                    key = key,
                    then = req.now().plus(KEY_LOCK_SECONDS).text(),
                ),
            ];
            if req.db().batch(batch).await?.value::<String>()?.is_some() {
                return Ok(None);
            }
            let select = sql!("SELECT sealed FROM replies WHERE key = :key", key = key);
            match req.db().value::<String>(select).await? {
                Some(sealed) => return self.repeat(&sealed).await,
                None => req.runtime().sleep(WAIT).await,
            }
        }
        Err(Error::InProgress)
    }

    /// Returns the stored reply, unless its session has ended or another caller sent the original.
    /// So resubmitting a form from the browser's history after a sign-out reveals nothing.
    async fn repeat(&self, sealed: &str) -> Result<Option<Reply>> {
        let damaged = || Error::internal("a stored reply is damaged");
        let StoredOutcome { reply, sender, session } =
            self.seal.open(sealed).ok_or_else(damaged)?;
        let is_theirs = match session.as_deref().map(Secret::new) {
            Some(session) => {
                let holds = self.req.find_caller(Kind::Session, &session).await?.is_some();
                holds.then(|| self.req.set_session(Some(session))).is_some()
            }
            None => sender.is_none() || sender == self.sender(),
        };
        Ok(is_theirs.then(|| reply.into()))
    }

    /// Stores the reply. After an error it releases the key instead, so that a retry runs again.
    async fn store_reply(&self, reply: Option<&Reply>) -> Result<()> {
        let Some(reply) = reply.filter(|reply| reply.status < 400) else {
            let release =
                sql!("DELETE FROM replies WHERE key = :key AND sealed IS NULL", key = self.seal.id);
            return self.req.db().run(release).await.map(drop);
        };
        let session = self.req.new_session.borrow().clone();
        let kept = StoredOutcome {
            reply: reply.to_stored(),
            sender: self.sender(),
            session: session.flatten(),
        };
        let update = sql!(
            "UPDATE replies SET sealed = :sealed, expires_at = :then,
               account_id = iif(:status = 303, :account, NULL) WHERE key = :key",
            key = self.seal.id,
            sealed = self.seal.close(&kept),
            status = reply.status,
            then = self.req.now().plus(REPLY_SECONDS).text(),
        );
        self.req.db().run(update).await.map(drop)
    }

    fn sender(&self) -> Option<(Id, Option<Id>)> {
        Some((self.req.caller()?.account, self.req.credential()))
    }
}
