//! An agent's skills as a table.

use skillpin_api::{Agent, AgentSkill, LinkState};

use crate::system::terminal::{STRONG, count, one_line, table, visible};

pub fn skills(agent: &Agent) -> String {
    let id = agent.id();
    let (name, skills) = (visible(&id), count(agent.skills.len(), "skill"));
    let end =
        agent.expires_at.as_deref().map(|end| format!(" Its token's end is {}.", visible(end)));
    let end = end.unwrap_or_default();
    format!("{STRONG}{name}{STRONG:#} has {skills}.{end}\n{}", table(agent.skills.iter().map(row)))
}

fn row(skill: &AgentSkill) -> [String; 3] {
    let mode = match (skill.pin, skill.latest) {
        (Some(pin), _) => format!("pinned to version {}", pin.version),
        (None, Some(latest)) if !skill.ended => format!("follows, now version {}", latest.version),
        (None, _) => "follows".into(),
    };
    let remarks = [
        (skill.state != LinkState::Ready).then(|| skill.state.phrase().into()),
        skill
            .latest
            .filter(|_| skill.ended)
            .map(|_| "`agent add` takes the new skill of this name".into()),
        skill.behind().map(|latest| format!("behind version {}", latest.version)),
        skill.yanked.as_deref().map(|reason| format!("yanked: {}", one_line(reason))),
        skill.prompt_only.then(|| "only a prompt".into()),
    ];
    let remarks: Vec<String> = remarks.into_iter().flatten().collect();
    [format!("  @{}/{}", skill.publisher, skill.name), mode, remarks.join("; ")]
}
