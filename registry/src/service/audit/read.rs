//! Reading, filtering and exporting a log.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use skillpin_api::{AuditEvent, AuditFormat, AuditQuery, Page, PageQuery, Scope};
use skillpin_core::visible;

use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::EXPORTED_EVENTS;
use crate::model::handle;
use crate::ports::ByteStream;
use crate::service::paging::{MAX_ID, page, page_of};
use crate::storage::{PUBLISHER_ID, Sql, sql};
use crate::time::{DAY, Time};

/// Whose events to read.
#[derive(Clone, Copy)]
pub enum Log<'a> {
    /// What the caller did.
    Own,
    Publisher(&'a str),
    /// Every event, for the operator.
    Registry,
}

pub async fn list(cx: &Cx, log: Log<'_>, query: &AuditQuery) -> Result<Page<AuditEvent>> {
    let found: Page<AuditEvent> = page(cx, selecting(cx, log, query)?, &query.page).await?;
    Ok(Page { items: found.items.into_iter().map(AuditEvent::described).collect(), ..found })
}

/// Streams every matching event, and holds one page at a time.
pub async fn export(
    cx: &Cx,
    log: Log<'_>,
    query: &AuditQuery,
    format: AuditFormat,
) -> Result<Box<dyn ByteStream>> {
    let (cx, select) = (cx.clone(), selecting(cx, log, query)?);
    let read = move |cursor: Option<String>| {
        let (cx, select) = (cx.clone(), select.clone());
        async move {
            let query = PageQuery { cursor, limit: None };
            let found = page_of::<AuditEvent>(&cx, select, &query, EXPORTED_EVENTS).await?;
            let lines = found.items.into_iter().map(|event| format.line(&event.described()));
            Ok::<_, Error>((lines.collect::<String>(), found.next_cursor))
        }
    };
    // The first page is read now, so that a failure can still be a status.
    let (first, next) = read(query.page.cursor.clone()).await?;
    let first = Bytes::from(format!("{}{first}", format.header()));
    let rest = stream::try_unfold(next, move |cursor: Option<String>| {
        let reading = cursor.map(|cursor| read(Some(cursor)));
        async move {
            let Some(reading) = reading else { return Ok(None) };
            reading.await.map(|(lines, next)| Some((Bytes::from(lines), next)))
        }
    });
    let first = stream::iter((!first.is_empty()).then_some(Ok(first)));
    Ok(Box::new(first.chain(rest).boxed_local()))
}

/// Checks that the caller may read the log, and selects a page of it.
fn selecting(cx: &Cx, log: Log<'_>, query: &AuditQuery) -> Result<Sql> {
    let caller = cx.signed_in()?.require_scope(Scope::Manage)?;
    let (mut from, mut id, mut subject) = ("audit_events e", "e.id", "e.subject".to_owned());
    let mut named = "(SELECT iif(count(*) = 1, min(p.name), NULL) FROM audit_readers r
        CROSS JOIN publishers p ON p.id = r.publisher_id WHERE r.event_id = e.id)";
    let (mut conditions, mut publisher) = (Vec::new(), None);
    match log {
        Log::Own => conditions.push("e.actor_id = :account".to_owned()),
        Log::Registry => {
            caller.require_operator()?.require_scope(Scope::Read)?;
        }
        Log::Publisher(name) => {
            caller.require(Permission::Manage, publisher.insert(handle(name)).as_str())?;
            from = "audit_readers r CROSS JOIN audit_events e ON e.id = r.event_id";
            (id, named, subject) = ("r.event_id", ":publisher", hidden_subject());
            conditions.push(format!("r.publisher_id = {PUBLISHER_ID}"));
        }
    }
    let since = query.since.as_deref().map(|text| moment(text, "00:00:00")).transpose()?;
    let until = query.until.as_deref().map(|text| moment(text, "23:59:59.999")).transpose()?;
    conditions.extend(matching(query, id, &subject));
    let conditions = conditions.join(" AND ");
    Ok(sql!(
        r#"SELECT e.id AS cursor, e.id, e.at, a.name AS actor, e.action, {subject} AS subject, e.detail,
             e.old_value AS "before", e.new_value AS "after", {named} AS publisher
           FROM {from} CROSS JOIN accounts a ON a.id = e.actor_id
           WHERE {conditions} ORDER BY {id} DESC LIMIT :limit"#,
        publisher = publisher,
        actor = query.actor,
        action = query.action.as_deref().map(|it| it.trim_end_matches('.').to_ascii_lowercase()),
        subject = query.subject,
        since = since.map(Time::text),
        until = until.map(Time::text),
        well_before = since.map(|time| time.minus(DAY).text()),
        well_after = until.map(|time| time.plus(DAY).text()),
    ))
}

/// SQL: the subject without the names of other members' own tokens and agents, which may reveal
/// unrelated work. A publisher's agent is `name@publisher`.
fn hidden_subject() -> String {
    let (token, agent) = (AuditEvent::HIDDEN_TOKEN, AuditEvent::HIDDEN_AGENT);
    format!(
        "CASE WHEN e.actor_id = :account THEN e.subject WHEN e.action LIKE 'token.%' THEN '{token}'
           WHEN e.action LIKE 'agent.%' AND NOT instr(e.subject, '@') THEN '{agent}'
           ELSE e.subject END"
    )
}

/// SQL: the cursor and the filters. They test the subject as it is shown, so that a guess at a
/// hidden name confirms nothing.
fn matching(query: &AuditQuery, id: &str, subject: &str) -> Vec<String> {
    let mut conditions = Vec::new();
    if query.actor.is_some() {
        let account = "(SELECT id FROM accounts WHERE name IN (:actor, lower(:actor)))";
        conditions.push(format!("e.actor_id = {account}"));
    }
    conditions.extend(query.action.as_deref().map(|action| {
        let is_group = !action.trim_end_matches('.').contains('.');
        String::from(if is_group {
            "instr(e.action, :action || '.') = 1"
        } else {
            "e.action = :action"
        })
    }));
    if query.subject.is_some() {
        conditions.push(format!(
            "lower(substr({subject}, 1, length(:subject) + 1))
               IN (lower(:subject), lower(:subject) || '/', lower(:subject) || '@')"
        ));
    }
    // An event has its request's start as its time, so ids are only nearly in order of time. The
    // events a day outside the range give bounds on the id, which spare reading the rest of the log.
    if query.since.is_some() {
        conditions.push(format!(
            "+e.at >= :since AND {id} > ifnull((SELECT id FROM audit_events
               WHERE at < :well_before ORDER BY at DESC LIMIT 1), 0)"
        ));
    }
    conditions.push(match query.until {
        None => format!("{id} < :before"),
        Some(_) => format!(
            "+e.at <= :until AND {id} < min(:before, ifnull((SELECT id FROM audit_events
               WHERE at > :well_after ORDER BY at LIMIT 1), {MAX_ID}))"
        ),
    });
    conditions
}

/// Parses a moment, or a day at `time_of_day`.
fn moment(text: &str, time_of_day: &str) -> Result<Time> {
    Time::parse(text).or_else(|| Time::parse(&format!("{text}T{time_of_day}Z"))).ok_or_else(|| {
        Error::bad_request(format!(
            "`{}` is not a day such as 2026-01-31, or a moment such as 2026-01-31T09:00:00Z.",
            visible(text)
        ))
    })
}
