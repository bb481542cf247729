//! The rules for a standard operating procedure.

use crate::harness::{assert_each, assert_tells, found, skill, skill_with, with_body, with_fields};

#[test]
fn the_name_is_a_verb_and_a_noun() {
    let reported = ["refunds", "refund", "invoice_", "template-helper", "customer-onboarding"];
    let passed = [
        "approve-refund",
        "reconcile-bank-accounts",
        "summarise-call",
        "reopen-ticket",
        "waive-fee",
    ];
    let named = |name: &str| skill(with_fields(&format!("name: {name}")));
    assert_tells("procedure-name", named, &reported, &passed);
}

#[test]
fn the_description_says_what_and_when_in_the_third_person() {
    let reported = [
        "Drafts release notes from merged changes.",
        "Use when a release is near.",
        "Draft release notes. Use when a release is near.",
        "Drafts your release notes. Use when a release is near.",
    ];
    let passed = [
        "Drafts release notes when a release is near.",
        "Drafts release notes. Use it before a release.",
        "Drafts release notes. Use when the user says \"write my notes\".",
        "Drafts release notes. Use when the user says 'write my notes'.",
        "起草 Git 发布说明。",
        "Measures disk I/O. Use when a server is slow.",
    ];
    let described = |text: &str| skill(with_fields(&format!("description: {text}")));
    assert_tells("procedure-description", described, &reported, &passed);
}

#[test]
fn each_section_is_there_under_some_usual_title() {
    let whole = "# Check the notes\n## 1. When to Use\nA.\n## Prerequisites\nB.\n## Procedure\n\
        ### Step 1: List\nC.\n## Quality checks\nD.\n## When to escalate\nE.\n## Output\nF.\n";
    let cases = [
        ("Z.", ""),
        ("## Quality checks\nD.\n", "\"Checks\" is missing"),
        ("B.\n", "\"Inputs\" is empty"),
        ("### Step 1: List\n", "\"Steps\" has no numbered steps"),
    ];
    assert_each(cases, |cut| {
        let findings = found(&skill(with_body(&whole.replace(cut, ""))), "procedure-sections");
        findings.iter().map(|it| it.message.replace("the procedure's section ", "")).collect()
    });
    let in_code = skill(with_body(&format!("```\n{whole}```\n")));
    assert_eq!(found(&in_code, "procedure-sections").len(), 6);
}

#[test]
fn scenarios_are_counted_in_the_body_and_in_files() {
    let reported = ["Text.", "## Evaluation\n- A\n  - a\n  - b\n- B\n## Notes\n- C"];
    let passed = [
        "## Evaluation scenarios\n1. A\n2. B\n3. C",
        "## Scenarios\n### A\n- a\n### B\n### C",
        "## Test cases\n| Request | Result |\n|---|---|\n| A | a |\n| B | b |\n| C | c |",
    ];
    assert_tells("procedure-scenarios", |body| skill(with_body(body)), &reported, &passed);
    let with_evals = |count: &str| {
        let json = vec![r#"{"prompt": "A"}"#; count.parse().unwrap()].join(",");
        skill_with(with_body("Text."), &[("evals/evals.json", &format!("[{json}]"))])
    };
    assert_tells("procedure-scenarios", with_evals, &["2"], &["3"]);
}
