//! Gives a person's agent to a publisher.

use skillpin_api::{Agent, AgentMove, AgentSkill, LinkState};

use super::links;
use super::manage::{change, explain, get, has_room, manager};
use super::owner::{Owner, Row, find};
use crate::auth::access::readable;
use crate::auth::{Cx, OPERATOR, Permission};
use crate::error::{Error, Result};
use crate::model::{SkillRef, handle};
use crate::service::audit::event;
use crate::storage::{Id, sql};

/// The token stays the same, and no longer ends with anything of the caller's. So this needs an
/// owner of the publisher: any other member could use it to keep access after being removed.
pub async fn hand_over(cx: &Cx, name: &str, wanted: &AgentMove) -> Result<Agent> {
    let publisher = handle(&wanted.publisher);
    manager(cx)?.require(Permission::Own, &publisher)?;
    let (person, Row { id, agent }) = find(cx, name).await?;
    if person.publisher.is_some() {
        return Err(Error::bad_request(format!("{} belongs to a publisher already.", agent.id())));
    }
    let team = Owner::for_new_agent(cx, Some(&publisher)).await?;
    require_same_skills(cx, &team, &publisher, id).await?;

    let (moved, readable) = (team.agent(&agent.name), readable(":owner"));
    let mut batch = vec![
        sql!("SELECT account_id = :account FROM agents WHERE id = :id", id = id).or_abort(),
        has_room(),
        // A token that has ended must not come back to life.
        sql!(
            "UPDATE agents SET account_id = :owner, issued_to = :account, parent_id = NULL,
               operator_hash = NULL, expires_at = CASE WHEN expires_at <= :now THEN expires_at
                 WHEN account_id = {OPERATOR} AND operator_hash IS NOT :operator_hash THEN :now END
             WHERE id = :id",
            id = id,
            operator_hash = cx.settings().operator_token,
        ),
        // The new owners must not learn of skills that only the person may read.
        sql!(
            "DELETE FROM agent_loads AS t WHERE agent_id = :id AND NOT (SELECT {readable}
               FROM versions v CROSS JOIN skills s ON s.id = v.skill_id WHERE v.id = t.version_id)",
            id = id,
        ),
    ];
    let recorded = event("agent.move", &moved).change(&agent.name, &moved);
    batch.extend(recorded.for_publisher(&*publisher));
    match change(cx, &team, &agent.name, batch).await {
        Ok(()) => get(cx, &moved.to_string()).await,
        Err(error) => Err(explain(cx, &moved, error).await),
    }
}

/// Fails if the agent would load something else, or has a link that names a skill which the
/// publisher may not read.
async fn require_same_skills(cx: &Cx, team: &Owner, publisher: &str, agent: Id) -> Result<()> {
    let now = links::of_agents(cx, &[agent], None).await?;
    let then = links::of_agents(&team.cx, &[agent], None).await?;
    let is_kept = |link: &AgentSkill| {
        let same =
            |old: &links::Link| old.skill.name == link.name && old.skill.served() == link.served();
        link.state != LinkState::NoAccess
            && (!link.ended || link.publisher == publisher)
            && now.iter().any(same)
    };
    let lost = then.iter().map(|link| &link.skill).filter(|link| !is_kept(link));
    let lost: Vec<_> = lost.map(|link| SkillRef::from(link).to_string()).collect();
    if lost.is_empty() {
        return Ok(());
    }
    let why = format!(
        "Nothing was moved, since @{publisher} may not read what the agent has of {}. Ask for a \
         grant to @{publisher}, or take that from the agent.",
        lost.join(", ")
    );
    Err(Error::Unavailable { why })
}
