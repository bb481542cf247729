//! The statements that write an event.

use crate::storage::{Id, SKILL_ID, Sql, sql};

#[derive(Default)]
pub struct Event<'a> {
    action: &'static str,
    subject: String,
    detail: String,
    /// SQL for the value before.
    before: Option<Sql>,
    after: String,
    actor: Option<&'a str>,
    numbered: bool,
}

pub fn event<'a>(action: &'static str, subject: impl ToString) -> Event<'a> {
    Event { action, subject: subject.to_string(), ..Event::default() }
}

impl<'a> Event<'a> {
    pub fn detail(self, detail: impl ToString) -> Self {
        Self { detail: detail.to_string(), ..self }
    }

    /// Records the value before and after. Empty text stands for no value.
    pub fn change(self, before: impl ToString, after: impl ToString) -> Self {
        self.change_of(sql!(":old_value", old_value = before.to_string()), after)
    }

    /// As [`Self::change`], but selects the value before within the transaction, so that it is right
    /// despite a concurrent change. The event must come before the statement that changes it.
    pub fn change_of(self, before: Sql, after: impl ToString) -> Self {
        Self { before: Some(before), after: after.to_string(), ..self }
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
    pub fn for_publisher<'b>(self, publisher: impl Into<Option<&'b str>>) -> Vec<Sql> {
        let readers = sql!(
            "INSERT INTO audit_readers (publisher_id, event_id)
             SELECT id, last_insert_rowid() FROM publishers WHERE name = :publisher",
            publisher = publisher.into(),
        );
        vec![self.insert(), readers]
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
        let insert = self.before.unwrap_or_else(|| sql!("NULL")).within(|before| {
            format!(
                "INSERT INTO audit_events (at, actor_id, action, subject, detail, old_value, new_value)
                 VALUES (:now, ifnull((SELECT id FROM accounts WHERE name = :actor), :account),
                   :action, :subject {number}, :detail, nullif(({before}), ''), nullif(:new_value, ''))"
            )
        });
        insert
            .with("actor", &self.actor)
            .with("action", self.action)
            .with("subject", &self.subject)
            .with("detail", &self.detail)
            .with("new_value", &self.after)
    }
}
