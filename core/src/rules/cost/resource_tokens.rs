use crate::base::limits::RESOURCE_TOKENS;
use crate::base::message::quoted;
use crate::base::tokens;
use crate::document::source::Source;
use crate::is_skill_md;
use crate::rules::targets::is_read_by_agents;
use crate::rules::{At, Check, Findings};

rule! {
    /// One reference costs more than 10,000 tokens.
    ///
    /// An agent reads a whole reference file, even if the task needs only part of it. The rule
    /// counts Markdown files and everything in `references/`. Scripts and assets are run or copied,
    /// not read, so they are not counted.
    ///
    /// ```files bad
    /// references/api.md (60000 bytes)
    /// ```
    ///
    /// ```files good
    /// references/api-issues.md (30000 bytes)
    /// references/api-releases.md (30000 bytes)
    /// ```
    "resource-tokens", Note, Check::Text(check)
}

fn check(source: &Source<'_>, findings: &mut Findings) {
    let path = source.path;
    if (path.starts_with("references/") || is_read_by_agents(path))
        && !is_skill_md(path)
        && let Some(cost) = tokens::over_limit(&source.text, RESOURCE_TOKENS)
    {
        findings.add(
            At::File(path),
            format!("{} costs about {cost} tokens whenever it is read", quoted(path)),
            "split it by topic, and say in `SKILL.md` when to read each part",
        );
    }
}
