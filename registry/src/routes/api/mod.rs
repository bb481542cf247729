//! The API's routes. Handlers only parse requests; `service` checks access and does the work.

mod admin;
mod agents;
mod audit;
mod ci;
mod installers;
mod log;
mod oauth;
mod openapi;
mod packages;
mod people;
mod publishers;
mod registry;
mod reviews;
mod sets;
mod sharing;
mod skills;
mod webhooks;

use super::mcp;
use crate::http::{Request, Route};
use crate::model::SkillRef;

/// The routes, grouped by their OpenAPI tags.
fn groups() -> Vec<(&'static str, Vec<Route>)> {
    vec![
        ("Skills", skills::routes()),
        ("Packages", packages::routes()),
        ("Reviews", reviews::routes()),
        ("Sharing", sharing::routes()),
        ("Sets", sets::routes()),
        ("Agents", agents::routes()),
        ("MCP", mcp::routes()),
        ("OAuth", oauth::routes()),
        ("Installers", installers::routes()),
        ("Publishers", publishers::routes()),
        ("CI", ci::routes()),
        ("People", people::routes()),
        ("Webhooks", webhooks::routes()),
        ("Audit log", audit::routes()),
        ("Transparency log", log::routes()),
        ("Registry", registry::routes()),
        ("Operator", admin::routes()),
    ]
}

pub fn routes() -> Vec<Route> {
    groups().into_iter().flat_map(|(_, routes)| routes).collect()
}

/// The skill that the path names.
fn skill(req: &Request) -> SkillRef {
    SkillRef::new(req.param("publisher"), req.param("name"))
}
