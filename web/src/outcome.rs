//! What a form came to.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use skillpin_api::Problem;

use crate::markup::Markup;
use crate::parts::badge::Tone;
use crate::parts::block::{notice, snippet};
use crate::paths;

/// It may hold a secret, so it cannot be printed.
pub enum Outcome {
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
    LinkWithdrawn,
    TokenRevoked,
    Requested,
    Granted,
    Declined,
    GrantRevoked,
    Yanked,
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

    fn message(self) -> &'static str {
        match self {
            Self::Saved => "Saved.",
            Self::Joined => "You have joined this publisher.",
            Self::Left => "You have left the publisher.",
            Self::PublisherMade => "The publisher is ready, and you are its owner.",
            Self::MemberRemoved => "The member is removed.",
            Self::LinkWithdrawn => "The link no longer works.",
            Self::TokenRevoked => "The token is revoked.",
            Self::Requested => "Your request is sent.",
            Self::Granted => "Access is granted.",
            Self::Declined => "The request is declined.",
            Self::GrantRevoked => "The grant is revoked. Copies that were downloaded remain.",
            Self::Yanked => "The version is yanked. Existing pins still fetch it.",
            Self::Restored => "The version is no longer yanked.",
            Self::Deleted => "Deleted.",
            Self::Linked => "Saved. It holds from the agent's next request.",
            Self::Unlinked => "The skill is switched off.",
        }
    }
}

impl Outcome {
    pub(crate) fn view(&self) -> Markup {
        let secret = |what: &str, advice: &str, secret: &str| {
            markup! {
                <div class="notice good" role="status">
                    <strong>{format!("Copy {what} now. It is not shown again.")}</strong>
                    {snippet(what, secret)}
                    <p>{advice}</p>
                </div>
            }
        };
        match self {
            Self::Done(done) => notice(Tone::Good, done.message()),
            Self::Refused { problem, .. } => notice(Tone::Bad, &problem.detail),
            Self::NewToken(token) => {
                secret("the token", "It signs in to this site and to the skillpin command.", token)
            }
            Self::AgentToken(token) => {
                secret("the token", "Whoever has it can load this agent's skills.", token)
            }
            Self::NewLink(url) => secret(
                "the link",
                "It works once, for whoever opens it, so send it privately.",
                url,
            ),
        }
    }
}
