//! The site's URL paths. Publisher and skill names never need escaping.

use std::fmt::Display;

use serde::Serialize;
use skillpin_api::{Listing, SetRef};
use skillpin_core::Digest;

pub const CATALOG: &str = "/";
pub const VALIDATE: &str = "/validate";
pub const EMBED: &str = "/embed";
pub const RULES: &str = "/rules";
pub const SIGN_IN: &str = "/sign-in";
pub const SIGN_OUT: &str = "/sign-out";
pub const JOIN: &str = "/join";
pub const DEVICE: &str = "/device";
pub const AUTHORIZE: &str = "/oauth/authorize";
pub const ACCOUNT: &str = "/account";
pub const TOKENS: &str = "/account/tokens";
pub const SENT_REQUESTS: &str = "/account/requests";
pub const ACTIVITY: &str = "/account/activity";
pub const AUDIT: &str = "/account/audit";
pub const PEOPLE: &str = "/account/people";
pub const AGENTS: &str = "/agents";
pub const PUBLISHERS: &str = "/publishers";
pub const VALIDATOR_SCRIPT: &str = "/embed/v1/skill-validator.js";

pub fn rule(id: &str) -> String {
    format!("{RULES}/{id}")
}

pub fn publisher(name: &str) -> String {
    format!("/@{name}")
}

/// A page or a form of a publisher, other than its skills.
pub fn team(publisher: &str, part: impl Display) -> String {
    format!("{PUBLISHERS}/{publisher}/{part}")
}

pub fn webhook(publisher: &str, id: u64) -> String {
    team(publisher, format_args!("webhooks/{id}"))
}

pub fn skill(publisher: &str, name: impl Display) -> String {
    format!("/@{publisher}/{name}")
}

pub fn set(set: &SetRef) -> String {
    format!("/{set}")
}

pub fn version(publisher: &str, name: impl Display, number: u32) -> String {
    format!("/@{publisher}/{name}@{number}")
}

/// A page or a form that is about all versions of a skill.
pub fn within(listing: &Listing, part: impl Display) -> String {
    format!("{}/{part}", skill(&listing.publisher, &listing.name))
}

/// The viewer, at the listing's version.
pub fn files(listing: &Listing) -> String {
    format!("{}/files", version(&listing.publisher, &listing.name, listing.version.number))
}

pub fn review(id: u64) -> String {
    format!("/reviews/{id}")
}

/// The list of a publisher's agents, or of one's own.
pub fn agents(publisher: Option<&str>) -> String {
    publisher.map_or(AGENTS.into(), |publisher| team(publisher, "agents"))
}

pub fn agent(name: &str) -> String {
    format!("{AGENTS}/{name}")
}

pub fn of_agent(name: &str, part: impl Display) -> String {
    format!("{AGENTS}/{name}/{part}")
}

/// Where an agent's link to a skill is reviewed and changed.
pub fn agent_skill(agent: &str, publisher: &str, name: impl Display) -> String {
    of_agent(agent, format_args!("skills/{publisher}/{name}"))
}

pub fn package(digest: &Digest) -> String {
    format!("/packages/{}.zip", digest.hex())
}

/// Where the `skillpin login` with this code is approved.
pub fn device(user_code: &str) -> String {
    with_query(DEVICE, &[("user_code", user_code)])
}

/// The sign-in page, which leads back to `next`.
pub fn sign_in(next: &str) -> String {
    match next {
        "" | CATALOG => SIGN_IN.to_owned(),
        next => with_query(SIGN_IN, &[("next", next)]),
    }
}

/// A step of signing in with an identity provider. The first has no `step`.
pub fn with_provider(provider: &str, step: &str) -> String {
    format!("{SIGN_IN}/{provider}{step}")
}

/// `path`, which may have a query already, with the fields of `query` that are set.
pub fn with_query(path: &str, query: &impl Serialize) -> String {
    let separator = if path.contains('?') { '&' } else { '?' };
    match serde_urlencoded::to_string(query) {
        Ok(query) if !query.is_empty() => format!("{path}{separator}{query}"),
        _ => path.to_owned(),
    }
}

/// Guards against open redirects: returns `next` if it is a path on this site, and otherwise the
/// catalog.
pub fn on_this_site(next: &str) -> &str {
    let plain = next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if plain && next.starts_with('/') && !next.starts_with("//") { next } else { CATALOG }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_leads_to_another_site() {
        assert_eq!(on_this_site("/@acme/notes@2?host=pi"), "/@acme/notes@2?host=pi");
        for next in ["", "https://a.test", "//a.test", "/\\a.test", "/\t/a.test", "/\r\nA: b"] {
            assert_eq!(on_this_site(next), CATALOG, "{next:?}");
        }
    }
}
