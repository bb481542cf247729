//! Shows a skill's fetches to those who manage it.

use serde::Deserialize;
use skillpin_api::{Fetch, FetchQuery, FetchSummary, FetcherKind, Page, Role};

use super::write::write_pending;
use crate::auth::{Caller, Cx, Permission};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::service::paging::page;
use crate::service::{machines, skills};
use crate::storage::{SKILL_ID, sql};

const FETCHES: &str = "fetches f CROSS JOIN versions v ON v.id = f.version_id
    LEFT JOIN accounts a ON a.id = f.account_id";

#[derive(Deserialize)]
struct Row {
    version: u32,
    account: Option<String>,
    agent: String,
    count: u64,
    first_at: String,
    last_at: String,
}

/// Lists the fetchers, by when they first fetched a version.
pub async fn list(cx: &Cx, skill: &SkillRef, query: &FetchQuery) -> Result<Page<Fetch>> {
    let caller = cx.signed_in()?.require(Permission::Manage, &skill.publisher)?;
    prepare(cx, skill, query.version).await?;
    let select = sql!(
        "SELECT f.id AS cursor, v.number AS version, a.name AS account, f.agent, f.count,
           f.first_at, f.last_at
         FROM {FETCHES} WHERE f.skill_id = {SKILL_ID} AND f.id < :before
           AND (:version IS NULL OR v.digest =
                  (SELECT digest FROM versions WHERE skill_id = {SKILL_ID} AND number = :version))
         ORDER BY f.id DESC LIMIT :limit",
        version = query.version,
    );
    let rows: Page<Row> = page(cx, skill.bind(select), &query.page).await?;
    let items = rows.items.into_iter().map(|row| row.shown_to(caller, &skill.publisher)).collect();
    Ok(Page { items, next_cursor: rows.next_cursor })
}

/// Counts the fetchers. It names nobody, so it is also for those who may only yank.
pub async fn summary(cx: &Cx, skill: &SkillRef) -> Result<FetchSummary> {
    cx.signed_in()?.require_to_withdraw(&skill.publisher)?;
    prepare(cx, skill, None).await?;
    let counts = format!(
        "count(DISTINCT iif(f.agent = '' AND NOT a.machine, a.id, NULL)) AS accounts,
         count(DISTINCT iif(f.agent = '', NULL, a.id || ' ' || f.agent)) AS agents,
         count(DISTINCT iif(f.agent = '' AND a.machine, a.id, NULL)) AS ci,
         ifnull(sum(iif(a.id IS NULL, f.count, 0)), 0) AS anonymous, max(f.last_at) AS last_at
         FROM {FETCHES} WHERE f.skill_id = {SKILL_ID}"
    );
    let versions = sql!(
        "WITH seen AS MATERIALIZED (SELECT v.digest, {counts} GROUP BY v.digest)
         SELECT twin.number AS version, seen.* FROM versions twin JOIN seen ON seen.digest = +twin.digest
         WHERE twin.skill_id = {SKILL_ID} ORDER BY twin.number DESC"
    );
    let total = cx.db().run(skill.bind(sql!("SELECT {counts}"))).await?.one()?;
    Ok(FetchSummary { total, versions: cx.db().all(skill.bind(versions)).await? })
}

/// Checks that there is or was such a version, and writes what this instance still has in memory.
async fn prepare(cx: &Cx, skill: &SkillRef, version: Option<u32>) -> Result<()> {
    match skills::must_exist(cx, skill, version).await {
        Ok(()) | Err(Error::Deleted) => write_pending(cx.registry()).await,
        Err(error) => return Err(error),
    }
    Ok(())
}

impl Row {
    /// An agent's or a CI identity's name may reveal other work, and its owner is whom to tell. So
    /// the name is only for the skill's own publisher, and for whoever owns it.
    fn shown_to(self, caller: &Caller, publisher: &str) -> Fetch {
        let Self { version, account, agent, count, first_at, last_at } = self;
        let machine = account.as_deref().and_then(machines::parse);
        let identity = machine.and_then(|(_, identity)| identity).map(String::from);
        let (kind, name) = match (&account, identity) {
            (None, _) => (FetcherKind::Anonymous, None),
            (_, Some(identity)) => (FetcherKind::Ci, Some(identity)),
            _ if agent.is_empty() => (FetcherKind::Account, None),
            _ => (FetcherKind::Agent, Some(agent)),
        };
        let may_know = match machine {
            Some((team, _)) => team == publisher || caller.role_in(team) == Some(Role::Owner),
            None => account.as_ref() == Some(&caller.name),
        };
        let owner = machine.map(|(team, _)| format!("@{team}")).or(account);
        Fetch { version, kind, owner, name: name.filter(|_| may_know), count, first_at, last_at }
    }
}
