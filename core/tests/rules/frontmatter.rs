//! Each fault in the frontmatter is reported once, at its place, by its cause.

use crate::harness::{assert_each, found, outline, skill, with_fields};

#[test]
fn yaml_faults_have_one_finding_at_their_place() {
    let cases = [
        ("description: Drafts notes. Use when: near", "error unquoted-colon 3:36"),
        ("description: 写作: 发布", "error unquoted-colon 3:16"),
        ("description: Notes\n  for: you", "error unquoted-colon 4:6"),
        ("metadata:\n  note: a: b", "error unquoted-colon 5:10"),
        ("description: Drafts\nnotes.", "error invalid-yaml 4:1"),
        ("description:Drafts", "error invalid-yaml 3:12"),
        ("license: \"MIT", "error invalid-yaml 4:10"),
        ("license: MIT\nlicense: MIT", "error duplicate-key 5:1"),
        ("metadata:\n  a: b\n  a: c", "error duplicate-key 6:3"),
        ("description: \"a --- b\"", "warning dashes-in-frontmatter 3:17"),
        ("license: a\u{7}b", "error invalid-yaml 4:11"),
        ("description: See https://example.com/a#b at 10:30 for C#", ""),
        ("description: >\n  Use when: asked. See #4.", ""),
        ("description: &a Notes\nlicense: *a", ""),
    ];
    for ending in ["\n", "\r\n"] {
        let saved = |yaml: &str| with_fields(yaml).replace('\n', ending);
        assert_each(cases, |yaml| outline(&skill(saved(yaml))).join(", "));
    }
}

#[test]
fn the_message_names_the_cause() {
    for (yaml, cause) in [
        ("metadata:\n\ta: b", "indented with a tab"),
        (r#"description: "C:\Users""#, "backslash"),
        ("description: \"Notes", "never closed"),
        ("description: \"Go\" now", "follows the closing quote"),
        ("description: [a] b", "bracket"),
        ("description: @team", "reserves"),
        ("description: > Notes", "text follows `|` or `>`"),
        ("description：Notes", "full-width"),
        ("description: Notes.\n  disable-model-invocation: true", "this field is indented"),
    ] {
        let findings = found(&skill(with_fields(yaml)), "invalid-yaml");
        assert!(findings.len() == 1 && findings[0].message.contains(cause), "{yaml}: {findings:?}");
    }
}

#[test]
fn one_fault_does_not_hide_the_next() {
    let yaml = "name: Notes\ndescription: For: mail\nlicense: \"MIT\" or\ncolour: red";
    let expected = [
        "error invalid-name 2:7",
        "error unquoted-colon 3:17",
        "error invalid-yaml 4:16",
        "warning unknown-field 5:1",
    ];
    assert_eq!(outline(&skill(with_fields(yaml))), expected);
}

#[test]
fn a_fault_in_the_fences_brings_no_false_ones() {
    let cases = [
        ("", "error missing-frontmatter 1:1"),
        ("# Notes\n", "error missing-frontmatter 1:1"),
        ("\u{feff}---\n%---\nText.", "warning bom 1:1"),
        ("\n---\n%---\nText.", "error bad-fence 2:1"),
        ("---\n%--- \nText.", "warning bad-fence 4:4"),
        ("---\n%\n# Notes\nNote: do this: now.\n\n---\nMore.", "error bad-fence 1:1"),
        ("---\n%---", "warning empty-body 4:1"),
        ("---\n---\nText.", "error missing-field 1:1, error missing-field 1:1"),
    ];
    let filled = |frame: &str| frame.replace('%', "name: draft-notes\ndescription: Notes.\n");
    assert_each(cases, |frame| outline(&skill(filled(frame))).join(", "));
}

#[test]
fn utf16_is_named_and_nothing_else_is_guessed() {
    let text = format!("\u{feff}{}", with_fields(""));
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(outline(&skill(bytes)), ["error not-utf8 1:1"]);
}
