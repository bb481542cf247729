//! The skills listed in installers' indexes: one version of each, sorted by name.

use serde::Deserialize;
use skillpin_api::Release;

use super::agents::Served;
use super::publishers;
use crate::auth::access::{AccessFacts, Right, latest_readable, right};
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::limits::OFFERED_SKILLS;
use crate::model::{SkillRef, handle};
use crate::storage::{PUBLISHER_ID, Runs, SKILL_ID, Sql, sql};

/// A skill that the reader may install.
#[derive(Debug, Deserialize)]
pub struct Offer {
    pub publisher: String,
    pub name: String,
    pub description: String,
    #[serde(flatten)]
    pub release: Release,
}

/// The open skills in `SKILLPIN_FEATURED`.
pub async fn featured(cx: &Cx) -> Result<Vec<Offer>> {
    let chosen = "s.id IN (SELECT s.id FROM json_each(:featured) w
        CROSS JOIN publishers p ON p.name = w.value ->> 'publisher'
        CROSS JOIN skills s ON s.publisher_id = p.id AND s.name = w.value ->> 'name')";
    read(cx, None, selecting(None, chosen, None).with("featured", &cx.settings().featured)).await
}

/// The publisher's skills that `reader` may read. For `None`, only the open ones.
pub async fn of_publisher(cx: &Cx, reader: Option<&Caller>, publisher: &str) -> Result<Vec<Offer>> {
    let select = selecting(reader, &format!("s.publisher_id = {PUBLISHER_ID}"), None);
    let offers = read(cx, reader, select.with("publisher", &handle(publisher))).await?;
    if offers.is_empty() {
        publishers::get(cx, publisher).await?;
    }
    Ok(offers)
}

/// An open skill at its latest version, or at a pinned one, which may be yanked.
pub async fn of_skill(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<Offer> {
    let select = skill.bind(selecting(None, &format!("s.id = {SKILL_ID}"), version));
    read(cx, None, select).await?.pop().ok_or(Error::NotFound)
}

fn selecting(reader: Option<&Caller>, which: &str, version: Option<u32>) -> Sql {
    let (facts, runs) = (AccessFacts::columns(), Runs::columns());
    let offered = match version {
        Some(_) => {
            "v.skill_id = s.id AND v.number = :version AND v.package_id NOT NULL AND NOT v.blocked"
                .into()
        }
        None => format!("v.id = {}", latest_readable(reader.map_or("NULL", |_| ":account"))),
    };
    sql!(
        "SELECT p.name AS publisher, s.name, v.number AS version, v.digest, {facts}, {runs},
           ifnull(s.store_description, v.description) AS description
         FROM skills s CROSS JOIN publishers p ON p.id = s.publisher_id
         CROSS JOIN versions v ON {offered} WHERE {which} ORDER BY s.name LIMIT :limit",
        version = version,
        limit = OFFERED_SKILLS + 1,
    )
}

/// Fails rather than truncating a long list, since installers treat a missing skill as withdrawn.
async fn read(cx: &Cx, reader: Option<&Caller>, select: Sql) -> Result<Vec<Offer>> {
    #[derive(Deserialize)]
    struct Row {
        #[serde(flatten)]
        offer: Offer,
        #[serde(flatten)]
        facts: AccessFacts,
        #[serde(flatten)]
        runs: Runs,
    }
    let rows: Vec<Row> = cx.db().all(select).await?;
    if rows.len() > OFFERED_SKILLS as usize {
        return Err(Error::TooMany { most: OFFERED_SKILLS, things: "skills in one index" });
    }
    let allowed = rows.into_iter().filter(|row| {
        right(reader, row.facts) == Right::Package && !row.runs.is_withheld(&cx.settings().policy)
    });
    Ok(allowed.map(|row| row.offer).collect())
}

impl From<&Served> for Offer {
    fn from(Served { publisher, name, description, release, .. }: &Served) -> Self {
        let (publisher, name, description) = (publisher.into(), name.into(), description.into());
        Self { publisher, name, description, release: *release }
    }
}
