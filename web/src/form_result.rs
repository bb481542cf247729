//! What a form came to.

use serde::{Deserialize, Serialize};
use skillpin_api::Problem;

use crate::paths;

/// It may hold a secret, so it cannot be printed.
pub enum FormResult {
    Done(Done),
    /// Nothing changed. The form is shown again with the fields that were sent.
    Refused {
        problem: Box<Problem>,
        fields: Vec<(String, String)>,
    },
    NewToken(String),
    AgentToken(String),
    NewLink(String),
}

/// A change that was made. A redirect names it in its query, so it carries no one's own text.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Done {
    Saved,
    Joined,
    Left,
    PublisherMade,
    MemberRemoved,
    RemovedButGranted,
    LinkWithdrawn,
    TokenRevoked,
    SessionEnded,
    Disabled,
    Enabled,
    Requested,
    Granted,
    Declined,
    GrantRevoked,
    RevokedButGranted,
    RevokedButMember,
    RevokedButOpen,
    Yanked,
    Blocked,
    Restored,
    Deleted,
    Linked,
    Unlinked,
}

impl Done {
    /// The address of the page at `path`, with this news on it.
    pub fn at(self, path: &str) -> String {
        paths::with_query(path, &[("done", self)])
    }
}
