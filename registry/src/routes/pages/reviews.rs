//! The pages on which uploads are reviewed.

use skillpin_api::{ReviewChangesQuery, ReviewQuery, ReviewStatus};
use skillpin_web::{Done, Visit, pages, paths};

use super::form::{Fields, Next};
use super::handler::{paging, parameter, render};
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::service::{publishers, reviews};

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let name = req.param("publisher");
    let query = |status, cursor| ReviewQuery { status, page: paging(req, cursor) };
    let waiting = reviews::list(req, name, &query(Some(ReviewStatus::Waiting), "waiting")).await?;
    let mut decided = reviews::list(req, name, &query(None, "cursor")).await?;
    decided.items.retain(|review| review.status != ReviewStatus::Waiting);
    let publisher = publishers::get(req, name).await?;
    render(&visit, |visit| pages::publisher::reviews(visit, &publisher, &waiting, &decided))
}

pub async fn show(req: &Request, visit: Visit) -> Result<Reply> {
    let ReviewChangesQuery { path } = req.query()?;
    let review = reviews::get(req, req.number("id")?).await?;
    let changes = match review.status {
        ReviewStatus::Waiting => Some(reviews::changes(req, &review, path.as_deref()).await?),
        _ => None,
    };
    render(&visit, |visit| pages::review::review(visit, &review, changes.as_ref(), path.is_some()))
}

pub async fn file(req: &Request, visit: Visit) -> Result<Reply> {
    let path = parameter(req, "path");
    let review = reviews::get(req, req.number("id")?).await?;
    let (file, text) = reviews::file(req, &review, &path.ok_or(Error::NotFound)?).await?;
    render(&visit, |visit| pages::review::file(visit, &review, &file, text.as_deref()))
}

pub async fn approve(req: &Request, fields: &Fields) -> Result<Next> {
    let review = reviews::approve(req, req.number("id")?, &fields.parse()?).await?;
    Ok(Next::done(Done::Approved, &paths::review(review.id)))
}

pub async fn reject(req: &Request, fields: &Fields) -> Result<Next> {
    let review = reviews::reject(req, req.number("id")?, &fields.parse()?).await?;
    Ok(Next::done(Done::Rejected, &paths::review(review.id)))
}

pub async fn withdraw(req: &Request, _: &Fields) -> Result<Next> {
    let review = reviews::withdraw(req, req.number("id")?).await?;
    Ok(Next::done(Done::UploadWithdrawn, &paths::review(review.id)))
}
