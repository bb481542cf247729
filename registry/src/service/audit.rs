//! The audit log. Each event is written in the same transaction as the change that it records.

use skillpin_api::{AuditEvent, Page, PageQuery, Scope};

use super::paging::page;
use crate::auth::{Cx, Permission};
use crate::error::Result;
use crate::model::handle;
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, Sql, sql};

const COLUMNS: &str = "e.id AS cursor, e.id, e.at, a.name AS actor, e.action, e.detail";

#[derive(Default)]
pub(super) struct Event<'a> {
    action: &'static str,
    subject: String,
    detail: String,
    actor: Option<&'a str>,
    numbered: bool,
}

pub(super) fn event<'a>(action: &'static str, subject: impl ToString) -> Event<'a> {
    Event { action, subject: subject.to_string(), ..Event::default() }
}

impl<'a> Event<'a> {
    pub fn detail(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }

    /// Sets the actor, for an account that is not signed in yet.
    pub fn by(self, account: &'a str) -> Self {
        Self { actor: Some(account), ..self }
    }

    /// Appends `@N` to the subject, where `N` is the bound skill's newest version.
    pub fn numbered(self) -> Self {
        Self { numbered: true, ..self }
    }

    /// Writes the event to the actor's log, and to the publisher's if one is given.
    pub fn for_publisher<'b>(self, publisher: impl Into<Option<&'b str>>) -> [Sql; 2] {
        let readers = sql!(
            "INSERT INTO audit_readers (publisher_id, event_id)
             SELECT id, last_insert_rowid() FROM publishers WHERE name = :publisher",
            publisher = publisher.into(),
        );
        [self.insert(), readers]
    }

    /// Writes the event to the actor's log, and to the logs of all of the actor's publishers.
    pub fn for_teams(self) -> [Sql; 2] {
        let readers = sql!(
            "INSERT INTO audit_readers (publisher_id, event_id)
             SELECT m.publisher_id, e.id FROM audit_events e
             JOIN members m ON m.account_id = e.actor_id WHERE e.id = last_insert_rowid()"
        );
        [self.insert(), readers]
    }

    /// Writes the event to the actor's log, and to the logs of all of `account`'s publishers.
    pub fn for_teams_of(self, account: Id) -> [Sql; 2] {
        let readers = sql!(
            "INSERT INTO audit_readers (publisher_id, event_id)
             SELECT publisher_id, last_insert_rowid() FROM members WHERE account_id = :member",
            member = account,
        );
        [self.insert(), readers]
    }

    fn insert(self) -> Sql {
        let newest =
            format!("|| '@' || (SELECT max(number) FROM versions WHERE skill_id = {SKILL_ID})");
        let number = if self.numbered { &newest } else { "" };
        sql!(
            "INSERT INTO audit_events (at, actor_id, action, subject, detail)
             VALUES (:now, ifnull((SELECT id FROM accounts WHERE name = :actor), :account),
                     :action, :subject {number}, :detail)",
            actor = self.actor,
            action = self.action,
            subject = self.subject,
            detail = self.detail,
        )
    }
}

/// Lists the caller's own actions.
pub async fn own(cx: &Cx, query: &PageQuery) -> Result<Page<AuditEvent>> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let select = sql!(
        "SELECT {COLUMNS}, e.subject FROM audit_events e JOIN accounts a ON a.id = e.actor_id
         WHERE e.actor_id = :account AND e.id < :before ORDER BY e.id DESC LIMIT :limit"
    );
    page(cx, select, query).await
}

/// Lists a publisher's log. The names of other members' tokens and agents are hidden, since they
/// may reveal unrelated work.
pub async fn of_publisher(cx: &Cx, publisher: &str, query: &PageQuery) -> Result<Page<AuditEvent>> {
    let publisher = handle(publisher);
    cx.signed_in()?.require(Permission::Manage, &publisher)?;
    let select = sql!(
        "SELECT {COLUMNS}, CASE WHEN e.actor_id = :account THEN e.subject
             WHEN e.action LIKE 'token.%' THEN 'a token'
             WHEN e.action LIKE 'agent.%' THEN 'an agent' ELSE e.subject END AS subject
         FROM audit_readers r
         JOIN audit_events e ON e.id = r.event_id JOIN accounts a ON a.id = e.actor_id
         WHERE r.publisher_id = {PUBLISHER_ID} AND r.event_id < :before
         ORDER BY r.event_id DESC LIMIT :limit",
        publisher = publisher,
    );
    page(cx, select, query).await
}
