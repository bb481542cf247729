//! What all pages and forms do around their own work.

use serde::Deserialize;
use skillpin_api::{PageQuery, Problem, Viewer};
use skillpin_web::{Done, Outcome, Page, Visit, pages, paths};

use super::form::{Fields, Next};
use crate::error::{Error, Result};
use crate::http::{Cx, Reply, Route};
use crate::service;

pub trait Show: AsyncFn(&Cx, Visit) -> Result<Reply> + Copy + 'static {}
impl<F: AsyncFn(&Cx, Visit) -> Result<Reply> + Copy + 'static> Show for F {}

pub fn page(path: &'static str, show: impl Show) -> Route {
    Route::page(path, async move |cx: &Cx| show(cx, visit(cx, news(cx))).await)
}

pub fn form(
    path: &'static str,
    act: impl AsyncFn(&Cx, &Fields) -> Result<Next> + Copy + 'static,
    show: impl Show,
) -> Route {
    Route::form(path, async move |cx: &Cx| {
        let fields = Fields::read(cx).await?;
        let (outcome, refusal) = match act(cx, &fields).await {
            Ok(Next::Reply(reply)) => return Ok(reply),
            Ok(Next::Show(outcome)) => (outcome, None),
            Err(error) if error.problem().status >= 500 => return Err(error),
            Err(error) => {
                let problem = Box::new(error.problem());
                (Outcome::Refused { problem, fields: fields.0 }, Some(error))
            }
        };
        finish(show(cx, visit(cx, Some(outcome))).await, refusal)
    })
}

/// A refused form keeps the status and headers of its refusal, even if its page cannot be shown.
fn finish(shown: Result<Reply>, refusal: Option<Error>) -> Result<Reply> {
    let Some(refusal) = refusal else { return shown };
    let Ok(reply) = shown else { return Err(refusal) };
    let reply = reply.status(refusal.problem().status);
    Ok(match refusal.header() {
        Some((name, value)) => reply.header(name, value),
        None => reply,
    })
}

/// A page that needs a sign-in shows the form for it in its place.
pub fn error_page(cx: &Cx, problem: &Problem) -> Reply {
    let mut visit = visit(cx, None);
    // A form's address cannot be opened after the sign-in.
    if !cx.is_read() {
        visit.path = paths::CATALOG.to_owned();
    }
    let html = visit.render(|visit| match problem.status {
        401 => pages::sign_in(visit, &service::registry::info(cx), &visit.here()),
        _ => pages::error(visit, problem),
    });
    Reply::html(html).status(problem.status)
}

pub fn visit(cx: &Cx, outcome: Option<Outcome>) -> Visit {
    Visit {
        origin: cx.origin().to_owned(),
        path: cx.url().path().to_owned(),
        query: cx.url().query().unwrap_or_default().to_owned(),
        viewer: cx.viewer(),
        now: cx.now().text(),
        outcome,
    }
}

fn news(cx: &Cx) -> Option<Outcome> {
    #[derive(Deserialize)]
    struct News {
        done: Done,
    }
    cx.query::<News>().ok().map(|news| Outcome::Done(news.done))
}

pub fn render(visit: &Visit, page: impl FnOnce(&Visit) -> Page) -> Result<Reply> {
    Ok(Reply::html(visit.render(page)))
}

pub fn signed_in(visit: &Visit) -> Result<&Viewer> {
    visit.viewer.as_ref().ok_or(Error::Unauthorized)
}

/// The page of a list whose cursor is in the query field `name`.
pub fn paging(cx: &Cx, name: &str) -> PageQuery {
    let cursor = cx.url().query_pairs().find(|(key, _)| key == name);
    PageQuery { cursor: cursor.map(|(_, value)| value.into_owned()), limit: None }
}
