use crate::HostId::{ClaudeCode, Codex, Copilot, Cursor, Opencode, Pi};
use crate::hosts::OpenaiYaml;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// The skill is hidden from the model in one agent, and offered to it in another.
    ///
    /// A skill that only a person should start needs two settings. Claude Code, Copilot, Cursor and
    /// pi read `disable-model-invocation`. Codex ignores that, and reads `agents/openai.yaml`.
    /// OpenCode reads neither, which is reported only if it is one of the chosen hosts.
    ///
    /// ```yaml bad
    /// disable-model-invocation: true
    /// ```
    ///
    /// ```yaml good
    /// disable-model-invocation: true
    /// ```
    ///
    /// ```files good
    /// agents/openai.yaml: policy:<LF>  allow_implicit_invocation: false
    /// ```
    "partly-hidden", Note, Check::Skill(check)
}

const KEY: &str = "disable-model-invocation";

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let hiding = document.field(KEY).filter(|field| field.node().is_some_and(|it| it.is_true()));
    let settings = OpenaiYaml::of(subject.skill);
    let policy = settings.as_ref().and_then(|it| Some((&it.source, it.hides.clone()?)));
    let at = || match (hiding, &policy) {
        (Some(field), _) => Some(document.at(field.key_span.clone())),
        (None, Some((source, span))) => Some(At::Span(source, span.clone())),
        (None, None) => None,
    };
    let mut report = |hosts: &str, help: &str| {
        let Some(at) = at() else { return };
        let setting = if hiding.is_some() { KEY } else { "allow_implicit_invocation" };
        let message =
            format!("`{setting}` has no effect in {hosts}, so the model may still start the skill");
        findings.add(at, message, help);
    };
    if policy.is_none() && subject.is_for(Codex) {
        report("Codex", "add `policy: {allow_implicit_invocation: false}` to `agents/openai.yaml`");
    }
    if policy.is_some()
        && hiding.is_none()
        && let Some(hosts) = subject.among(&[ClaudeCode, Copilot, Cursor, Pi])
    {
        report(
            &hosts,
            "to match `agents/openai.yaml`, add `disable-model-invocation: true` to `SKILL.md`",
        );
    }
    if subject.hosts.contains(&Opencode) {
        report(
            "OpenCode",
            "set the skill to `ask` or `deny` under `permission.skill` in `opencode.json`",
        );
    }
}
