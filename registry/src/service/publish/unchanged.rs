//! Which of many packages need no upload.

use std::collections::BTreeMap;

use serde::Deserialize;
use skillpin_api::{Candidates, Published, Unchanged};
use skillpin_core::{HostId, Verdict};

use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::model::new_handle;
use crate::service::rate::{self, Action};
use crate::storage::{Runs, sql};

#[derive(Deserialize)]
struct Latest {
    #[serde(flatten)]
    reply: Published,
    #[serde(flatten)]
    runs: Runs,
    hosts: BTreeMap<HostId, Verdict>,
}

/// It tells the caller no more than uploading each package would.
pub async fn unchanged(cx: &Cx, publisher: &str, candidates: &Candidates) -> Result<Unchanged> {
    let publisher = new_handle(publisher)?;
    cx.signed_in()?.require(Permission::Publish, &publisher)?;
    if candidates.digests.len() > Candidates::MOST {
        return Err(Error::bad_request(format!("Send at most {} digests.", Candidates::MOST)));
    }
    rate::count(cx, Action::Upload).await?;
    let runs = Runs::columns();
    // Uploading the latest version again can lift its ceiling, or take back what waits for review.
    let select = sql!(
        r#"SELECT p.name AS publisher, s.name, v.number AS version, v.digest, s.access,
             0 AS "created:bool", {runs}, v.hosts AS "hosts:json"
           FROM json_each(:digests) d CROSS JOIN publishers p
           CROSS JOIN versions v ON v.digest = d.value
           CROSS JOIN skills s ON s.shown_id = v.id AND +s.publisher_id = p.id
           WHERE p.name = :publisher AND v.yanked IS NULL AND v.access_ceiling IS NULL
             AND NOT EXISTS (SELECT 1 FROM reviews r
               WHERE r.publisher_id = p.id AND r.name = s.name AND r.status = 'waiting')"#,
        digests = candidates.digests,
        publisher = publisher,
    );
    // If the settings have become stricter, the upload must be made, so that it is refused.
    let (policy, required) = (&cx.settings().policy, &cx.settings().required_hosts);
    let is_still_taken = |Latest { runs, hosts, .. }: &Latest| {
        let loads = |host| matches!(hosts.get(host), Some(Verdict::Loads | Verdict::Warns));
        let is_allowed = runs.capabilities.is_some() && !runs.is_withheld(policy);
        (policy.allows_all() || is_allowed) && required.iter().all(loads)
    };
    let latest: Vec<Latest> = cx.db().all(select).await?;
    Ok(Unchanged { skills: latest.into_iter().filter(is_still_taken).map(|it| it.reply).collect() })
}
