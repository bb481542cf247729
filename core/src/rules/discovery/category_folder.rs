use crate::HostId;
use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// The skill is in a folder of `.claude/skills` that Claude Code does not search.
    ///
    /// Claude Code reads `.claude/skills/NAME/SKILL.md`, and looks no deeper. Most other agents do,
    /// so the skill seems to work. A repository may group its own `skills` folder as it likes, since
    /// each skill is installed by itself. A link named `.claude/skills/NAME` also makes it found.
    ///
    /// ```files bad
    /// ../.claude/skills/writing/draft-notes/SKILL.md
    /// ```
    ///
    /// ```files good
    /// ../.claude/skills/draft-notes/SKILL.md
    /// ```
    "category-folder", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if let Some(category) = &subject.skill.outline.category
        && subject.skill.within().is_none()
        && subject.is_for(HostId::ClaudeCode)
    {
        let folder = quoted(&format!(".claude/skills/{category}"));
        findings.add(
            At::File(subject.document.source.path),
            format!("Claude Code does not search {folder}, so it never finds this skill"),
            "move the skill's folder directly into `.claude/skills`, or link to it from there",
        );
    }
}
