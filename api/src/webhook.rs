//! Webhooks: signed requests that tell a publisher's own servers of its events.

use serde::{Deserialize, Serialize};

use crate::AuditEvent;

/// A group of actions that a webhook can be told of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Requests,
    Versions,
    Reviews,
    Withdrawals,
}

impl Topic {
    pub const ALL: &[Self] = &[Self::Requests, Self::Versions, Self::Reviews, Self::Withdrawals];

    /// Its name in JSON and in forms.
    pub fn id(self) -> &'static str {
        match self {
            Self::Requests => "requests",
            Self::Versions => "versions",
            Self::Reviews => "reviews",
            Self::Withdrawals => "withdrawals",
        }
    }

    /// Its actions, as the audit log calls them.
    pub fn actions(self) -> &'static [&'static str] {
        match self {
            Self::Requests => &["request.create", "request.grant", "request.decline"],
            Self::Versions => &["version.publish"],
            Self::Reviews => {
                &["review.request", "review.approve", "review.reject", "review.withdraw"]
            }
            Self::Withdrawals => &[
                "version.yank",
                "version.block",
                "version.unyank",
                "version.delete",
                "skill.delete",
            ],
        }
    }

    pub fn of(action: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|topic| topic.actions().contains(&action))
    }

    fn all() -> Vec<Self> {
        Self::ALL.into()
    }
}

/// A webhook, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Webhook {
    pub id: u64,
    pub url: String,
    pub topics: Vec<Topic>,
    pub created_by: String,
    pub created_at: String,
    /// Whether the registry's key has changed, so that nothing is sent until the secret is replaced.
    #[serde(default)]
    pub needs_new_secret: bool,
    /// Whether the last attempt at its newest delivery failed.
    pub failing: bool,
}

impl Webhook {
    /// Its topics, with commas between them.
    pub fn topic_list(&self) -> String {
        self.topics.iter().map(|topic| topic.id()).collect::<Vec<_>>().join(", ")
    }
}

/// A request to create a webhook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    /// A public `https` address, unless the operator allows its host.
    pub url: String,
    /// All of them by default.
    #[serde(default = "Topic::all")]
    pub topics: Vec<Topic>,
}

/// A webhook, with its new secret.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct IssuedWebhook {
    #[serde(flatten)]
    pub details: Webhook,
    /// `whsec_` and the key in base64. It is never shown again.
    pub secret: String,
}

/// One event on its way to one webhook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Delivery {
    pub id: u64,
    /// The `webhook-id` header. It is the same in every attempt, and in a redelivery.
    pub message: String,
    pub action: String,
    pub subject: String,
    pub state: DeliveryState,
    pub attempts: u32,
    /// The HTTP status of the last attempt. The receiver's body is never kept.
    pub status: Option<u16>,
    /// Why the last attempt got no status.
    pub failure: Option<String>,
    pub created_at: String,
    pub attempted_at: Option<String>,
    /// When a waiting delivery is due.
    pub next_at: Option<String>,
}

/// How far a delivery has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum DeliveryState {
    Waiting,
    Sending,
    Delivered,
    /// It is not tried again.
    Failed,
}

impl Delivery {
    /// How long a finished delivery stays in the list.
    pub const KEPT_DAYS: u32 = 30;

    /// What the last attempt met, such as "it answered 500".
    pub fn outcome(&self) -> Option<String> {
        self.status.map(|status| format!("it answered {status}")).or_else(|| self.failure.clone())
    }
}

/// The body of a delivery.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WebhookPayload {
    /// The event's action.
    pub r#type: String,
    pub timestamp: String,
    pub data: PayloadData,
}

/// The audit event, and the skill and version that its subject names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PayloadData {
    #[serde(flatten)]
    pub event: AuditEvent,
    pub skill: Option<String>,
    pub version: Option<u32>,
}

impl From<AuditEvent> for WebhookPayload {
    fn from(event: AuditEvent) -> Self {
        let named = event.subject.strip_prefix('@').and_then(|rest| rest.split_once('/'));
        let mut parts = named.into_iter().flat_map(|(_, skill)| skill.split('@'));
        let skill = parts.next().map(String::from);
        let version = parts.next().and_then(|number| number.parse().ok());
        let (r#type, timestamp) = (event.action.clone(), event.at.clone());
        Self { r#type, timestamp, data: PayloadData { event: event.described(), skill, version } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_of_a_topic_has_a_sentence_and_is_in_the_manual() {
        for action in Topic::ALL.iter().flat_map(|topic| topic.actions()) {
            assert!(AuditEvent::actions().any(|known| known == *action), "{action}");
            assert!(include_str!("../../docs/webhooks.md").contains(action), "{action}");
        }
    }
}
