//! Sends the deliveries that are due.
//!
//! Each webhook gets one delivery at a time, and different webhooks do not wait for each other. A
//! sender first claims a delivery in the database, so any number of instances can do this at once.

use std::time::Duration;

use futures_util::future::join_all;
use http::Request;
use http::header::CONTENT_TYPE;
use serde::Deserialize;
use skillpin_api::{AuditEvent, DeliveryState, WebhookPayload};

use super::manage::StoredSecret;
use crate::error::Result;
use crate::limits::RETRY_SECONDS;
use crate::state::Registry;
use crate::storage::{Id, sql};
use crate::time::{MINUTE, Time};

/// How many webhooks one round serves. A Worker's invocation may have six connections open.
const WEBHOOKS_AT_ONCE: usize = 5;
/// How long a round starts new attempts. The last may take ten seconds more.
const ROUND_SECONDS: u32 = 14;
/// How long a claim holds. It is well above the longest wait for storage and a receiver together.
const CLAIM_SECONDS: u32 = 2 * MINUTE;

/// SQL: whether no delivery to the webhook of the delivery `d` is being sent.
const IS_FREE: &str = "NOT EXISTS (SELECT 1 FROM deliveries
    WHERE webhook_id = d.webhook_id AND state = 'sending' AND +next_at > :now)";

#[derive(Deserialize)]
struct Due {
    hooks: Vec<Id>,
    /// The next time at which more will be.
    next: Option<String>,
}

#[derive(Deserialize)]
struct Claimed {
    id: Id,
    message: String,
    event: AuditEvent,
    attempts: usize,
    url: String,
    secret: StoredSecret,
}

/// Runs one round, and sets the alarm for the next.
pub async fn deliver_due(registry: &Registry) {
    if let Err(error) = round(registry).await {
        registry.ports.log.error("webhooks", &error);
        registry.deliveries.set(registry.ports.runtime.now().plus(MINUTE));
    }
}

async fn round(registry: &Registry) -> Result<()> {
    let end = registry.ports.runtime.now().plus(ROUND_SECONDS);
    loop {
        let now = registry.ports.runtime.now();
        let select = sql!(
            r#"SELECT (SELECT json_group_array(webhook_id) FROM (
                 SELECT DISTINCT +webhook_id AS webhook_id FROM deliveries d
                 WHERE next_at <= :now AND {IS_FREE} LIMIT :most)) AS "hooks:json",
               (SELECT min(next_at) FROM deliveries WHERE next_at > :now) AS next"#,
            most = WEBHOOKS_AT_ONCE,
        );
        let Due { hooks, next } = registry.db(now, None).run(select).await?.one()?;
        if let Some(next) = next.as_deref().and_then(Time::parse) {
            registry.deliveries.set(next);
        }
        if hooks.is_empty() {
            return Ok(());
        } else if hooks.len() == WEBHOOKS_AT_ONCE || now >= end {
            // Another round takes the rest, without waiting for these.
            registry.deliveries.set(now);
        }
        if now >= end {
            return Ok(());
        }
        let served = join_all(hooks.into_iter().map(|hook| serve(registry, hook, end))).await;
        served.into_iter().collect::<Result<()>>()?;
    }
}

/// Sends one webhook's deliveries until `end`. It waits for a retry that is due before then, since
/// a Worker may get no other chance soon.
async fn serve(registry: &Registry, hook: Id, end: Time) -> Result<()> {
    let (runtime, mut retry) = (&registry.ports.runtime, None);
    while runtime.now() < end {
        if let Some(claimed) = claim(registry, hook).await? {
            let outcome = attempt(registry, &claimed).await;
            retry = settle(registry, &claimed, outcome).await?.filter(|at| *at < end).or(retry);
        } else if let Some(at) = retry.take() {
            runtime
                .sleep(Duration::from_millis(u64::from(at.millis_since(runtime.now())) + 1))
                .await;
        } else {
            break;
        }
    }
    Ok(())
}

async fn claim(registry: &Registry, hook: Id) -> Result<Option<Claimed>> {
    let now = registry.ports.runtime.now();
    let update = sql!(
        r#"UPDATE deliveries SET state = 'sending', attempts = attempts + 1, attempted_at = :now,
             next_at = :until
           WHERE id = (SELECT id FROM deliveries d WHERE webhook_id = :hook AND next_at <= :now
                         AND {IS_FREE} ORDER BY next_at, id LIMIT 1)
           RETURNING id, message, event AS "event:json", attempts,
             (SELECT url FROM webhooks WHERE id = :hook) AS url,
             (SELECT json_object('salt', salt, 'hash', hash) FROM webhooks WHERE id = :hook)
               AS "secret:json""#,
        hook = hook,
        until = now.plus(CLAIM_SECONDS).text(),
    );
    registry.db(now, None).first(update).await
}

/// Returns the receiver's status, or why there is none.
async fn attempt(registry: &Registry, claimed: &Claimed) -> Result<u16, String> {
    let Claimed { message, event, url, secret, .. } = claimed;
    let key = secret.key(&registry.settings).ok_or("the webhook needs a new secret")?;
    let body = serde_json::to_string(&WebhookPayload::from(event.clone()))
        .expect("a payload is plain data");
    let timestamp = registry.ports.runtime.now().unix_seconds();
    let request = Request::post(url)
        .header(CONTENT_TYPE, "application/json")
        .header("webhook-id", message)
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", key.sign(message, timestamp, &body))
        .body(body.into_bytes())
        .map_err(|_| "its address is not valid")?;
    let reply = registry.send_for_user(request).await.map_err(|error| error.to_string())?;
    Ok(reply.status().as_u16())
}

/// Records an attempt, and returns when the next is due.
async fn settle(
    registry: &Registry,
    claimed: &Claimed,
    outcome: Result<u16, String>,
) -> Result<Option<Time>> {
    let now = registry.ports.runtime.now();
    let (state, next) = match (&outcome, RETRY_SECONDS.get(claimed.attempts - 1)) {
        (Ok(200..300), _) => (DeliveryState::Delivered, None),
        // With 410 a receiver says that it wants no more.
        (Ok(410), _) | (_, None) => (DeliveryState::Failed, None),
        (_, Some(wait)) => (DeliveryState::Waiting, Some(now.plus(*wait))),
    };
    // If the claim has run out and another sender has it, the result is that sender's to record.
    let update = sql!(
        "UPDATE deliveries SET state = :state, status = :status, failure = :failure, next_at = :next
         WHERE id = :id AND attempts = :attempts",
        state = state,
        status = outcome.as_ref().ok(),
        failure = outcome.as_ref().err(),
        next = next.map(Time::text),
        id = claimed.id,
        attempts = claimed.attempts,
    );
    registry.db(now, None).run(update).await?;
    Ok(next)
}
