use crate::HostId;
use crate::hosts::OpenaiYaml;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// Codex ignores `agents/openai.yaml`, or a setting in it.
    ///
    /// The skill still loads, so nothing shows the mistake. After a YAML error or a value of the wrong
    /// type, Codex drops the whole file, and a skill that was meant to be hidden is offered to the
    /// model. It drops just the one setting if that is misplaced, too long, a colour other than
    /// `"#RRGGBB"`, or an icon outside `assets/`.
    ///
    /// ```files bad
    /// agents/openai.yaml: interface:<LF>  brand_color: blue
    /// ```
    ///
    /// ```files good
    /// agents/openai.yaml: interface:<LF>  brand_color: "#3b82f6"
    /// ```
    "openai-yaml", Warning, Check::Skill(check)
}

const MISNAMED: &str = "agents/openai.yml";

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if !subject.is_for(HostId::Codex) {
        return;
    }
    let Some(settings) = OpenaiYaml::of(subject.skill) else {
        if subject.skill.outline.file(MISNAMED).is_some() {
            let message = format!("Codex does not read `{MISNAMED}`");
            findings.add(At::File(MISNAMED), message, "rename it to `agents/openai.yaml`");
        }
        return;
    };
    for fault in &settings.faults {
        let (what, help) = if fault.loses_all {
            ("all of", "correct it; until then, none of the file's settings applies")
        } else {
            ("a setting in", "correct the setting, or remove it")
        };
        let message = format!("Codex ignores {what} `agents/openai.yaml`: {}", fault.cause);
        findings.add(At::Span(&settings.source, fault.span.clone()), message, help);
    }
}
