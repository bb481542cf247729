//! The statements that write an event.

use skillpin_api::Topic;

use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, Sql, sql};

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

    /// Writes the event to the actor's log, and to the publisher's if one is given. It is then also
    /// queued for the publisher's webhooks that have its topic.
    pub fn for_publisher<'b>(self, publisher: impl Into<Option<&'b str>>) -> Vec<Sql> {
        let publisher = publisher.into();
        let readers = sql!(
            "INSERT INTO audit_readers (publisher_id, event_id)
             SELECT id, last_insert_rowid() FROM publishers WHERE name = :publisher",
            publisher = publisher,
        );
        let deliveries = Topic::of(self.action).zip(publisher).map(|(topic, publisher)| {
            let subscribed = "EXISTS (SELECT 1 FROM json_each(w.topics) WHERE value = :topic)";
            queueing(publisher, subscribed).with("topic", &topic)
        });
        [self.insert(), readers].into_iter().chain(deliveries).collect()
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

/// Queues the event that was just written for each of the publisher's webhooks `w` that match `which`.
/// A rejection's detail is `review ID: reason`. The reason may quote the skill, so it is left out.
pub fn queueing(publisher: &str, which: &str) -> Sql {
    sql!(
        "INSERT INTO deliveries (webhook_id, message, event, state, attempts, created_at, next_at)
         SELECT w.id, 'msg_' || lower(hex(randomblob(16))),
           json_object('id', e.id, 'at', e.at, 'actor', a.name, 'action', e.action,
             'subject', e.subject, 'detail', iif(e.action = 'review.reject',
               substr(e.detail, 1, instr(e.detail, :colon) - 1), e.detail),
             'before', e.old_value, 'after', e.new_value, 'publisher', :publisher),
           'waiting', 0, :now, :now
         FROM webhooks w CROSS JOIN audit_events e ON e.id = (SELECT max(id) FROM audit_events)
         CROSS JOIN accounts a ON a.id = e.actor_id
         WHERE w.publisher_id = {PUBLISHER_ID} AND {which}",
        publisher = publisher,
        colon = ":",
    )
}
