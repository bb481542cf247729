//! A change that is sent twice with one key is made once, and gets the same reply both times.
//!
//! Every form has a key, and a call to the API may. A reply can hold a secret, so it is stored
//! encrypted with the key, which the registry does not keep.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use serde::{Deserialize, Serialize};
use skillpin_api::IDEMPOTENCY_KEY;
use skillpin_core::Digest;

use super::reply::StoredReply;
use super::{Cx, Reply, Route};
use crate::auth::{Kind, Secret};
use crate::error::{Error, Result};
use crate::limits::{CHANGE_SECONDS, KEY_CHARS, REPLY_SECONDS};
use crate::log;
use crate::storage::{Id, sql};
use crate::timer::Timer;

/// How often, and how long, a repeat waits for the reply to the first.
const WAITS: usize = 50;
const WAIT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct Kept {
    reply: StoredReply,
    /// The account and credential that asked.
    asker: Option<(Id, Option<Id>)>,
    /// The session that the reply opens.
    session: Option<String>,
}

/// One request with one key.
struct Attempt<'a> {
    cx: &'a Cx,
    id: Digest,
    cipher: ChaCha20Poly1305,
}

pub async fn once(cx: &Cx, route: &Route) -> Result<Reply> {
    let Some(attempt) = Attempt::of(cx, route).await? else { return (route.handler)(cx).await };
    if let Some(reply) = attempt.claim().await? {
        return Ok(reply);
    }
    let outcome = (route.handler)(cx).await;
    // The first reply is on its way whether or not this works.
    if let Err(error) = attempt.settle(outcome.as_ref().ok()).await {
        log::error("replay", error.cause().unwrap_or_default());
    }
    outcome
}

impl<'a> Attempt<'a> {
    async fn of(cx: &'a Cx, route: &Route) -> Result<Option<Self>> {
        let key = match route.is_replayed() {
            true if route.is_page() => {
                let fields: Vec<(String, String)> = cx.form().await?;
                fields.into_iter().find(|(name, _)| name == IDEMPOTENCY_KEY).map(|it| it.1)
            }
            true => cx.header(IDEMPOTENCY_KEY),
            false => None,
        };
        let Some(key) = key else { return Ok(None) };
        if key.len() < KEY_CHARS {
            let why = format!("An {IDEMPOTENCY_KEY} is at least {KEY_CHARS} random characters.");
            return Err(Error::bad_request(why));
        }
        let request = (key, cx.method(), cx.url().as_str(), Digest::of(cx.body().await?));
        let derive =
            |purpose: &str| Ok::<_, Error>(Digest::of(&serde_json::to_vec(&(purpose, &request))?));
        let cipher = ChaCha20Poly1305::new(derive("cipher")?.as_bytes().into());
        Ok(Some(Self { cx, id: derive("id")?, cipher }))
    }

    /// Gives the first reply, or `None` if it is this request's turn to make the change.
    async fn claim(&self) -> Result<Option<Reply>> {
        let (cx, key) = (self.cx, self.id);
        for _ in 0..WAITS {
            let batch = vec![
                sql!("DELETE FROM replies WHERE key = :key AND expires_at <= :now", key = key),
                // A page that the browser has kept may send its form again, and mean it, once
                // another change has undone the first.
                sql!("DELETE FROM replies WHERE account_id = :account AND key <> :key", key = key),
                sql!(
                    "INSERT INTO replies (key, expires_at) VALUES (:key, :then)
                     ON CONFLICT DO NOTHING RETURNING key",
                    key = key,
                    then = cx.now().plus(CHANGE_SECONDS).text(),
                ),
            ];
            if cx.db().batch(batch).await?.value::<String>()?.is_some() {
                return Ok(None);
            }
            let select = sql!("SELECT sealed FROM replies WHERE key = :key", key = key);
            match cx.db().value::<String>(select).await? {
                Some(sealed) => return self.repeat(&sealed).await,
                None => Timer::new(WAIT).await,
            }
        }
        Err(Error::InProgress)
    }

    /// Whoever finds the page in a browser's history after a sign-out gets nothing from it.
    async fn repeat(&self, sealed: &str) -> Result<Option<Reply>> {
        let damaged = || Error::internal("a stored reply is damaged");
        let Kept { reply, asker, session } = self.open(sealed).ok_or_else(damaged)?;
        let is_theirs = match session.as_deref().map(Secret::new) {
            Some(session) => {
                let holds = self.cx.holder(Kind::Session, &session).await?.is_some();
                holds.then(|| self.cx.set_session(Some(session))).is_some()
            }
            None => asker.is_none() || asker == self.asker(),
        };
        Ok(is_theirs.then(|| reply.into()))
    }

    /// A refusal is not kept, since it has changed nothing.
    async fn settle(&self, reply: Option<&Reply>) -> Result<()> {
        let Some(reply) = reply.filter(|reply| reply.status < 400) else {
            let release =
                sql!("DELETE FROM replies WHERE key = :key AND sealed IS NULL", key = self.id);
            return self.cx.db().run(release).await.map(drop);
        };
        let session = self.cx.new_session.take();
        self.cx.new_session.set(session.clone());
        let kept =
            Kept { reply: reply.to_stored(), asker: self.asker(), session: session.flatten() };
        let update = sql!(
            "UPDATE replies SET sealed = :sealed, expires_at = :then,
               account_id = iif(:status = 303, :account, NULL) WHERE key = :key",
            key = self.id,
            sealed = self.seal(&kept)?,
            status = reply.status,
            then = self.cx.now().plus(REPLY_SECONDS).text(),
        );
        self.cx.db().run(update).await.map(drop)
    }

    fn asker(&self) -> Option<(Id, Option<Id>)> {
        Some((self.cx.caller()?.account, self.cx.credential()))
    }

    fn seal(&self, kept: &Kept) -> Result<String> {
        let mut nonce = [0; 12];
        getrandom::fill(&mut nonce).expect("the runtime has a source of randomness");
        let sealed = self.cipher.encrypt(&nonce.into(), &*serde_json::to_vec(kept)?);
        Ok(BASE64_STANDARD.encode([&nonce[..], &sealed.expect("a reply is not too long")].concat()))
    }

    fn open(&self, sealed: &str) -> Option<Kept> {
        let bytes = BASE64_STANDARD.decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<12>()?;
        serde_json::from_slice(&self.cipher.decrypt(nonce.into(), sealed).ok()?).ok()
    }
}
