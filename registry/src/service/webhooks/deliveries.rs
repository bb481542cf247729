//! A webhook's list of deliveries, and those that an owner asks for.

use skillpin_api::{Delivery, Page, PageQuery};

use super::manage::{about, get};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::model::handle;
use crate::service::audit::queueing;
use crate::service::paging::page;
use crate::service::rate::{self, Action};
use crate::storage::{Id, Sql, sql};
use crate::time::{DAY, Time};

const COLUMNS: &str = "id AS cursor, id, message, event ->> 'action' AS action,
    event ->> 'subject' AS subject, state, attempts, status, failure, created_at, attempted_at,
    iif(state = 'waiting', next_at, NULL) AS next_at";

pub async fn deliveries(
    cx: &Cx,
    publisher: &str,
    webhook: Id,
    query: &PageQuery,
) -> Result<Page<Delivery>> {
    let select = sql!(
        "SELECT {COLUMNS} FROM deliveries WHERE webhook_id = :webhook AND id < :before
         ORDER BY id DESC LIMIT :limit",
        webhook = get(cx, publisher, webhook).await?.id,
    );
    page(cx, select, query).await
}

/// Queues a test for this webhook alone.
pub async fn ping(cx: &Cx, publisher: &str, webhook: Id) -> Result<Delivery> {
    let (url, publisher) = (get(cx, publisher, webhook).await?.url, handle(publisher));
    let mut batch = about("webhook.ping", &url).for_publisher(&*publisher);
    batch.push(queueing(&publisher, "w.id = :webhook"));
    queue(cx, webhook, batch).await
}

/// Queues an earlier delivery's message as a new delivery.
pub async fn redeliver(cx: &Cx, publisher: &str, webhook: Id, delivery: Id) -> Result<Delivery> {
    let url = get(cx, publisher, webhook).await?.url;
    let earlier = "FROM deliveries WHERE id = :delivery AND webhook_id = :webhook";
    let mut batch =
        about("webhook.redeliver", &url).detail(delivery).for_publisher(&*handle(publisher));
    batch.extend([
        sql!("EXISTS (SELECT 1 {earlier})", delivery = delivery).or_abort(),
        sql!(
            "INSERT INTO deliveries (webhook_id, message, event, state, attempts, created_at, next_at)
             SELECT webhook_id, message, event, 'waiting', 0, :now, :now {earlier}",
            delivery = delivery,
        ),
    ]);
    queue(cx, webhook, batch).await
}

async fn queue(cx: &Cx, webhook: Id, mut batch: Vec<Sql>) -> Result<Delivery> {
    rate::count(cx, Action::Delivery).await?;
    batch.push(sql!(
        "SELECT {COLUMNS} FROM deliveries WHERE webhook_id = :webhook ORDER BY id DESC LIMIT 1"
    ));
    let batch = batch.into_iter().map(|sql| sql.with("webhook", &webhook)).collect();
    let rows = cx.db().batch(batch).await.map_err(|error| error.on_conflict(Error::NotFound))?;
    rows.all()?.pop().ok_or(Error::NotFound)
}

/// Returns the statement that deletes old, finished deliveries.
pub fn expiring_deliveries(now: Time) -> Sql {
    sql!(
        "DELETE FROM deliveries WHERE created_at < :oldest AND next_at IS NULL",
        oldest = now.minus(Delivery::KEPT_DAYS * DAY).text(),
    )
}
