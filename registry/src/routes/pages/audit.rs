//! The audit logs.

use skillpin_api::AuditQuery;
use skillpin_web::Visit;
use skillpin_web::pages::{self, Events};

use super::handler::{render, signed_in};
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::service::audit::{self, Log};
use crate::service::publishers;

pub async fn own(req: &Request, visit: Visit) -> Result<Reply> {
    let (viewer, events) = (signed_in(&visit)?, read(req, Log::Own).await?);
    render(&visit, |visit| pages::account::activity(visit, viewer, &events))
}

pub async fn of_registry(req: &Request, visit: Visit) -> Result<Reply> {
    let (viewer, events) = (signed_in(&visit)?, read(req, Log::Registry).await?);
    render(&visit, |visit| pages::account::audit(visit, viewer, &events))
}

pub async fn of_publisher(req: &Request, visit: Visit) -> Result<Reply> {
    let events = read(req, Log::Publisher(req.param("publisher"))).await?;
    let publisher = publishers::get(req, req.param("publisher")).await?;
    render(&visit, |visit| pages::publisher::audit(visit, &publisher, &events))
}

/// A filter that cannot be read is shown beside the form, so that it can be corrected.
async fn read(req: &Request, log: Log<'_>) -> Result<Events> {
    let query: AuditQuery = req.query()?;
    let found = match audit::list(req, log, &query).await {
        Err(Error::BadRequest { why }) => Err(why),
        found => Ok(found?),
    };
    Ok(Events { query, found, kept_days: req.settings().audit_days.map(u16::from) })
}
