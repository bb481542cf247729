//! One row of the route table.

use futures_util::future::LocalBoxFuture;

use super::shape::{Input, Operation, Output};
use super::{Reply, Request};
use crate::error::{Error, Result};

type Handler = Box<dyn for<'a> Fn(&'a Request) -> LocalBoxFuture<'a, Result<Reply>> + Send + Sync>;
type Refusal = fn(&Request, &Error) -> Reply;
type Describe = fn(&mut Operation<'_>);

/// A response extension that holds the matched route's path pattern.
#[derive(Clone, Copy)]
pub struct RouteName(pub &'static str);

pub struct Route {
    /// A `GET` route answers `HEAD` too.
    pub method: &'static str,
    /// A pattern, in which `{name}` matches one segment and `{*name}` the rest of the path.
    pub path: &'static str,
    /// Whether anonymous callers are let through. The service still checks permissions.
    pub public: bool,
    /// Whether it stays public where the settings require sign-in for everything.
    pub before_sign_in: bool,
    /// Whether it accepts an agent's token. Such a route must write nothing but the agent's trace.
    pub for_agents: bool,
    /// Whether it is available during a restore.
    pub while_restoring: bool,
    /// Whether pages of other sites may call it. It then ignores the session cookie.
    pub cross_origin: bool,
    /// Makes the reply to an error, where a protocol wants more than the usual one.
    pub refusal: Option<Refusal>,
    /// Whether its body may be large.
    uploads: bool,
    /// Its summary in the OpenAPI document. `None` for a page.
    pub summary: Option<&'static str>,
    /// Functions that add its parameters and responses to the OpenAPI document.
    pub describe: Vec<Describe>,
    /// For a form: the page that shows it again after a sign-in.
    pub resumed: Option<Box<Route>>,
    pub(super) handler: Handler,
}

impl Route {
    /// An API route, such as `"GET /api/v1/me"`. Its OpenAPI entry comes from the handler's types.
    pub fn api<I: Input, O: Output>(
        route: &'static str,
        summary: &'static str,
        handler: impl AsyncFn(&Request, I) -> Result<O> + Copy + Send + Sync + 'static,
    ) -> Self {
        let (method, path) = route.split_once(' ').expect("a route is a method and a path");
        let handler: Handler = Box::new(move |req| {
            Box::pin(async move { Ok(handler(req, I::read(req).await?).await?.into_reply()) })
        });
        let describe: Vec<Describe> = vec![I::describe, O::describe];
        Self {
            method,
            path,
            public: false,
            before_sign_in: false,
            for_agents: false,
            while_restoring: false,
            cross_origin: false,
            refusal: None,
            uploads: false,
            summary: Some(summary),
            describe,
            resumed: None,
            handler,
        }
    }

    pub fn page(
        path: &'static str,
        handler: impl AsyncFn(&Request) -> Result<Reply> + Copy + Send + Sync + 'static,
    ) -> Self {
        let handler: Handler = Box::new(move |req| Box::pin(async move { handler(req).await }));
        Self {
            method: "GET",
            path,
            public: true,
            before_sign_in: false,
            for_agents: false,
            while_restoring: false,
            cross_origin: false,
            refusal: None,
            uploads: false,
            summary: None,
            describe: Vec::new(),
            resumed: None,
            handler,
        }
    }

    /// The `POST` route of an HTML form.
    pub fn form(
        path: &'static str,
        handler: impl AsyncFn(&Request) -> Result<Reply> + Copy + Send + Sync + 'static,
    ) -> Self {
        Self { method: "POST", ..Self::page(path, handler) }
    }

    pub fn public(self) -> Self {
        Self { public: true, ..self }
    }

    pub fn before_sign_in(self) -> Self {
        Self { before_sign_in: true, ..self.public() }
    }

    pub fn for_agents(self) -> Self {
        Self { for_agents: true, ..self }
    }

    pub fn while_restoring(self) -> Self {
        Self { while_restoring: true, ..self }
    }

    pub fn cross_origin(self) -> Self {
        Self { cross_origin: true, ..self }
    }

    pub fn refusing(self, refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..self }
    }

    pub fn uploads(self) -> Self {
        Self { uploads: true, ..self }
    }

    /// Whether it accepts an idempotency key. The other routes are safe to retry without one, or
    /// follow OAuth's rules for a repeated request.
    pub fn accepts_idempotency_key(&self) -> bool {
        self.method != "GET"
            && !(self.uploads || self.for_agents || self.while_restoring || self.cross_origin)
    }

    /// Adds OpenAPI details that the handler's types cannot express, such as a non-JSON body.
    pub fn with_openapi(mut self, more: Describe) -> Self {
        self.describe.push(more);
        self
    }

    pub fn is_page(&self) -> bool {
        self.summary.is_none()
    }
}
