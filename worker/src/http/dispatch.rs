//! From a request to its route, and from the outcome to a response.

use std::collections::BTreeMap;
use std::rc::Rc;

use percent_encoding::percent_decode_str;
use worker::web_sys::{Request, Response};

use super::{Cx, Reply, Route, policy, replay};
use crate::entry::App;
use crate::error::{Error, Result};
use crate::service::admin::restore;
use crate::time::Time;
use crate::{api, log, pages};

/// Paths under which even a wrong address is answered in JSON.
const API_ROOTS: [&str; 4] = ["/api/", "/packages/", "/mcp", "/.well-known/"];

struct Table {
    by_path: matchit::Router<Vec<&'static Route>>,
}

thread_local! {
    static TABLE: Table = Table::new();
}

impl Table {
    fn new() -> Self {
        let routes = &*routes().leak();
        let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for route in routes {
            grouped.entry(route.path).or_default().push(route);
        }
        let mut by_path = matchit::Router::new();
        for (path, routes) in grouped {
            by_path.insert(path, routes).expect("no two paths conflict");
        }
        Self { by_path }
    }

    /// Finds the request's route, and gives `cx` the parts of its path.
    fn find(&self, cx: &mut Cx) -> Result<&'static Route> {
        let path = percent_decode_str(cx.url().path()).decode_utf8_lossy().into_owned();
        let trimmed = path.strip_suffix('/').filter(|path| !path.is_empty()).unwrap_or(&path);
        let found = self.by_path.at(trimmed).map_err(|_| Error::NotFound)?;
        cx.params = found.params.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let method = if cx.is_read() { "GET" } else { cx.method() };
        found.value.iter().copied().find(|route| route.method == method).ok_or_else(|| {
            let methods: Vec<_> = found.value.iter().map(|route| route.method).collect();
            Error::MethodNotAllowed { allowed: methods.join(", ").replace("GET", "GET, HEAD") }
        })
    }
}

/// Every route: the API's, and then the pages.
fn routes() -> Vec<Route> {
    api::routes().into_iter().chain(pages::routes()).collect()
}

pub async fn answer(app: Result<Rc<App>>, request: Request) -> Response {
    let response = async { respond(Cx::new(app?, request)?).await.into_response() };
    response.await.unwrap_or_else(|error| {
        log::error("request", error.cause().unwrap_or("the URL is malformed"));
        let reply = policy::finish(Reply::problem(&error), false, true);
        reply.into_response().expect("a problem has plain headers")
    })
}

async fn respond(mut cx: Cx) -> Reply {
    let route = TABLE.with(|table| table.find(&mut cx));
    let (is_page, path) = match route {
        Ok(route) => (route.is_page(), Some(route.path)),
        Err(_) => (!API_ROOTS.iter().any(|root| cx.url().path().starts_with(root)), None),
    };
    let outcome = run(&mut cx, route).await;
    log_outcome(&cx, path, &outcome);
    let mut reply = outcome.unwrap_or_else(|error| {
        let reply =
            if is_page { pages::error_page(&cx, &error.problem()) } else { Reply::problem(&error) };
        error.header().into_iter().fold(reply, |reply, (name, value)| reply.header(name, value))
    });
    if let Some(cookie) = cx.take_cookie() {
        reply = reply.header("Set-Cookie", cookie);
    }
    policy::finish(reply, is_page, cx.caller().is_some() || !cx.is_read())
}

async fn run(cx: &mut Cx, route: Result<&'static Route>) -> Result<Reply> {
    if let Ok(route) = route
        && !cx.is_read()
    {
        let (site, origin) = (cx.header("Sec-Fetch-Site"), cx.header("Origin"));
        if policy::is_cross_site(site.as_deref(), origin.as_deref(), cx.origin()) {
            return Err(Error::CrossSite);
        } else if cx.settings().operator_token.is_none() && !route.for_agents {
            return Err(Error::ReadOnly);
        }
    }
    cx.identify().await?;
    assert_ne!(cx.settings().panic_path.as_deref(), Some(cx.url().path()), "a test asked for this");
    let route = route?;
    if cx.agent().is_some() && !route.for_agents {
        return Err(Error::AgentToken);
    } else if !route.public {
        cx.signed_in()?;
    }
    if !route.while_restoring {
        restore::must_be_over(cx).await?;
    }
    replay::once(cx, route).await
}

/// A line for every read would cost more than most reads do.
fn log_outcome(cx: &Cx, route: Option<&'static str>, outcome: &Result<Reply>) {
    let status = outcome.as_ref().map_or_else(Error::status, |reply| reply.status);
    if !cx.is_read() || status >= 429 || cx.settings().log_reads {
        let account = cx.caller().map(|caller| caller.name.as_str());
        let ms = Time::now().millis_since(cx.now());
        let request = log::Request { method: cx.method(), route, status, account, ms };
        log::request(&request, outcome.as_ref().err());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_routes_claim_one_request() {
        Table::new();
        let mut seen = std::collections::BTreeSet::new();
        for route in routes() {
            assert!(seen.insert((route.method, route.path)), "{} {}", route.method, route.path);
        }
    }
}
