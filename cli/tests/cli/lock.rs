//! Lock entries that the real `skills` CLI, which `tests/api` runs, cannot create without a
//! network.

use std::process::Command;

use serde_json::json;

use crate::harness::{Run, Sandbox};

#[test]
fn a_git_trees_id_is_verified() {
    let at = Sandbox::new();
    let skill = "../home/.agents/skills/draft-notes";
    at.skill(skill);
    for file in ["a.md", "a/b", "a0", "é/c"] {
        at.write(&format!("{skill}/{file}"), file);
    }
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.args(words.split(' ')).current_dir(at.path(skill)).env("GIT_DIR", at.path("git"));
        Run::of(git.env("GIT_WORK_TREE", ".")).exits(0).stdout
    };
    let tree = ["init", "add -A", "write-tree"].map(git)[2].trim().to_owned();
    let entry = json!({ "source": "a/b", "sourceType": "github", "skillFolderHash": tree });
    let lock = json!({ "version": 3, "skills": { "Draft Notes": entry } });
    at.write("../home/.agents/.skill-lock.json", lock.to_string());
    at.run("verify --global").exits(0).prints("ok ~/.agents/skills/draft-notes");
    at.write(&format!("{skill}/a/b"), "edited").run("verify --global").exits(1);
}

#[test]
fn a_lock_runs_no_program_and_prints_no_control() {
    let at = Sandbox::new();
    let entry = |url| json!({ "source": url, "sourceType": "git", "computedHash": "0" });
    let skills = json!({
        "a\x1b[2J": entry("ext::touch ../ran"),
        "b": entry("--upload-pack=touch ../ran"),
    });
    at.write("skills-lock.json", json!({ "version": 1, "skills": skills }).to_string());
    let run = Run::of(at.command("status --check").env("TMPDIR", at.path(""))).exits(2);
    assert!(!(run.stdout.clone() + &run.stderr).contains('\x1b'));
    run.prints("missing").tells("transport 'ext' not allowed").tells("cannot check b");
    assert_eq!(at.path("").read_dir().unwrap().count(), 1);
}
