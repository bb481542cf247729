//! The rules about single fields.

use crate::harness::{assert_each, assert_tells, found, outline, skill, with_fields};

fn assert_fields(rule: &str, reported: &[&str], passed: &[&str]) {
    assert_tells(rule, |yaml| skill(with_fields(yaml)), reported, passed);
}

#[test]
fn a_comment_cuts_only_a_description_without_quotes() {
    let reported = ["description: For #41", "description: For\n  #41 # why", "description: #tag"];
    let passed = ["description: For C#", "description: \"For #41\"", "description: >\n  For #41"];
    assert_fields("cut-by-comment", &reported, &passed);
    let lost = &found(&skill(with_fields("description: For #41 only")), "cut-by-comment")[0];
    assert!(lost.message.contains("`#41 only`"), "{lost:?}");
}

#[test]
fn a_misspelt_key_is_told_from_a_key_of_its_own() {
    let reported = [
        "descripton: Notes.",
        "licence: MIT",
        "License: MIT",
        "allowedTools: Read",
        "allowed-tool: Read",
        "user-invokable: true",
        "when-to-use: Always",
        "compatability: Git",
        "meta_data: {}",
    ];
    let passed = [
        "description_zh: 写",
        "mode: fast",
        "path: a",
        "trigger: a",
        "version: 1",
        "license: MIT\nlicence: MIT",
    ];
    assert_fields("misspelt-key", &reported, &passed);
}

#[test]
fn a_number_is_reported_where_reading_it_does_harm() {
    let reported =
        ["name: 2048", "description: true", "license: 2024-01-15", "metadata:\n  zip: 01234"];
    let passed = ["name: \"2048\"", "metadata:\n  v: 1.2.0", "metadata:\n  size: 12", "x: 1.10"];
    assert_fields("number-as-text", &reported, &passed);
}

#[test]
fn lengths_count_code_points() {
    let field = |length| format!("description: {}", "😀".repeat(length));
    assert_fields("too-long", &[&field(1025)], &[&field(1024)]);
}

#[test]
fn only_the_required_fields_make_errors() {
    let cases = [
        ("description: [a, b]", "error field-type 3:14"),
        ("description: \" \"", "error missing-field 3:14"),
        ("license: [MIT]", "warning field-type 4:10"),
        ("metadata: text", "warning field-type 4:11"),
        ("metadata:\n  tags: [a]", "note field-type 5:3"),
        ("allowed-tools: [Read]", "note field-type 4:16"),
        ("version: 1.0", "note unknown-field 4:1"),
        ("requires:\n  bins: [git]", "note unknown-field 4:1"),
        ("required_credential_files: [a.json]", "note unknown-field 4:1"),
        ("timeout: 30", "warning unknown-field 4:1"),
        ("permissions: [network]", "warning unknown-field 4:1"),
        ("argument-hint: \"[a]\"\nmodel: opus\ncontext: fork", ""),
        ("name: Release Notes", "error invalid-name 3:7"),
        ("argument-hint: [a]", "warning host-field-type 4:16"),
    ];
    assert_each(cases, |yaml| outline(&skill(with_fields(yaml))).join(", "));
}

#[test]
fn an_invalid_name_is_explained() {
    let cases = [
        ("café", "holds `é` (U+00E9), which is not ASCII"),
        ("a--b", "has two hyphens in a row"),
        ("a-", "starts or ends with a hyphen"),
        ("a_b", "holds `_`"),
        ("Notes", "holds a capital letter"),
    ];
    assert_each(cases, |name| {
        let message =
            &found(&skill(with_fields(&format!("name: {name}"))), "invalid-name")[0].message;
        message.replace(&format!("the name `{name}` "), "")
    });
}
