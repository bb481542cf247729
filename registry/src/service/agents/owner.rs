//! Whose an agent is: a person's or a publisher's. It reads with that owner's rights.

use serde::Deserialize;
use skillpin_api::{Agent, Role, Scope};

use crate::auth::{Cx, OPERATOR, Permission};
use crate::error::{Error, Result};
use crate::model::{AgentRef, handle};
use crate::service::machines;
use crate::storage::{Id, Sql, sql};

/// The caller, or a publisher whose agents the caller manages.
pub struct Owner {
    /// Reads what the owner's agents may read.
    pub cx: Cx,
    pub(super) publisher: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Row {
    pub id: Id,
    #[serde(flatten)]
    pub agent: Agent,
}

impl Owner {
    /// Fails unless the caller may see the agents of `publisher` or, for `None`, their own.
    pub async fn of(cx: &Cx, publisher: Option<&str>) -> Result<Self> {
        let caller = cx.signed_in()?.require_scope(Scope::Read)?;
        let Some(publisher) = publisher.map(handle) else {
            return Ok(Self { cx: cx.clone(), publisher: None });
        };
        let name = machines::agents_of(&publisher);
        let reader = if cx.agent().is_some() && caller.name == name {
            cx.clone()
        } else {
            caller.require(Permission::Own, &publisher)?;
            let select = sql!("SELECT id FROM accounts WHERE name = :name", name = name);
            // Until the publisher has had an agent there is no account, and no row has the id 0.
            cx.reading_as(cx.db().value(select).await?.unwrap_or(0), name)
        };
        Ok(Self { cx: reader, publisher: Some(publisher) })
    }

    /// As [`Self::of`], but first makes the account for a publisher's agents if it has none.
    pub(super) async fn for_new_agent(cx: &Cx, publisher: Option<&str>) -> Result<Self> {
        let owner = Self::of(cx, publisher).await?;
        let Some(name) = owner.publisher.as_deref().filter(|_| owner.account() == 0) else {
            return Ok(owner);
        };
        cx.db().publisher_id(name).await?;
        cx.db()
            .batch(machines::ensuring(&machines::agents_of(name), name, Role::Reader).into())
            .await?;
        Self::of(cx, publisher).await
    }

    pub(super) fn account(&self) -> Id {
        self.cx.caller().map_or(0, |owner| owner.account)
    }

    pub(super) fn agent(&self, name: &str) -> AgentRef {
        AgentRef { name: name.into(), publisher: self.publisher.clone() }
    }

    /// Selects the owner's agents `a` as [`Row`]s. `rest` continues the `WHERE`.
    pub(super) fn selecting(&self, rest: &str) -> Sql {
        sql!(
            r#"SELECT a.id AS cursor, a.id, a.name, a.created_at, a.last_used_at, a.expires_at,
                 :team AS publisher, i.name AS issued_to,
                 (i.id <> {OPERATOR} AND (a.expires_at > :now) IS NOT 0
                   AND (i.disabled_at NOT NULL
                     OR EXISTS (SELECT 1 FROM identities WHERE account_id = i.id AND +confirmed_at IS NULL)
                     OR NOT EXISTS (SELECT 1 FROM members
                          WHERE account_id = i.id AND publisher_id = (SELECT id FROM publishers WHERE name = :team)))
                 ) AS "needs_new_token:bool"
               FROM agents a LEFT JOIN accounts i ON i.id = a.issued_to
               WHERE a.account_id = :account AND {rest}"#,
            team = self.publisher,
        )
    }
}

/// Finds an agent that the caller may see. An agent can find only itself.
pub(super) async fn find(cx: &Cx, agent: &str) -> Result<(Owner, Row)> {
    let AgentRef { name, publisher } = AgentRef::new(agent);
    let owner = Owner::of(cx, publisher.as_deref()).await?;
    let select = owner.selecting("a.name = :agent").with("agent", &name);
    let row: Option<Row> = owner.cx.db().first(select).await?;
    let row = row.filter(|row| cx.agent().is_none_or(|agent| agent == row.id));
    Ok((owner, row.ok_or(Error::NotFound)?))
}
