//! The route table, and the dispatch of a request to its handler.

mod api;
mod mcp;
mod pages;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use http::header::{COOKIE, ORIGIN, SET_COOKIE};
use http::{Method, Response};
use percent_encoding::percent_decode_str;

use crate::auth::{Kind, Standing, connection};
use crate::error::{Error, Result};
use crate::http::{Reply, Request, Route, RouteName, error_response, idempotency, policy};
use crate::ports::log::AnsweredRequest;
use crate::ports::{Body, Incoming};
use crate::service::admin::restore;
use crate::service::standing;
use crate::state::Registry;

/// Path prefixes under which an unknown URL gets a JSON error instead of an HTML page.
const API_ROOTS: [&str; 6] = ["/api/", "/packages/", "/log/", "/mcp", "/oauth/", "/.well-known/"];

static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

struct Table {
    by_path: matchit::Router<Vec<Route>>,
}

impl Table {
    fn new() -> Self {
        let mut grouped: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for route in routes() {
            grouped.entry(route.path).or_default().push(route);
        }
        let mut by_path = matchit::Router::new();
        for (path, routes) in grouped {
            by_path.insert(path, routes).expect("no two paths conflict");
        }
        Self { by_path }
    }

    /// Finds the request's route, and fills in its `params`.
    fn find(&self, req: &mut Request) -> Result<&Route> {
        let path = percent_decode_str(req.url.path()).decode_utf8_lossy();
        let trimmed = path.strip_suffix('/').filter(|path| !path.is_empty()).unwrap_or(&path);
        let found = self.by_path.at(trimmed).map_err(|_| Error::NotFound)?;
        let routes = found.value;
        req.params = found.params.iter().map(|(name, value)| (name.into(), value.into())).collect();
        let method = if req.is_read() { "GET" } else { req.method.as_str() };
        let resumed = routes.iter().find_map(|route| route.resumed.as_deref()).filter(|_| {
            req.is_read() && req.url.query_pairs().any(|(name, _)| name == pages::RESUMED)
        });
        resumed.or_else(|| routes.iter().find(|route| route.method == method)).ok_or_else(|| {
            let methods: Vec<_> = routes.iter().map(|route| route.method).collect();
            Error::MethodNotAllowed { allowed: methods.join(", ").replace("GET", "GET, HEAD") }
        })
    }

    /// Whether other sites may call a route at this path, whatever its method.
    fn is_cross_origin(&self, path: &str) -> bool {
        let found = self.by_path.at(path.trim_end_matches('/'));
        found.is_ok_and(|found| found.value.iter().any(|route| route.cross_origin))
    }
}

fn routes() -> Vec<Route> {
    api::routes().into_iter().chain(pages::routes()).collect()
}

/// Answers one request. The host drops the body of a response to `HEAD`.
pub async fn answer(registry: Arc<Registry>, incoming: Incoming) -> Response<Body> {
    let mut req = Request::new(registry, incoming);
    let route = TABLE.find(&mut req);
    let (is_page, path) = match route {
        Ok(route) => (route.is_page(), Some(route.path)),
        Err(_) => (!API_ROOTS.iter().any(|root| req.url.path().starts_with(root)), None),
    };
    let (cross_origin, refusal) = match route {
        Ok(route) => (route.cross_origin, route.refusal),
        Err(_) => (TABLE.is_cross_origin(req.url.path()), None),
    };
    let is_form = route.as_ref().is_ok_and(|it| it.resumed.is_some() && !it.before_sign_in);
    if cross_origin {
        req.headers.remove(COOKIE);
    }
    let result = if cross_origin && req.method == Method::OPTIONS {
        Ok(policy::preflight())
    } else {
        run(&mut req, route).await
    };
    log_result(&req, path, &result);
    let result = match result {
        Err(Error::Unauthorized) if is_form => {
            Ok(pages::sign_in_first(&req, pages::visit(&req, None)).await)
        }
        result => result,
    };
    let mut reply = result.unwrap_or_else(|error| match refusal {
        Some(refusal) => refusal(&req, &error),
        None if is_page => pages::error_page(&req, &error),
        None => Reply::problem(&error),
    });
    if cross_origin {
        reply = policy::share(reply);
    }
    if let Some(cookie) = req.cookie_to_set() {
        reply = reply.header(SET_COOKIE, cookie);
    }
    let reply = policy::finish(reply, is_page, req.caller().is_some() || !req.is_read());
    let mut response = reply.into_response().unwrap_or_else(|error| {
        req.log_error("request", &error);
        error_response(&error)
    });
    if let Some(path) = path {
        response.extensions_mut().insert(RouteName(path));
    }
    response
}

async fn run(req: &mut Request, route: Result<&Route>) -> Result<Reply> {
    if let Ok(route) = route
        && !req.is_read()
    {
        let (site, origin) = (req.header("Sec-Fetch-Site"), req.header(ORIGIN));
        // Another site may send only the token that a person has granted it through OAuth.
        let is_welcome = route.cross_origin
            && req.bearer().is_none_or(|token| token.has_prefix(connection::TOKEN_PREFIX));
        if !is_welcome && policy::is_cross_site(site.as_deref(), origin.as_deref(), req.origin()) {
            return Err(Error::CrossSite);
        } else if req.settings().is_read_only() && !route.for_agents {
            return Err(Error::ReadOnly);
        }
    }
    authenticate(req).await?;
    assert_ne!(req.settings().panic_path.as_deref(), Some(req.url.path()), "a test asked for this");
    let route = route?;
    if req.agent().is_some() && !route.for_agents {
        return Err(Error::AgentToken);
    } else if !route.public || (req.settings().require_sign_in && !route.before_sign_in) {
        req.signed_in()?;
    }
    if !route.while_restoring {
        restore::require_not_restoring(req).await?;
    }
    let result = idempotency::once(req, route).await;
    // Even a change that reports a failure may have been made, with its deliveries.
    if !(req.is_read() || route.for_agents || route.while_restoring) && req.caller().is_some() {
        req.registry().deliveries.set(req.now());
    }
    result
}

/// Finds the caller, and asks their identity providers about them if that is due.
async fn authenticate(req: &mut Request) -> Result<()> {
    req.authenticate().await?;
    let Some(caller) = req.caller() else { return Ok(()) };
    let is_due = |it: &&Standing| standing::is_due(req.registry(), req.now(), it);
    let Some(Standing { person, .. }) = caller.standing.as_ref().filter(is_due) else {
        return Ok(());
    };
    let is_browser = caller.credential.as_ref().is_some_and(|it| it.kind == Kind::Session);
    restore::require_not_restoring(req).await?;
    match standing::require(req.registry(), *person).await {
        // Their roles may have changed.
        Ok(()) => req.authenticate().await?,
        // A browser must still reach the pages on which it can sign in again.
        Err(Error::SignInLapsed { .. } | Error::ProviderDown { .. }) if is_browser => {
            req.make_anonymous()
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Successful reads are not logged by default, since logging costs more than most reads.
fn log_result(req: &Request, route: Option<&'static str>, result: &Result<Reply>) {
    let status = result.as_ref().map_or_else(Error::status, |reply| reply.status);
    if !req.is_read() || status >= 429 || req.settings().log_reads {
        let account = req.caller().map(|caller| caller.name.as_str());
        let ms = req.runtime().now().millis_since(req.now());
        let answered = AnsweredRequest { method: req.method.as_str(), route, status, account, ms };
        req.registry().ports.log.request(&answered, result.as_ref().err());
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
