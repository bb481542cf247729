//! Counts the agents that a change to a skill would affect, without revealing their owners.

use skillpin_api::AgentUsage;

use crate::auth::Cx;
use crate::auth::agent::served;
use crate::error::Result;
use crate::model::SkillRef;
use crate::service::skills;
use crate::storage::{SKILL_ID, sql};

/// Requires permission to publish or delete the skill.
pub async fn usage(cx: &Cx, skill: &SkillRef) -> Result<AgentUsage> {
    cx.signed_in()?.require_to_withdraw(&skill.publisher)?;
    skills::must_exist(cx, skill, None).await?;
    let served = served();
    let select = sql!(
        "SELECT v.number AS version,
           sum(l.pinned_id IS NULL) AS \"following\", sum(l.pinned_id NOT NULL) AS pinned
         FROM skills s CROSS JOIN agent_skills l ON l.skill_id = s.id
         CROSS JOIN agents a ON a.id = l.agent_id CROSS JOIN versions v ON v.id = {served}
         WHERE s.id = {SKILL_ID} GROUP BY v.number ORDER BY v.number DESC"
    );
    Ok(AgentUsage { versions: cx.db().all(skill.bind(select)).await? })
}
