//! Turning rules on and off, and the bound on findings.

use skillpin_core::limits::FINDINGS_PER_RULE;
use skillpin_core::{HostId, Level, Options, Rule, Severity};

use crate::harness::{found, setting, skill, with_body, with_fields};

fn parse(json: &str) -> Result<Options, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

fn rules_found(options: &Options) -> Vec<String> {
    let report = skill(with_fields("author: me\nlicense: 2.0")).check(options);
    let mut rules: Vec<_> = report.findings.into_iter().map(|finding| finding.rule).collect();
    rules.dedup();
    rules
}

#[test]
fn a_rule_wins_over_its_set() {
    assert_eq!(rules_found(&Options::default()), ["unknown-field", "number-as-text"]);
    let options = parse(r#"{"rules": {"fields": false, "number-as-text": "on"}}"#).unwrap();
    assert_eq!(rules_found(&options), ["number-as-text"]);
}

#[test]
fn a_level_decides_whether_the_skill_is_valid() {
    let report = skill(with_fields("author: me")).check(&setting("unknown-field", Level::Error));
    assert_eq!((report.valid, report.findings[0].severity), (false, Severity::Error));
}

#[test]
fn maia_turns_the_procedure_rules_on_unless_they_are_off() {
    let mut options = Options::default();
    options.hosts = vec![HostId::Maia];
    assert!(rules_found(&options).contains(&"procedure-sections".into()));
    options.rules.set("procedure", Level::Off).unwrap();
    assert_eq!(rules_found(&options), rules_found(&Options::default()));
}

#[test]
fn a_setting_that_cannot_be_followed_is_refused() {
    for (rules, cause) in [
        (r#"{"unknown-feild": "off"}"#, "did you mean `unknown-field`?"),
        (r#"{"bom": "maybe"}"#, "write off, on, note, warning or error"),
        (r#"{"unsafe-path": "off"}"#, "is always an error"),
    ] {
        let error = parse(&format!(r#"{{"rules": {rules}}}"#)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Rule::find("colon").unwrap_err().to_string().contains("`unquoted-colon`"));
}

#[test]
fn findings_past_the_bound_are_counted() {
    let body: String = (0..FINDINGS_PER_RULE + 7).map(|n| format!("[a](gone-{n}.md)\n")).collect();
    let findings = found(&skill(with_body(&body)), "broken-link");
    assert_eq!(findings.len(), FINDINGS_PER_RULE);
    assert!(findings.last().unwrap().message.ends_with("(and 7 more like it)"));
}

#[test]
fn an_allowed_key_is_neither_unknown_nor_misspelt() {
    let skill = skill(with_fields("timeout: 30\nallowed_tools: Read\ncolour: red"));
    let options = parse(r#"{"allowed_keys": ["timeout", "allowed_tools"]}"#).unwrap();
    let findings = skill.check(&options).findings;
    assert!(findings.len() == 1 && findings[0].message.contains("colour"), "{findings:?}");
    assert!(skill.fix(&options).is_none());
}

#[test]
fn a_warning_about_other_hosts_is_a_note() {
    let bom = format!("\u{feff}{}", with_fields(""));
    for (text, affected, spared) in [
        (bom, "codex", "copilot"),
        (with_fields("argument-hint: [a]"), "copilot", "codex"),
        (with_fields("metadata:\n  - a"), "codex", "copilot"),
        (with_fields("colour: red"), "claude-ai", "codex"),
        (with_fields("name: other"), "kiro", "codex"),
    ] {
        let severity =
            |json: String| skill(&text).check(&parse(&json).unwrap()).findings[0].severity;
        let both = format!(r#"{{"hosts": ["{spared}", "{affected}"]}}"#);
        assert_eq!(severity(both), Severity::Warning, "{text}");
        assert_eq!(severity(format!(r#"{{"hosts": ["{spared}"]}}"#)), Severity::Note, "{text}");
        let rules = r#"{"fields": "warning", "frontmatter": "warning"}"#;
        let insisting = format!(r#"{{"hosts": ["{spared}"], "rules": {rules}}}"#);
        assert_eq!(severity(insisting), Severity::Warning, "{text}");
    }
}

#[test]
fn what_claude_code_does_to_a_body_is_reported_to_whom_it_matters() {
    let skill = skill(with_body("It is $1 each. Keep drafts in ${CLAUDE_PROJECT_DIR}.\n"));
    for (host, rule) in [("claude-code", "rewritten-text"), ("codex", "host-variable")] {
        let findings =
            skill.check(&parse(&format!(r#"{{"hosts": ["{host}"]}}"#)).unwrap()).findings;
        assert_eq!(findings.iter().map(|it| &it.rule).collect::<Vec<_>>(), [rule]);
    }
}
