use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};
use crate::{HostId, PluginPart};

rule! {
    /// A file would be a part of a Claude Code plugin, so marketplaces leave the skill out.
    ///
    /// Claude Code installs a package from a marketplace as a whole plugin. It would start the
    /// hooks and servers that it finds there, and add the commands and subagents. A registry's
    /// marketplaces deliver one skill and nothing else, so they omit a skill that has any of:
    ///
    /// - `hooks/hooks.json`, `.mcp.json`, `.lsp.json`, `monitors/monitors.json` or `settings.json`;
    /// - a folder `.claude-plugin`, `skills` or `bin`;
    /// - Markdown in `commands`, `agents` or `output-styles`, `.js` in `workflows`, or `.json` in
    ///   `themes`;
    /// - a lock file of npm or Bun.
    ///
    /// Only the top of the skill counts. `skillpin add`, MCP and the `skills` CLI still deliver it.
    ///
    /// ```files bad
    /// agents/grader.md
    /// ```
    ///
    /// ```files good
    /// agents/openai.yaml: interface:<LF>  display_name: Draft notes
    /// references/agents/grader.md
    /// ```
    "plugin-part", Note, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if !subject.is_for(HostId::ClaudeCode) {
        return;
    }
    let mut reported = Vec::new();
    for file in subject.skill.resources() {
        let Some(part) = PluginPart::of(file.path).filter(|it| !reported.contains(it)) else {
            continue;
        };
        reported.push(part);
        let message = format!(
            "marketplaces leave this skill out for {}: Claude Code would {}",
            quoted(file.path),
            part.effect
        );
        let help = "to be listed there, move it into a folder such as `references` or `scripts`";
        findings.add(At::File(file.path), message, help);
    }
}
