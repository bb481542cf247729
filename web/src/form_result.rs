//! The result of submitting a form.

use serde::{Deserialize, Serialize};
use skillpin_api::Problem;

use crate::paths;

/// What to show after a form is submitted. It may hold a secret, so it does not implement `Debug`.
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
    WebhookSecret(String),
}

/// A successful change. It is passed in a redirect's query string, so it is a fixed code and never
/// user text.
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
    IdentityLinked,
    IdentityUnlinked,
    LoginApproved,
    LoginDenied,
    Disconnected,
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
    AgentMoved,
    Queued,
    LeftSet,
    Approved,
    Rejected,
    UploadWithdrawn,
}

impl Done {
    /// `path`, with a query parameter that makes the page show this confirmation.
    pub fn at(self, path: &str) -> String {
        paths::with_query(path, &[("done", self)])
    }
}
