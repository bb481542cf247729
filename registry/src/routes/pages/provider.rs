//! Signing in with an identity provider.

use http::header::CACHE_CONTROL;
use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{parameter, render};
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::service::provider_sign_in::{Answer, Flow, SignedIn};

/// A link and not a form, since the pages' CSP lets no form lead to another site.
pub async fn begin(req: &Request, _: Visit) -> Result<Reply> {
    let provider = req.param("provider");
    let browser = req.browser_or_new();
    let flow = Flow::new(req, provider, Some(&browser))?;
    let next = parameter(req, "next").unwrap_or_default();
    let url = flow
        .begin(&paths::with_provider(provider, "/callback"), paths::on_this_site(&next))
        .await?;
    Ok(req.remember_browser(onward(&url), browser))
}

pub async fn callback(req: &Request, _: Visit) -> Result<Reply> {
    let answer: Answer = req.query()?;
    let Some(SignedIn { session, next }) = flow(req)?.finish(&answer).await? else {
        let page = paths::with_provider(req.param("provider"), "/new");
        return Ok(onward(&paths::with_query(&page, &[("state", answer.state)])));
    };
    req.set_session(Some(session));
    Ok(onward(&next))
}

pub async fn newcomer(req: &Request, visit: Visit) -> Result<Reply> {
    let newcomer = flow(req)?.newcomer(&parameter(req, "state").unwrap_or_default()).await?;
    Ok(render(&visit, |visit| pages::newcomer(visit, &newcomer))?.header(CACHE_CONTROL, "no-store"))
}

pub async fn settle(req: &Request, fields: &Fields) -> Result<Next> {
    let (state, name) = (parameter(req, "state").unwrap_or_default(), fields.all("name").next());
    let SignedIn { session, next } = flow(req)?.settle(&state, name).await?;
    req.set_session(Some(session));
    Ok(match next.as_str() {
        paths::CATALOG | paths::TOKENS if name.is_none() => {
            Next::done(Done::IdentityLinked, paths::TOKENS)
        }
        next => Next::Reply(onward(next)),
    })
}

fn flow(req: &Request) -> Result<Flow<'_>> {
    Flow::new(req, req.param("provider"), req.browser().as_ref())
}

fn onward(to: &str) -> Reply {
    Reply::redirect(to).header(CACHE_CONTROL, "no-store")
}
