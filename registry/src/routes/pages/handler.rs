//! The wrappers and helpers that all page and form handlers share.

use serde::Deserialize;
use skillpin_api::{PageQuery, Viewer};
use skillpin_web::{Done, FormResult, Page, Visit, pages, paths};

use super::form::{Fields, Next};
use super::resume;
use crate::error::{Error, Result};
use crate::http::{Reply, Request, Route};
use crate::service;

pub trait Show: AsyncFn(&Request, Visit) -> Result<Reply> + Copy + Send + Sync + 'static {}
impl<F: AsyncFn(&Request, Visit) -> Result<Reply> + Copy + Send + Sync + 'static> Show for F {}

pub fn page(path: &'static str, show: impl Show) -> Route {
    Route::page(path, async move |req: &Request| show(req, full_visit(req, news(req)).await).await)
}

pub fn form(
    path: &'static str,
    act: impl AsyncFn(&Request, &Fields) -> Result<Next> + Copy + Send + Sync + 'static,
    show: impl Show,
) -> Route {
    let resumed = async move |req: &Request| {
        show(req, resume::restore(req, full_visit(req, None).await).await?).await
    };
    let mut route = Route::form(path, async move |req: &Request| {
        let fields = Fields::read(req).await?;
        let (outcome, refusal) = match act(req, &fields).await {
            Ok(Next::Reply(reply)) => return Ok(reply),
            Ok(Next::Show(outcome)) => (outcome, None),
            Err(Error::Unauthorized) => return Err(Error::Unauthorized),
            Err(error) if error.problem().status >= 500 => return Err(error),
            Err(error) => {
                let problem = Box::new(error.problem());
                (FormResult::Refused { problem, fields: fields.0 }, Some(error))
            }
        };
        finish(show(req, full_visit(req, Some(outcome)).await).await, refusal)
    });
    route.resumed = Some(Box::new(Route::page(path, resumed)));
    route
}

/// Gives the page of a rejected form its error's status and headers. If the page itself fails to
/// render, returns the form's error.
fn finish(shown: Result<Reply>, refusal: Option<Error>) -> Result<Reply> {
    let Some(refusal) = refusal else { return shown };
    let Ok(reply) = shown else { return Err(refusal) };
    Ok(reply.failed(&refusal))
}

/// Renders an error page, or the sign-in form for a 401.
pub fn error_page(req: &Request, error: &Error) -> Reply {
    let problem = &error.problem();
    let mut visit = visit(req, None);
    // Return to the catalog after sign-in, since a form's URL may not answer a `GET`.
    if !req.is_read() {
        visit.path = paths::CATALOG.to_owned();
    }
    let html = visit.render(|visit| match problem.status {
        401 => pages::sign_in(visit, &service::registry::info(req), &visit.here()),
        _ => pages::error(visit, problem),
    });
    Reply::html(html).failed(error)
}

pub fn visit(req: &Request, outcome: Option<FormResult>) -> Visit {
    Visit {
        origin: req.origin().to_owned(),
        path: req.url.path().to_owned(),
        query: req.url.query().unwrap_or_default().to_owned(),
        viewer: req.viewer(),
        waiting: Vec::new(),
        requires_sign_in: req.settings().require_sign_in,
        now: req.now().text(),
        outcome,
    }
}

/// As [`visit`], with what waits for the viewer. A page is shown even if that cannot be read.
async fn full_visit(req: &Request, outcome: Option<FormResult>) -> Visit {
    let waiting = service::waiting::for_caller(req).await;
    let waiting = waiting.inspect_err(|error| req.log_error("waiting", error)).unwrap_or_default();
    Visit { waiting, ..visit(req, outcome) }
}

fn news(req: &Request) -> Option<FormResult> {
    #[derive(Deserialize)]
    struct News {
        done: Done,
    }
    req.query::<News>().ok().map(|news| FormResult::Done(news.done))
}

pub fn render(visit: &Visit, page: impl FnOnce(&Visit) -> Page) -> Result<Reply> {
    Ok(Reply::html(visit.render(page)))
}

pub fn signed_in(visit: &Visit) -> Result<&Viewer> {
    visit.viewer.as_ref().ok_or(Error::Unauthorized)
}

/// Reads a list's cursor from the query parameter `name`.
pub fn paging(req: &Request, name: &str) -> PageQuery {
    PageQuery { cursor: parameter(req, name), limit: None }
}

pub fn parameter(req: &Request, name: &str) -> Option<String> {
    req.url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}
