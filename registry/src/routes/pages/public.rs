//! The catalog, the validator and the documentation pages.

use skillpin_api::ListingQuery;
use skillpin_core::Rule;
use skillpin_web::{Visit, pages};

use super::handler::render;
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::service;

pub async fn catalog(req: &Request, visit: Visit) -> Result<Reply> {
    let query: ListingQuery = req.query()?;
    let found = service::catalog::search(req, &query).await?;
    render(&visit, |visit| pages::catalog(visit, &query, &found))
}

pub async fn validate(req: &Request, visit: Visit) -> Result<Reply> {
    let defaults = service::publishers::defaults(req).await?;
    render(&visit, |visit| pages::validate(visit, &service::registry::info(req), defaults))
}

pub async fn embed(_: &Request, visit: Visit) -> Result<Reply> {
    render(&visit, pages::embed)
}

pub async fn rules(_: &Request, visit: Visit) -> Result<Reply> {
    render(&visit, |_| pages::rules())
}

pub async fn rule(req: &Request, visit: Visit) -> Result<Reply> {
    let rule = Rule::find(req.param("rule")).map_err(|_| Error::NotFound)?;
    render(&visit, |_| pages::rule(rule))
}
