//! An account's agents, and the pages and forms of each.

use skillpin_api::{Agent, AgentQuery, DiffQuery, ListingQuery, NewAgent, NewLink, Scope};
use skillpin_web::pages::agent::{self as pages, Offer};
use skillpin_web::{Done, FormResult, Visit, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render, signed_in};
use super::skill::named;
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::model::{SkillRef, handle};
use crate::service::{self, agents};

/// How many search results an agent's page shows. More would push its own skills out of view.
const OFFERED: u32 = 10;

async fn of_path(req: &Request) -> Result<Agent> {
    agents::get(req, req.param("agent")).await
}

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let own = agents::list(req, &AgentQuery { skill: None, page: paging(req, "cursor") }).await?;
    render(&visit, |visit| skillpin_web::pages::account::agents(visit, viewer, &own))
}

pub async fn make(req: &Request, fields: &Fields) -> Result<Next> {
    let wanted = NewAgent { name: fields.get("name").to_owned(), skills: Vec::new() };
    Ok(Next::Show(FormResult::AgentToken(agents::create(req, &wanted).await?.token)))
}

pub async fn skills(req: &Request, visit: Visit) -> Result<Reply> {
    let agent = of_path(req).await?;
    let mut offer = None;
    if visit.has_scope(Scope::Manage) {
        let query: ListingQuery = req.query()?;
        let few = ListingQuery { limit: Some(OFFERED), ..query.clone() };
        let found = service::catalog::search_with_rights(req, &few).await?;
        offer = Some(Offer { query, listings: found.items, next_cursor: found.next_cursor });
    }
    let lists = agents::skill_lists(req, &agent.name).await?;
    render(&visit, |visit| pages::skills(visit, &agent, &lists, offer.as_ref()))
}

/// Shows the diff between the pinned version and the latest.
pub async fn review(req: &Request, visit: Visit) -> Result<Reply> {
    let (agent, skill) = (of_path(req).await?, named(req));
    let link = agent.skills.iter().find(|link| SkillRef::from(*link) == skill);
    let link = link.ok_or(Error::NotFound)?;
    let Some(latest) = link.latest else {
        return Ok(Reply::redirect(paths::agent(&agent.name)));
    };
    let mut diff = None;
    if let Some(served) = link.served() {
        let query = DiffQuery { from: served.version, to: latest.version, path: None };
        diff = Some(service::diff::between(req, &skill, &query).await?);
    }
    render(&visit, |visit| pages::pin(visit, &agent, link, latest, diff.as_ref()))
}

pub async fn link(req: &Request, fields: &Fields) -> Result<Next> {
    let skill = ("skill".to_owned(), named(req).to_string());
    let wanted: NewLink = Fields([&[skill], &fields.0[..]].concat()).parse()?;
    let search: ListingQuery = req.query()?;
    let agent = agents::link(req, req.param("agent"), &wanted).await?;
    Ok(Next::done(Done::Linked, &paths::with_query(&paths::agent(&agent.name), &search)))
}

pub async fn unlink(req: &Request, _: &Fields) -> Result<Next> {
    agents::unlink(req, req.param("agent"), &named(req)).await?;
    Ok(Next::done(Done::Unlinked, &paths::agent(&handle(req.param("agent")))))
}

pub async fn connect(req: &Request, visit: Visit) -> Result<Reply> {
    let agent = of_path(req).await?;
    render(&visit, |visit| pages::connect(visit, &agent))
}

pub async fn trace(req: &Request, visit: Visit) -> Result<Reply> {
    let agent = of_path(req).await?;
    let loads = agents::loads(req, &agent.name, &paging(req, "cursor")).await?;
    render(&visit, |visit| pages::trace(visit, &agent, &loads))
}

pub async fn settings(req: &Request, visit: Visit) -> Result<Reply> {
    req.signed_in()?.require_scope(Scope::Manage)?;
    let agent = of_path(req).await?;
    render(&visit, |visit| pages::settings(visit, &agent))
}

pub async fn renew_token(req: &Request, _: &Fields) -> Result<Next> {
    Ok(Next::Show(FormResult::AgentToken(
        agents::renew_token(req, req.param("agent")).await?.token,
    )))
}

pub async fn delete(req: &Request, _: &Fields) -> Result<Next> {
    agents::delete(req, req.param("agent")).await?;
    Ok(Next::done(Done::Deleted, paths::AGENTS))
}
