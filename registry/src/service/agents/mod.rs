//! Agents: managing them, and serving their skills.

mod connections;
mod frontmatter;
mod handover;
mod links;
mod manage;
mod owner;
mod set;
mod shown;
mod trace;
mod usage;

pub(super) use connections::{NewConnection, connect, disconnecting};
pub use connections::{choices, connections, disconnect};
pub use frontmatter::Arguments;
pub(super) use frontmatter::storing_frontmatter;
pub use handover::hand_over;
pub use links::Served;
pub(super) use manage::manager;
pub use manage::{
    create, delete, get, link, list, needing_new_tokens, relink, renew_token, unlink, with_owner,
};
pub use set::SkillSet;
pub use shown::skill_lists;
pub(super) use trace::expiring_loads;
pub use trace::{loads, record};
pub use usage::usage;
