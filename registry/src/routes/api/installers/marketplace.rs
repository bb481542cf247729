//! Claude Code's `marketplace.json`. Each package is listed as a plugin with one skill.
//!
//! Claude Code loads every plugin part that it finds in a package, and an entry cannot turn them
//! off. So a package that has any is left out, and the marketplace's description says why.

use serde_json::{Value, json};
use skillpin_core::PluginPart;

use super::package_url;
use crate::auth::Permits;
use crate::error::Result;
use crate::http::Request;
use crate::service::offers::Offer;

// The `skillpin-` prefixes avoid the marketplace names that Claude Code reserves.
pub async fn of_publisher(req: &Request, publisher: &str, offers: &[Offer]) -> Result<Value> {
    let whose = format!("@{publisher}");
    marketplace(req, &format!("skillpin-{publisher}"), publisher, &whose, offers).await
}

pub async fn of_agent(req: &Request, agent: &str, offers: &[Offer]) -> Result<Value> {
    let (owner, whose) = (&req.signed_in()?.name, format!("the agent {agent}"));
    marketplace(req, &format!("skillpin-agent-{agent}"), owner, &whose, offers).await
}

async fn marketplace(
    req: &Request,
    name: &str,
    owner: &str,
    whose: &str,
    offers: &[Offer],
) -> Result<Value> {
    let digests: Vec<_> = offers.iter().map(|offer| offer.release.digest).collect();
    let parts = Permits::for_digests(req, &digests).await?.plugin_parts().await?;
    let mut about = format!("The skills of {whose} at {}", req.origin());
    let mut plugins = Vec::new();
    for offer in offers {
        match parts.get(&offer.release.digest) {
            Some(None) => plugins.push(plugin(req.origin(), offer)),
            Some(Some(part)) => about += &left_out(offer, part),
            // It was deleted or closed after the offers were read.
            None => {}
        }
    }
    Ok(
        json!({ "name": name, "owner": { "name": owner }, "description": about, "plugins": plugins }),
    )
}

fn left_out(Offer { publisher, name, .. }: &Offer, part: &PluginPart) -> String {
    let PluginPart { pattern, effect, .. } = part;
    format!(
        "\nLeft out: @{publisher}/{name} has {pattern}, and Claude Code would {effect}. \
         Get it with `skillpin add`."
    )
}

fn plugin(origin: &str, Offer { publisher, name, description, release }: &Offer) -> Value {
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
}
