//! Claude Code's `marketplace.json`. Each package is listed as a plugin with one skill.

use serde_json::{Value, json};

use super::package_url;
use crate::service::offers::Offer;

// The `skillpin-` prefixes avoid the marketplace names that Claude Code reserves.
pub fn of_publisher(origin: &str, publisher: &str, offers: &[Offer]) -> Value {
    let about = format!("The skills of @{publisher} at {origin}");
    marketplace(origin, &format!("skillpin-{publisher}"), publisher, &about, offers)
}

pub fn of_agent(origin: &str, owner: &str, agent: &str, offers: &[Offer]) -> Value {
    let about = format!("The skills of the agent {agent} at {origin}");
    marketplace(origin, &format!("skillpin-agent-{agent}"), owner, &about, offers)
}

fn marketplace(origin: &str, name: &str, owner: &str, about: &str, offers: &[Offer]) -> Value {
    let plugin = |Offer { publisher, name, description, release }: &Offer| {
        json!({
            "name": name,
            "description": description,
            "version": format!("{}.0.0", release.version),
            "author": { "name": publisher },
            "homepage": format!("{origin}/@{publisher}/{name}"),
            "source": {
                "source": "archive",
                "url": package_url(origin, release.digest),
                "sha256": release.digest.hex(),
            },
        })
    };
    let plugins: Vec<_> = offers.iter().map(plugin).collect();
    json!({ "name": name, "owner": { "name": owner }, "description": about, "plugins": plugins })
}
