//! `new`.

use serde_json::json;

use crate::harness::{Run, Sandbox};

#[test]
fn a_new_skill_needs_only_its_own_text_and_loads_in_every_host() {
    let at = Sandbox::new();
    at.run("new skills/draft-notes").exits(0).prints("skills/draft-notes/SKILL.md");
    at.run("new skills/rotate-keys --procedure").exits(0);
    at.run("check").exits(0).prints("warning[untouched-template]").prints("(4 warnings)");
    let run = at.run("check --format json --rule untouched-template=off").exits(0);
    assert_eq!(run.each("findings"), json!([[], []]));
    for skill in run.skills() {
        let mut hosts = skill["hosts"].as_object().unwrap().values();
        assert!(hosts.all(|host| host["verdict"] == "loads"), "{skill}");
    }
    let procedure =
        at.run("check skills/rotate-keys --host maia --format json --rule untouched-template=off");
    assert_eq!(procedure.each("findings"), json!([[]]));
}

#[test]
fn awkward_text_survives() {
    let at = Sandbox::new();
    let description = "Fixes #12. Use when: \"asked\"";
    Run::of(at.command("new 2048 --description").arg(description)).exits(0);
    let run = at.run("check --format json").exits(0);
    assert_eq!(
        (run.each("name"), run.each("description")),
        (json!(["2048"]), json!([description]))
    );
}

#[test]
fn refuses_a_bad_name_and_a_folder_in_use() {
    let at = Sandbox::new();
    at.run("new Draft_Notes").exits(2).tells("try `draft-notes`");
    at.write("a/SKILL.md", "mine").run("new a").exits(2).tells("already exists");
    assert_eq!(at.read("a/SKILL.md"), "mine");
}

#[test]
fn gives_its_result_as_json() {
    let made = Sandbox::new().run("new skills/notes --format json").exits(0).json();
    assert_eq!(made, serde_json::json!({ "name": "notes", "path": "skills/notes" }));
}
