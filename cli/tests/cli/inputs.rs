//! Skills as people really save, zip and mistype them, and as they sit in working folders.

use serde_json::Value;

use crate::harness::Sandbox;

#[test]
fn every_saved_input_has_its_expected_outcome() {
    try_cases("tests/cases/inputs.py", 31);
}

#[test]
fn every_working_folder_has_its_expected_outcome() {
    try_cases("tests/cases/working.py", 39);
}

fn try_cases(script: &str, at_least: usize) {
    let at = Sandbox::new();
    at.python(script, "cases");
    let cases: Vec<Value> = serde_json::from_str(&at.read("cases/expected.json")).unwrap();
    assert!(cases.len() >= at_least);
    let mut wrong = Vec::new();
    for case in &cases {
        let run = at.run(&format!("check --format json cases/{}", case["input"].as_str().unwrap()));
        let skills = run.skills();
        for (key, expected) in case.as_object().unwrap() {
            if !holds(key, expected, &skills) {
                wrong.push(format!("{}: {key} is not {expected}\n{}", case["case"], run.stdout));
            }
        }
        let valid = skills.iter().all(|skill| skill["valid"] == true);
        run.exits(if valid { 0 } else { 1 });
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn holds(key: &str, expected: &Value, skills: &[Value]) -> bool {
    let mut findings = skills.iter().flat_map(|skill| skill["findings"].as_array().unwrap());
    let lower = |text: &Value| text.as_str().unwrap().to_lowercase();
    match key {
        "case" | "input" => true,
        "skills" => *expected == skills.len(),
        "valid" | "digest" | "name" | "description" | "instructions_only" => {
            skills.iter().all(|it| it[key] == *expected)
        }
        "names" => findings
            .any(|it| (lower(&it["message"]) + &lower(&it["help"])).contains(&lower(expected))),
        "line" => findings.any(|it| it["severity"] == "error" && it["line"] == *expected),
        "quiet" => *expected == findings.all(|it| it["severity"] == "note"),
        "left_out" => skills[0]["left_out"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| lower(it).contains(&lower(expected))),
        _ => panic!("unknown expectation {key}"),
    }
}
