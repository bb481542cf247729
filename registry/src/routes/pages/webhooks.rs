//! A publisher's webhooks.

use skillpin_api::{NewWebhook, Topic};
use skillpin_web::pages::publisher as pages;
use skillpin_web::{Done, FormResult, Visit, paths};

use super::form::{Fields, Next};
use super::handler::{paging, render};
use crate::error::Result;
use crate::http::{Reply, Request};
use crate::service::{publishers, webhooks};

pub async fn list(req: &Request, visit: Visit) -> Result<Reply> {
    let all = webhooks::list(req, req.param("publisher"), &paging(req, "cursor")).await?;
    let publisher = publishers::get(req, req.param("publisher")).await?;
    render(&visit, |visit| pages::webhooks(visit, &publisher, &all))
}

pub async fn show(req: &Request, visit: Visit) -> Result<Reply> {
    let (name, id) = (req.param("publisher"), req.number("id")?);
    let webhook = webhooks::get(req, name, id).await?;
    let deliveries = webhooks::deliveries(req, name, id, &paging(req, "cursor")).await?;
    let publisher = publishers::get(req, name).await?;
    render(&visit, |visit| pages::webhook(visit, &publisher, &webhook, &deliveries))
}

pub async fn make(req: &Request, fields: &Fields) -> Result<Next> {
    let ticked = |topic: &Topic| fields.all("topic").any(|id| id == topic.id());
    let topics = Topic::ALL.iter().copied().filter(ticked).collect();
    let wanted = NewWebhook { url: fields.get("url").to_owned(), topics };
    let made = webhooks::create(req, req.param("publisher"), &wanted).await?;
    Ok(Next::Show(FormResult::WebhookSecret(made.secret)))
}

pub async fn renew_secret(req: &Request, _: &Fields) -> Result<Next> {
    let renewed = webhooks::renew_secret(req, req.param("publisher"), req.number("id")?).await?;
    Ok(Next::Show(FormResult::WebhookSecret(renewed.secret)))
}

pub async fn delete(req: &Request, _: &Fields) -> Result<Next> {
    webhooks::delete(req, req.param("publisher"), req.number("id")?).await?;
    Ok(Next::done(Done::Deleted, &paths::team(req.param("publisher"), "webhooks")))
}

pub async fn ping(req: &Request, _: &Fields) -> Result<Next> {
    let (publisher, id) = (req.param("publisher"), req.number("id")?);
    webhooks::ping(req, publisher, id).await?;
    Ok(Next::done(Done::Queued, &paths::webhook(publisher, id)))
}

pub async fn redeliver(req: &Request, _: &Fields) -> Result<Next> {
    let (publisher, id) = (req.param("publisher"), req.number("id")?);
    webhooks::redeliver(req, publisher, id, req.number("delivery")?).await?;
    Ok(Next::done(Done::Queued, &paths::webhook(publisher, id)))
}
