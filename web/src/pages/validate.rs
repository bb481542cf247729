//! The validator, and publishing from it.

use leptos::prelude::*;
use skillpin_api::{Access, CapabilityPolicy, RegistryInfo, Scope};

use crate::islands::Publish;
use crate::markup::Markup;
use crate::parts::badge::Tone;
use crate::parts::block::{intro, link, notice};
use crate::{Page, Visit, paths};

const LEAD: &str = "See what is wrong with a skill, which agents will load it, and its digest. \
    The check runs in this browser, and nothing leaves it unless you publish.";

/// `defaults` has the viewer's publishers whose new skills are not private.
pub fn validate(visit: &Visit, registry: &RegistryInfo, defaults: Vec<(String, Access)>) -> Page {
    let required = &registry.required_hosts;
    let ids: Vec<_> = required.iter().map(|host| host.id()).collect();
    let labels: Vec<_> = required.iter().map(|host| host.label()).collect();
    let policy = &registry.capability_policy;
    let demands = [
        (!required.is_empty()).then(|| format!("load in {}", labels.join(", "))),
        (!policy.allows_all()).then(|| policy.phrase()),
    ];
    let demands = demands.into_iter().flatten().collect::<Vec<_>>().join(", and that ");
    let demand = (!demands.is_empty())
        .then(|| notice(Tone::Info, &format!("This store takes only skills that {demands}.")));
    let title = if visit.viewer.is_some() { "Check and publish a skill" } else { "Check a skill" };
    let body = markup! {
        <div class="stack loose">
            {intro(title, LEAD)}
            {demand}
            <skill-validator history="" hosts=ids.join(" ") rule-docs=paths::rule("")>
                <p class="empty">
                    <span>
                        "The validator needs JavaScript. In a terminal, "
                        <code>"skillpin check"</code>
                        " gives the same report."
                    </span>
                </p>
                {leptos::html::div().attr("slot", "actions").child(publish(visit, policy.clone(), defaults))}
            </skill-validator>
        </div>
    };
    Page::new(title, body).summary(LEAD)
}

/// The publish form, or a hint about what the viewer must do first.
fn publish(visit: &Visit, policy: CapabilityPolicy, defaults: Vec<(String, Access)>) -> Markup {
    let first = |path: &str, step: &str| {
        markup! { <p class="hint">{link(path, step)} " to publish it in this store."</p> }
    };
    match &visit.viewer {
        None => first(&visit.sign_in(), "Sign in"),
        Some(_) if !visit.has_scope(Scope::Publish) => {
            first(&visit.sign_in(), "Sign in with a token that has the publish scope")
        }
        Some(viewer) if viewer.publishers.is_empty() && !viewer.operator => first(
            paths::ACCOUNT,
            if viewer.makes_publishers { "Make a publisher" } else { "Join a publisher" },
        ),
        Some(viewer) => {
            let (publishers, operator) = (viewer.publishers.clone(), viewer.operator);
            let widest = viewer.widest_access;
            markup! { <Publish publishers operator policy defaults widest /> }
        }
    }
}
