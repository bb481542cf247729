//! The notice that shows the result of a submitted form.

use leptos::prelude::*;
use skillpin_api::OtherAccess;

use super::badge::Tone;
use super::block::{notice, snippet};
use crate::form_result::{Done, FormResult};
use crate::markup::Markup;

impl Done {
    fn view(self) -> Markup {
        let other = match self {
            Self::RevokedButGranted | Self::RemovedButGranted => OtherAccess::Grant,
            Self::RevokedButMember => OtherAccess::Membership,
            Self::RevokedButOpen => OtherAccess::Open,
            _ => return notice(Tone::Good, self.message()),
        };
        let (message, why) = (self.message(), other.phrase());
        notice(Tone::Warn, &format!("{message} They still have access, since {why}."))
    }

    fn message(self) -> &'static str {
        match self {
            Self::Saved => "Saved.",
            Self::Joined => "You have joined this publisher.",
            Self::Left => "You have left the publisher.",
            Self::PublisherMade => "The publisher is ready, and you are its owner.",
            Self::MemberRemoved | Self::RemovedButGranted => {
                "The member is removed, with their grants to this publisher's skills."
            }
            Self::LinkWithdrawn => "The link no longer works.",
            Self::TokenRevoked => "The token is revoked.",
            Self::SessionEnded => "That browser is signed out.",
            Self::IdentityLinked => "The identity is linked. You can sign in with it from now on.",
            Self::IdentityUnlinked => "The identity no longer signs in to that account.",
            Self::LoginApproved => {
                "The login is approved. Close this page, and return to your terminal."
            }
            Self::LoginDenied => "The login is denied, and its code no longer works.",
            Self::Disconnected => "The connection is revoked. That client must sign in again.",
            Self::Disabled => {
                "The account is disabled, and all that it held has ended. Its publishers' agents, CI identities and webhooks go on."
            }
            Self::Enabled => "The account is enabled. It needs a sign-in link to get in again.",
            Self::Requested => "Your request is sent.",
            Self::Granted => "Access is granted.",
            Self::Declined => "The request is declined.",
            Self::GrantRevoked => "The grant is revoked. Copies that were downloaded remain.",
            Self::RevokedButGranted | Self::RevokedButMember | Self::RevokedButOpen => {
                "The grant is revoked."
            }
            Self::Blocked => "The version is blocked. Nobody can fetch it, and no agent loads it.",
            Self::Yanked => "The version is yanked. Existing pins still fetch it.",
            Self::Restored => "The version is no longer yanked.",
            Self::Deleted => "Deleted.",
            Self::Approved => "The upload is approved, and is now the latest version.",
            Self::Rejected => "The upload is rejected, and its files are deleted.",
            Self::UploadWithdrawn => "The upload is withdrawn, and its files are deleted.",
            Self::Linked => "Saved. It holds from the agent's next request.",
            Self::Unlinked => "The skill is switched off.",
            Self::AgentMoved => "The agent now belongs to the publisher. Its token is the same.",
            Self::Queued => "It is queued. Load this page again to see how it went.",
            Self::LeftSet => "The skill has left the set, and the set's grants no longer cover it.",
        }
    }
}

impl FormResult {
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
            Self::Done(done) => done.view(),
            Self::Refused { problem, .. } => notice(Tone::Bad, &problem.detail),
            Self::NewToken(token) => {
                secret("the token", "It signs in to this site and to the skillpin command.", token)
            }
            Self::AgentToken(token) => {
                secret("the token", "Whoever has it can load this agent's skills.", token)
            }
            Self::WebhookSecret(key) => {
                secret("the secret", "The receiver checks each delivery's signature with it.", key)
            }
            Self::NewLink(url) => secret(
                "the link",
                "It works once, for whoever opens it, so send it privately.",
                url,
            ),
        }
    }
}
