//! One row of the route table.

use futures_util::future::LocalBoxFuture;

use super::shape::{Input, Operation, Output};
use super::{Reply, Request};
use crate::error::Result;

type Handler = Box<dyn for<'a> Fn(&'a Request) -> LocalBoxFuture<'a, Result<Reply>> + Send + Sync>;
type Describe = fn(&mut Operation<'_>);

/// An extension of a response: the path pattern of the route that made it.
#[derive(Clone, Copy)]
pub struct RouteName(pub &'static str);

pub struct Route {
    /// A `GET` route answers `HEAD` too.
    pub method: &'static str,
    /// With `{name}` for a part, and `{*name}` for the rest.
    pub path: &'static str,
    /// Whether it may be called without credentials. What the caller may do is for the service.
    pub public: bool,
    /// Whether an agent's token is taken. Such a route changes nothing but the agent's trace.
    pub for_agents: bool,
    /// Whether it is answered before a restore is finished.
    pub while_restoring: bool,
    /// Whether its body may be large.
    uploads: bool,
    /// Its line in the OpenAPI document. A page has none.
    pub summary: Option<&'static str>,
    /// These add what it takes and gives.
    pub describe: Vec<Describe>,
    pub(super) handler: Handler,
}

impl Route {
    /// A route of the API, such as `"GET /api/v1/me"`. The handler's types are its documentation.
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
            for_agents: false,
            while_restoring: false,
            uploads: false,
            summary: Some(summary),
            describe,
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
            for_agents: false,
            while_restoring: false,
            uploads: false,
            summary: None,
            describe: Vec::new(),
            handler,
        }
    }

    /// Where a page's form is posted.
    pub fn form(
        path: &'static str,
        handler: impl AsyncFn(&Request) -> Result<Reply> + Copy + Send + Sync + 'static,
    ) -> Self {
        Self { method: "POST", ..Self::page(path, handler) }
    }

    pub fn public(self) -> Self {
        Self { public: true, ..self }
    }

    pub fn for_agents(self) -> Self {
        Self { for_agents: true, ..self }
    }

    pub fn while_restoring(self) -> Self {
        Self { while_restoring: true, ..self }
    }

    pub fn uploads(self) -> Self {
        Self { uploads: true, ..self }
    }

    /// Whether it takes an idempotency key. The other routes are safe to repeat as they are.
    pub fn is_replayed(&self) -> bool {
        self.method != "GET" && !(self.uploads || self.for_agents || self.while_restoring)
    }

    /// Describes what the handler's types cannot, such as a body that is not JSON.
    pub fn noting(mut self, more: Describe) -> Self {
        self.describe.push(more);
        self
    }

    pub fn is_page(&self) -> bool {
        self.summary.is_none()
    }
}
