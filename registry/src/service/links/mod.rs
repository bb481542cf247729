//! The links from an agent or a set to its skills. A link follows the latest version, or is pinned.

mod choose;
mod resolve;

use skillpin_api::SetRef;

pub use self::choose::{Others, linking, unlinking};
pub use self::resolve::{Link, read, selecting};
use super::audit::event;
use crate::model::AgentRef;
use crate::storage::Sql;

/// SQL: the id of the agent `:agent` of the account `:owner`.
pub const AGENT_ID: &str = "(SELECT id FROM agents WHERE account_id = :owner AND name = :agent)";

/// SQL: the id of the set `:set` of the publisher `:publisher`.
pub const SET_ID: &str = "(SELECT id FROM sets WHERE name = :set
    AND publisher_id = (SELECT id FROM publishers WHERE name = :publisher))";

/// Where one kind of holder keeps its links.
#[derive(Clone, Copy)]
pub struct LinkTable {
    table: &'static str,
    column: &'static str,
    /// SQL: the id of the holder that the statement's parameters name.
    id: &'static str,
    /// SQL: whether the skill was deleted under the link `l`.
    ended: &'static str,
    things: &'static str,
}

pub const OF_AGENTS: LinkTable = LinkTable {
    table: "agent_skills",
    column: "agent_id",
    id: AGENT_ID,
    ended: "l.ended",
    things: "skills for an agent",
};

pub const OF_SETS: LinkTable = LinkTable {
    table: "set_skills",
    column: "set_id",
    id: SET_ID,
    ended: "0",
    things: "skills for a set",
};

#[derive(Clone, Copy)]
pub enum Holder<'a> {
    Agent(&'a AgentRef),
    Set(&'a SetRef),
}

impl Holder<'_> {
    fn links(self) -> LinkTable {
        match self {
            Self::Agent(_) => OF_AGENTS,
            Self::Set(_) => OF_SETS,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Agent(_) => "agent",
            Self::Set(_) => "set",
        }
    }

    /// The audit event for a change to its links. `before` and `after` list the links that differ.
    fn recording(self, changes: &str, before: &str, after: &str) -> Vec<Sql> {
        let (changed, publisher) = match self {
            Self::Agent(agent) => (event("agent.skills", agent), agent.publisher.as_deref()),
            Self::Set(set) => (event("set.skills", set), Some(&*set.publisher)),
        };
        changed.detail(changes).change(before, after).for_publisher(publisher)
    }
}
