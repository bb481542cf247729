//! Creating, listing and deleting webhooks, and their secrets.

use serde::Deserialize;
use skillpin_api::{IssuedWebhook, NewWebhook, Page, PageQuery, Topic, Webhook};
use url::Url;

use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::{WEBHOOK_URL_BYTES, WEBHOOKS_PER_PUBLISHER};
use crate::model::{Secret, SigningKey, handle};
use crate::ports::Reach;
use crate::service::audit::{Event, event};
use crate::service::paging::page;
use crate::settings::Settings;
use crate::storage::{Id, PUBLISHER_ID, Sql, sql};

/// What is stored of a webhook's secret.
#[derive(Deserialize)]
pub(super) struct StoredSecret {
    salt: String,
    hash: String,
}

#[derive(Deserialize)]
struct Row {
    #[serde(flatten)]
    webhook: Webhook,
    #[serde(flatten)]
    secret: StoredSecret,
}

impl StoredSecret {
    /// `None` if the setting that it was derived from has changed.
    pub(super) fn key(&self, settings: &Settings) -> Option<SigningKey> {
        let key = settings.webhook_key.as_ref()?.derive(&self.salt);
        (key.hash() == self.hash).then_some(key)
    }
}

impl Row {
    fn shown(self, cx: &Cx) -> Webhook {
        Webhook { needs_new_secret: self.secret.key(cx.settings()).is_none(), ..self.webhook }
    }
}

/// Returns the publisher's name, if the caller owns it.
fn owned(cx: &Cx, publisher: &str) -> Result<String> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::Own, &publisher)?;
    Ok(publisher)
}

/// Selects the publisher's webhooks `w`. `rest` continues the `WHERE`.
fn selecting(publisher: &str, rest: &str) -> Sql {
    sql!(
        r#"SELECT w.id AS cursor, w.id, w.url, w.topics AS "topics:json", w.salt, w.hash,
             a.name AS created_by, w.created_at,
             (SELECT state <> 'delivered' AND ifnull(status, failure) NOT NULL FROM deliveries
              WHERE webhook_id = w.id ORDER BY id DESC LIMIT 1) AS "failing:bool"
           FROM webhooks w CROSS JOIN accounts a ON a.id = w.created_by
           WHERE w.publisher_id = {PUBLISHER_ID} AND {rest}"#,
        publisher = publisher,
    )
}

pub async fn list(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<Webhook>> {
    let select =
        selecting(&owned(cx, publisher)?, "w.id < :before ORDER BY w.id DESC LIMIT :limit");
    let Page { items, next_cursor } = page::<Row>(cx, select, query).await?;
    Ok(Page { items: items.into_iter().map(|row| row.shown(cx)).collect(), next_cursor })
}

pub async fn get(cx: &Cx, publisher: &str, id: Id) -> Result<Webhook> {
    let select = selecting(&owned(cx, publisher)?, "w.id = :id").with("id", &id);
    Ok(cx.db().first::<Row>(select).await?.ok_or(Error::NotFound)?.shown(cx))
}

/// An event about a webhook. It names only the host, since a path can be a secret and more than
/// owners read the log.
pub(super) fn about<'a>(action: &'static str, url: &str) -> Event<'a> {
    let url = Url::parse(url).ok();
    event(action, format!("the webhook at {}", url.as_ref().and_then(Url::host_str).unwrap_or("?")))
}

/// Makes a secret, and binds `:salt` and `:hash`.
fn issuing(cx: &Cx, statement: Sql) -> Result<(String, Sql)> {
    let salt = Secret::generate("salt").reveal();
    let key = cx.settings().webhook_key.as_ref().ok_or(Error::ReadOnly)?.derive(&salt);
    let statement = statement.with("salt", &salt).with("hash", &key.hash());
    Ok((key.reveal(), statement))
}

pub async fn create(cx: &Cx, publisher: &str, wanted: &NewWebhook) -> Result<IssuedWebhook> {
    let publisher = owned(cx, publisher)?;
    let url = checked_url(cx, &wanted.url)?;
    let topics: Vec<_> = Topic::ALL.iter().filter(|it| wanted.topics.contains(it)).collect();
    if topics.is_empty() {
        return Err(Error::bad_request("A webhook needs at least one topic."));
    }
    let most = WEBHOOKS_PER_PUBLISHER;
    let id = cx.db().publisher_id(&publisher).await?;
    let has_room = sql!(
        "SELECT count(*) < :most FROM webhooks WHERE publisher_id = :id",
        most = most,
        id = id
    );
    let insert = sql!(
        "INSERT INTO webhooks (publisher_id, url, topics, salt, hash, created_by, created_at)
         VALUES (:id, :url, :topics, :salt, :hash, :account, :now)",
        id = id,
        url = url,
        topics = topics,
    );
    let (secret, insert) = issuing(cx, insert)?;
    let names: Vec<_> = topics.iter().map(|topic| topic.id()).collect();
    let mut batch = vec![has_room.or_abort(), insert];
    batch.extend(about("webhook.create", &url).detail(names.join(", ")).for_publisher(&*publisher));
    batch.push(selecting(&publisher, "1 ORDER BY w.id DESC LIMIT 1"));
    let too_many = Error::TooMany { most, things: "webhooks for a publisher" };
    let row: Row =
        cx.db().batch(batch).await.map_err(|error| error.on_conflict(too_many))?.one()?;
    Ok(IssuedWebhook { details: row.shown(cx), secret })
}

fn checked_url(cx: &Cx, typed: &str) -> Result<String> {
    let refusal = |why: &str| Error::bad_request(format!("That address cannot be used: {why}."));
    let mut url = Url::parse(typed.trim()).map_err(|_| refusal("it is not a whole URL"))?;
    url.set_fragment(None);
    if !matches!(url.scheme(), "https" | "http") {
        return Err(refusal("it must start with https://"));
    } else if url.as_str().len() > WEBHOOK_URL_BYTES {
        return Err(refusal(&format!("it is longer than {WEBHOOK_URL_BYTES} bytes")));
    } else if !url.username().is_empty() || url.password().is_some() {
        return Err(refusal("it has a user name or a password; check the signature instead"));
    } else if url.as_str().parse::<http::Uri>().is_err() {
        return Err(refusal("it has a character that must be percent-encoded"));
    }
    match cx.registry().reach_of(&url) {
        Err(_) => Err(refusal(
            "it is private, and the operator has not listed its host in SKILLPIN_PRIVATE_HOSTS",
        )),
        Ok(Reach::Public) if url.scheme() == "http" => Err(refusal("it must start with https://")),
        Ok(_) => Ok(url.into()),
    }
}

/// Replaces the secret. Whatever is sent from now on, even a retry, is signed with the new one.
pub async fn renew_secret(cx: &Cx, publisher: &str, id: Id) -> Result<IssuedWebhook> {
    let webhook = get(cx, publisher, id).await?;
    let update = sql!("UPDATE webhooks SET salt = :salt, hash = :hash WHERE id = :id", id = id);
    let (secret, update) = issuing(cx, update)?;
    let mut batch = about("webhook.secret", &webhook.url).for_publisher(&*handle(publisher));
    batch.push(update);
    cx.db().batch(batch).await?;
    Ok(IssuedWebhook { details: Webhook { needs_new_secret: false, ..webhook }, secret })
}

/// Deletes the webhook, with its deliveries, sent or not.
pub async fn delete(cx: &Cx, publisher: &str, id: Id) -> Result<()> {
    let webhook = get(cx, publisher, id).await?;
    let mut batch = about("webhook.delete", &webhook.url).for_publisher(&*handle(publisher));
    batch.push(sql!("DELETE FROM webhooks WHERE id = :id", id = id));
    cx.db().batch(batch).await.map(drop)
}
