//! An account's agents, and the pages and forms of each.

use skillpin_api::{
    Agent, AgentQuery, AgentSkill, DiffQuery, ListingQuery, NewAgent, NewLink, Release, Scope,
};
use skillpin_web::pages::agent::{self as pages, ALLOW_RUN, Offer, PinChange, PinReview};
use skillpin_web::{Done, FormResult, Visit, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render, signed_in};
use super::skill::named;
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::model::{AgentRef, SkillRef, handle, new_handle};
use crate::service::{self, agents};

/// How many search results an agent's page shows. More would push its own skills out of view.
const OFFERED: u32 = 10;

async fn of_path(req: &Request) -> Result<Agent> {
    agents::get(req, req.param("agent")).await
}

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let viewer = signed_in(&visit)?;
    let query = AgentQuery { page: paging(req, "cursor"), ..AgentQuery::default() };
    let own = agents::list(req, &query).await?;
    render(&visit, |visit| skillpin_web::pages::account::agents(visit, viewer, &own))
}

pub async fn of_publisher(req: &Request, visit: Visit) -> Result<Reply> {
    let name = req.param("publisher");
    let query =
        AgentQuery { publisher: Some(name.into()), skill: None, page: paging(req, "cursor") };
    let (all, exposed) =
        (agents::list(req, &query).await?, agents::needing_new_tokens(req, name).await?);
    let publisher = service::publishers::get(req, name).await?;
    render(&visit, |visit| {
        skillpin_web::pages::publisher::agents(visit, &publisher, &all, &exposed)
    })
}

pub async fn make(req: &Request, fields: &Fields) -> Result<Next> {
    req.signed_in()?.require_scope(Scope::Manage)?;
    let publisher = req.optional_param("publisher").map(handle);
    let name = AgentRef { name: new_handle(fields.get("name"))?, publisher }.to_string();
    let wanted = NewAgent { name, skills: Vec::new() };
    Ok(Next::Show(FormResult::AgentToken(agents::create(req, &wanted).await?.token)))
}

pub async fn skills(req: &Request, visit: Visit) -> Result<Reply> {
    let (owner, agent) = agents::with_owner(req, req.param("agent")).await?;
    let mut offer = None;
    if visit.has_scope(Scope::Manage) {
        let query: ListingQuery = req.query()?;
        let few = ListingQuery { limit: Some(OFFERED), ..query.clone() };
        let mut found = service::catalog::search(&owner.cx, &few).await?;
        // The owner may have a grant for an earlier version alone.
        for listing in found.skills.iter_mut().filter(|it| it.version.digest.is_none()) {
            let skill = SkillRef::new(&listing.publisher, listing.name.as_str());
            let detail = service::catalog::detail(&owner.cx, &skill, None).await?;
            let usable =
                detail.versions.into_iter().find(|it| it.digest.is_some() && it.yanked.is_none());
            listing.version = usable.unwrap_or(detail.listing.version);
        }
        offer = Some(Offer { query, listings: found.skills, next_cursor: found.next_cursor });
    }
    let lists = agents::skill_lists(req, &agent.id()).await?;
    render(&visit, |visit| pages::skills(visit, &agent, &lists, offer.as_ref()))
}

fn held<'a>(agent: &'a Agent, skill: &SkillRef) -> Option<&'a AgentSkill> {
    agent.skills.iter().find(|link| SkillRef::from(*link) == *skill)
}

/// Shows what the latest version would bring: its diff from the pin, or else all that it can run.
pub async fn review(req: &Request, visit: Visit) -> Result<Reply> {
    let ((owner, agent), skill) = (agents::with_owner(req, req.param("agent")).await?, named(req));
    let held = held(&agent, &skill);
    let latest = match held {
        Some(link) => link.latest,
        None => {
            let detail = service::catalog::detail(&owner.cx, &skill, None).await?;
            let version = NewLink::default().brings(None, &detail);
            version.and_then(|it| Some(Release { version: it.number, digest: it.digest? }))
        }
    };
    let Some(to) = latest else {
        return Ok(Reply::redirect(paths::agent(&agent.id())));
    };
    let change = match held.and_then(AgentSkill::served) {
        Some(served) => {
            let query = DiffQuery { from: served.version, to: to.version, path: None };
            PinChange::From(service::diff::between(req, &skill, &query).await?)
        }
        None => PinChange::Whole(service::inspect::risks_of(req, &skill, None, to.version).await?),
    };
    let (publisher, name, search) = (&*skill.publisher, &*skill.name, req.query()?);
    let review = PinReview { publisher, name, held, to, change, search };
    render(&visit, |visit| pages::pin(visit, &agent, &review))
}

pub async fn link(req: &Request, fields: &Fields) -> Result<Next> {
    let skill = named(req);
    let own = fields.0.iter().filter(|(name, _)| name != ALLOW_RUN).cloned();
    let mut wanted: NewLink =
        Fields(own.chain([("skill".to_owned(), skill.to_string())]).collect()).parse()?;
    let search: ListingQuery = req.query()?;
    if fields.get(ALLOW_RUN) != "true" && needs_consent(req, &skill, &mut wanted).await? {
        let agent = handle(req.param("agent"));
        let review = paths::agent_skill(&agent, &skill.publisher, &skill.name);
        return Ok(Next::Reply(Reply::redirect(paths::with_query(&review, &search))));
    }
    let agent = agents::link(req, req.param("agent"), &wanted).await?;
    Ok(Next::done(Done::Linked, &paths::with_query(&paths::agent(&agent.id()), &search)))
}

/// Whether the link would newly run something by itself. Makes it pin the version that was judged.
async fn needs_consent(req: &Request, skill: &SkillRef, wanted: &mut NewLink) -> Result<bool> {
    req.signed_in()?.require_scope(Scope::Manage)?;
    let (owner, agent) = agents::with_owner(req, req.param("agent")).await?;
    let detail = match service::catalog::detail(&owner.cx, skill, None).await {
        // Linking fails too, and says why.
        Err(Error::NotFound | Error::Deleted | Error::Blocked { .. }) => return Ok(false),
        detail => detail?,
    };
    let held = held(&agent, skill);
    let Some(version) = wanted.brings(held, &detail) else { return Ok(false) };
    if !wanted.follow {
        wanted.digest = version.digest;
    }
    let from = held.and_then(AgentSkill::served).map(|served| served.version);
    Ok(version.runs_by_itself() != Some(false)
        && service::inspect::risks_of(req, skill, from, version.number).await?.is_automatic())
}

pub async fn unlink(req: &Request, _: &Fields) -> Result<Next> {
    agents::unlink(req, req.param("agent"), &named(req)).await?;
    Ok(Next::done(Done::Unlinked, &paths::agent(&handle(req.param("agent")))))
}

pub async fn connect(req: &Request, visit: Visit) -> Result<Reply> {
    let agent = of_path(req).await?;
    let connections = agents::connections(req, req.param("agent"), &paging(req, "cursor")).await?;
    render(&visit, |visit| pages::connect(visit, &agent, &connections))
}

pub async fn disconnect(req: &Request, _: &Fields) -> Result<Next> {
    agents::disconnect(req, req.param("agent"), req.number("id")?).await?;
    Ok(Next::done(Done::Disconnected, &paths::of_agent(&handle(req.param("agent")), "connect")))
}

pub async fn trace(req: &Request, visit: Visit) -> Result<Reply> {
    let agent = of_path(req).await?;
    let loads = agents::loads(req, &agent.id(), &paging(req, "cursor")).await?;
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

pub async fn hand_over(req: &Request, fields: &Fields) -> Result<Next> {
    req.signed_in()?.require_scope(Scope::Manage)?;
    let agent = agents::hand_over(req, req.param("agent"), &fields.parse()?).await?;
    Ok(Next::done(Done::AgentMoved, &paths::agent(&agent.id())))
}

pub async fn delete(req: &Request, _: &Fields) -> Result<Next> {
    agents::delete(req, req.param("agent")).await?;
    let publisher = AgentRef::new(req.param("agent")).publisher;
    Ok(Next::done(Done::Deleted, &paths::agents(publisher.as_deref())))
}
