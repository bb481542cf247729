//! `export` and `import`.

use std::process::Command;

use serde_json::json;

use crate::harness::{DEMO_DIGEST, Run, Sandbox, described};

fn with_extras() -> Sandbox {
    let at = Sandbox::new();
    let more = "Drafts notes.\nlicense: MIT\nmodel: opus\ntriggers: [notes, \"a: b\"]";
    at.write("draft-notes/SKILL.md", described("draft-notes", more));
    at.write("draft-notes/LICENSE", "MIT").write("draft-notes/scripts/run", "#!/bin/sh\n");
    at
}

#[test]
fn archives_have_a_wrapper_that_other_tools_read_and_the_same_digest() {
    let at = Sandbox::new();
    at.demo();
    for (target, module, file) in
        [("claude-ai", "zipfile", "demo.zip"), ("magec", "tarfile", "demo.tar.gz")]
    {
        at.run(&format!("export demo --to {target}")).exits(0).prints(file);
        at.run(&format!("hash {file}")).prints(DEMO_DIGEST);
        let mut unpack = Command::new("python3");
        Run::of(unpack.args(["-m", module, "-e", file, target]).current_dir(at.path(""))).exits(0);
        at.run(&format!("hash {target}/demo")).prints(DEMO_DIGEST);
    }
}

#[test]
fn an_archive_drops_what_its_host_would_refuse_and_says_so() {
    let at = with_extras();
    at.run("export --to claude-ai").exits(0).prints("dropped frontmatter: model and triggers");
    at.run("check draft-notes.zip --host claude-ai").exits(0);
    at.run("export --to magec").exits(0).prints("dropped files: LICENSE\n");
    at.run("check draft-notes.tar.gz --host magec --strict").exits(0);
}

#[test]
fn what_dropping_cannot_mend_is_refused() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", described("a", "Writes <b>bold</b> notes."));
    at.run("export a --to claude-ai").exits(1).tells("claude.ai rejects");
    assert!(!at.path("a.zip").exists());
    at.run("export a --to claude-ai --force").exits(0);
}

#[test]
fn a_steering_file_is_a_heading_the_description_and_the_body() {
    let run = with_extras().run("export --to kiro -o -").exits(0);
    assert_eq!(run.stdout, "# Draft Notes\n\nDrafts notes.\n\nList the changes.\n");
    run.tells("LICENSE and scripts/run").tells("license, model and triggers");
}

#[test]
fn the_json_form_survives_a_round_trip() {
    let at = with_extras();
    let form = at.run("export --to multi-agent-spec -o -").exits(0).tells("frontmatter: license\n");
    let expected = json!({
        "name": "draft-notes", "description": "Drafts notes.", "instructions": "List the changes.",
        "model": "opus", "scripts": ["scripts/run"], "triggers": ["notes", "a: b"],
    });
    assert_eq!(form.json(), expected);
    at.write("form.json", format!("\u{feff}{}", form.stdout));
    at.run("import form.json -o back --files draft-notes").exits(0);
    assert_eq!(at.read("back/draft-notes/scripts/run"), "#!/bin/sh\n");
    at.run("check back --host multi-agent-spec").exits(0);
    assert_eq!(at.run("export back --to multi-agent-spec -o -").json(), expected);
    at.run("import form.json -o bare").exits(0).tells("not copied: scripts/run");
    at.run("import form.json").exits(2).tells("already exists");
}

#[test]
fn a_form_that_gives_no_skill_writes_nothing() {
    let at = Sandbox::new();
    for (form, told) in [
        (r#"{"name": "a""#, "line 1"),
        (r#"{"description": "B."}"#, "`name`"),
        (r#"{"name": "a"}"#, "--description"),
        (r#"{"name": "a", "description": "B.", "tools": "Read"}"#, "expected a sequence"),
        (r#"{"name": "a", "description": "B.", "assets": ["../secret"]}"#, "../secret"),
    ] {
        at.write("form.json", form).run("import form.json").exits(1).tells(told);
        assert!(!at.path("a").exists());
    }
}
