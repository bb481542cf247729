//! Resolves links to versions. This is computed on each request, so it is never stale.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use skillpin_api::{AgentSkill, LinkState};

use super::LinkTable;
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, Right, latest_readable, linked_version, readable, right};
use crate::error::Result;
use crate::storage::{Id, Runs, Sql, sql};

#[derive(Deserialize)]
pub struct Link<About> {
    pub holder: Id,
    #[serde(flatten)]
    pub skill: AgentSkill,
    pub served: Option<About>,
    #[serde(flatten)]
    facts: AccessFacts,
    #[serde(flatten)]
    runs: Runs,
}

/// Selects the links `l` of `:holders` that match `which`, as `:account` may read them. `about` is
/// JSON for [`Link::served`].
pub fn selecting(links: LinkTable, about: &str, which: &str) -> Sql {
    let LinkTable { table, column, ended, .. } = links;
    let (facts, runs, linked) =
        (AccessFacts::columns(), Runs::columns(), linked_version(":account"));
    let (latest, readable) = (latest_readable(":account"), readable(":account"));
    let release = |v: &str| {
        format!(
            "iif({v}.id IS NULL, NULL, json_object('version', {v}.number, 'digest', {v}.digest))"
        )
    };
    let (pin, newest) = (release("pin"), release("newest"));
    // Someone without read access sees `no_access`, not whether the skill is yanked or deleted.
    sql!(
        r#"SELECT l.{column} AS holder, p.name AS publisher, s.name, {facts}, {runs}, {ended} AS "ended:bool",
             ifnull(v.yanked, pin.yanked) AS yanked,
             {pin} AS "pin:json", {newest} AS "latest:json", {about} AS "served:json",
             f.prompt_only AS "prompt_only:bool",
             CASE WHEN v.id NOT NULL THEN 'ready' WHEN {ended} THEN 'deleted' ELSE
               CASE (SELECT max(v.package_id NOT NULL) FROM versions v
                     WHERE v.skill_id = s.id AND v.id = ifnull(l.pinned_id, v.id) AND {readable})
               WHEN 1 THEN iif(l.pinned_id IS NULL, 'yanked', 'blocked')
               WHEN 0 THEN 'deleted' ELSE 'no_access' END END AS state
           FROM json_each(:holders) chosen
           CROSS JOIN {table} l ON l.{column} = chosen.value
           CROSS JOIN skills s ON s.id = l.skill_id
           CROSS JOIN publishers p ON p.id = s.publisher_id
           LEFT JOIN versions v ON v.id = iif({ended}, NULL, {linked})
           LEFT JOIN versions pin ON pin.id = iif(l.pinned_id IS NULL, NULL, ifnull(v.id, l.pinned_id))
           LEFT JOIN versions newest ON newest.id = {latest}
           LEFT JOIN frontmatters f ON f.package_id = v.package_id
           WHERE {which} ORDER BY l.name"#
    )
}

pub async fn read<About: DeserializeOwned>(cx: &Cx, select: Sql) -> Result<Vec<Link<About>>> {
    let mut links: Vec<Link<About>> = cx.db().all(select).await?;
    for Link { skill, served, facts, runs, .. } in &mut links {
        if skill.state == LinkState::Ready && right(cx.caller(), *facts) != Right::Package {
            (skill.state, *served) = (LinkState::NoAccess, None);
        } else if runs.is_withheld(&cx.settings().policy) {
            (skill.state, *served) = (LinkState::Withheld, None);
        }
        skill.yanked.take_if(|_| !matches!(skill.state, LinkState::Ready | LinkState::Blocked));
    }
    Ok(links)
}
