//! What a provider says about a person, and what the settings make of it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillpin_api::Membership;

use crate::settings::Provider;

const LABEL_CHARS: usize = 200;
const GOOGLE: &str = "https://accounts.google.com";

pub struct Person {
    pub subject: String,
    /// Their e-mail address or user name.
    pub label: String,
    /// The domains of their verified addresses.
    pub domains: Vec<String>,
    pub groups: Vec<String>,
}

/// A person whom the settings let in.
#[derive(Serialize, Deserialize)]
pub struct Admitted {
    pub subject: String,
    pub label: String,
    pub roles: Vec<Membership>,
}

impl Person {
    /// `claims` holds those of the ID token and of the user info, in that order.
    pub fn from_claims(provider: &Provider, claims: &[Value]) -> Self {
        let text = |name: &str| claims.iter().find_map(|claims| claims[name].as_str());
        let is_verified = |claims: &&Value| {
            claims["email_verified"] == true || claims["email_verified"] == "true"
        };
        let addresses = claims.iter().filter(is_verified).filter_map(|it| it["email"].as_str());
        // Anyone can keep a Google account at an address that was once theirs. Only `hd` says that
        // the domain's owner manages it.
        let domains = match provider.issuer.as_str() {
            GOOGLE => text("hd").map(str::to_ascii_lowercase).into_iter().collect(),
            _ => addresses.filter_map(domain_of).collect(),
        };
        let subject = text("sub").unwrap_or_default();
        Self {
            subject: subject.into(),
            label: text("email").or(text("preferred_username")).unwrap_or(subject).into(),
            domains,
            groups: claims.iter().flat_map(|it| groups_in(it, &provider.groups_claim)).collect(),
        }
    }

    /// `None` if the settings say who may join, and this person is not among them.
    pub fn admitted_by(self, provider: &Provider) -> Option<Admitted> {
        let by_domain = provider.domains.iter().any(|it| it == "*" || self.domains.contains(it));
        let by_group = provider.groups.iter().any(|it| self.groups.contains(it));
        let roles = provider.roles.iter().filter(|(group, _)| self.groups.contains(group));
        (by_domain || by_group || !provider.has_rules()).then(|| Admitted {
            roles: roles.map(|(_, place)| place.clone()).collect(),
            label: self.label.chars().take(LABEL_CHARS).collect(),
            subject: self.subject,
        })
    }
}

pub fn domain_of(address: &str) -> Option<String> {
    Some(address.rsplit_once('@')?.1.to_ascii_lowercase())
}

/// `name` is a claim's name or, if it starts with a slash, a JSON pointer.
fn groups_in(claims: &Value, name: &str) -> Vec<String> {
    match if name.starts_with('/') { claims.pointer(name) } else { claims.get(name) } {
        Some(Value::Array(all)) => all.iter().filter_map(Value::as_str).map(Into::into).collect(),
        Some(Value::String(only)) => vec![only.clone()],
        _ => Vec::new(),
    }
}
