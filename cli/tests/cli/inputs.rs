//! Skills as people really save, zip and mistype them: the cases of `tests/cases/inputs.py`.

use serde_json::Value;

use crate::harness::Sandbox;

#[test]
#[cfg(unix)]
fn every_case_has_its_expected_outcome() {
    let at = Sandbox::new();
    at.python("tests/cases/inputs.py", "cases");
    let cases: Vec<Value> = serde_json::from_str(&at.read("cases/expected.json")).unwrap();
    assert!(cases.len() >= 31);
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
        "valid" | "digest" | "name" | "description" => skills.iter().all(|it| it[key] == *expected),
        "names" => findings
            .any(|it| (lower(&it["message"]) + &lower(&it["help"])).contains(&lower(expected))),
        "line" => findings.any(|it| it["severity"] == "error" && it["line"] == *expected),
        "quiet" => findings.all(|it| it["severity"] == "note"),
        _ => panic!("unknown expectation {key}"),
    }
}
