//! The pages that are about no one skill, publisher or account.

use skillpin_api::ListingQuery;
use skillpin_core::Rule;
use skillpin_web::{Visit, pages};

use super::handler::render;
use crate::error::{Error, Result};
use crate::http::{Cx, Reply};
use crate::service;

pub async fn catalog(cx: &Cx, visit: Visit) -> Result<Reply> {
    let query: ListingQuery = cx.query()?;
    let found = service::catalog::search(cx, &query).await?;
    render(&visit, |visit| pages::catalog(visit, &query, &found))
}

pub async fn validate(cx: &Cx, visit: Visit) -> Result<Reply> {
    let defaults = service::publishers::defaults(cx).await?;
    render(&visit, |visit| pages::validate(visit, &service::registry::info(cx), defaults))
}

pub async fn embed(_: &Cx, visit: Visit) -> Result<Reply> {
    render(&visit, pages::embed)
}

pub async fn rules(_: &Cx, visit: Visit) -> Result<Reply> {
    render(&visit, |_| pages::rules())
}

pub async fn rule(cx: &Cx, visit: Visit) -> Result<Reply> {
    let rule = Rule::find(cx.param("rule")).map_err(|_| Error::NotFound)?;
    render(&visit, |_| pages::rule(rule))
}
