//! How skills are found on disk.

use serde_json::json;

use crate::harness::{DEMO_DIGEST, Sandbox, described, skill_md};

#[test]
fn finds_every_skill_and_stays_out_of_litter() {
    let at = Sandbox::new();
    at.skill(".claude/skills/a").skill("skills/b").skill("skills/b/templates/inner");
    at.skill("node_modules/c").skill("skills/b/node_modules/d").write("README.md", "x");
    let run = at.run("check --format json").exits(0);
    assert_eq!(
        run.each("path"),
        json!([".claude/skills/a", "skills/b", "skills/b/templates/inner"])
    );
    assert_eq!(run.each("within"), json!([null, null, "skills/b"]));
    assert_eq!(run.each("left_out"), json!([[], ["node_modules"], []]));
}

#[test]
fn every_way_to_name_a_folder_gives_the_same_skill() {
    let at = Sandbox::new();
    at.demo();
    for (folder, path) in [
        ("", "demo/"),
        ("", "./demo/."),
        ("", "demo/SKILL.md"),
        ("demo", ""),
        ("demo", "SKILL.md"),
        ("demo/references", ".."),
        ("demo/references", "../SKILL.md"),
    ] {
        at.run_in(folder, &format!("check {path}")).exits(0).prints(DEMO_DIGEST);
    }
}

#[test]
fn a_skill_md_in_a_folder_of_another_name_stands_alone() {
    let at = Sandbox::new();
    at.write("Downloads/SKILL.md", skill_md("a")).write("Downloads/tax.pdf", "x");
    let run = at.run("check Downloads/SKILL.md --format json").exits(0);
    assert_eq!(run.skills()[0]["files"].as_array().unwrap().len(), 1);
    at.run("check Downloads").exits(0).prints("warning[folder-mismatch]");
}

#[test]
#[cfg(unix)]
fn follows_a_link_out_of_the_input_only_to_a_skills_own_folder() {
    let at = Sandbox::new();
    at.demo().skill("elsewhere/deep/other");
    at.link("repo/demo", "../demo").link("repo/tree", "../elsewhere");
    at.link("repo/loop", ".").link("repo/broken", "nowhere");
    assert_eq!(at.run("hash repo").exits(0).stdout.trim(), DEMO_DIGEST);
    assert_eq!(at.run("hash repo/demo").exits(0).stdout.trim(), DEMO_DIGEST);

    at.link("demo/references/more", "../../elsewhere");
    at.run("hash demo").exits(1).tells("references/more");
}

#[test]
#[cfg(target_os = "linux")]
fn refuses_a_pipe_and_a_name_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let at = Sandbox::new();
    at.skill("a");
    std::fs::write(at.path("a").join(std::ffi::OsStr::from_bytes(b"caf\xe9.md")), "").unwrap();
    std::process::Command::new("mkfifo").arg(at.path("a/pipe")).status().unwrap();
    at.run("check a").exits(1).prints("`pipe`").prints("UTF-8");
}

#[test]
fn refuses_what_is_past_a_limit_without_reading_it() {
    let at = Sandbox::new();
    at.skill("a");
    for path in ["a/huge.bin", "huge.zip"] {
        std::fs::File::create(at.path(path)).unwrap().set_len(1 << 36).unwrap();
    }
    at.run("check a").exits(1).prints("size-limit").prints("huge.bin");
    at.run("check huge.zip").exits(1).prints("size-limit");
}

#[test]
#[cfg(unix)]
fn a_linked_skills_folder_is_searched_unless_it_leaves_a_repository() {
    let at = Sandbox::new();
    at.skill("dotfiles/mine/a").link("home/.claude/skills", "../../dotfiles/mine");
    assert_eq!(at.run("hash home --format json").each("path"), json!(["home/.claude/skills/a"]));
    assert_eq!(at.run("hash home dotfiles --format json").skills().len(), 1);
    at.write("home/.git/HEAD", "").run("hash home").exits(1).tells("no-skill");
}

#[test]
fn a_skill_within_another_counts_only_if_it_is_named_or_asked_for() {
    let at = Sandbox::new();
    let broken = described("inner", "Use when: asked");
    at.skill("outer").write("outer/inner/SKILL.md", &broken);
    at.run("check outer --fix")
        .exits(0)
        .prints("failed outer/inner")
        .prints("within outer")
        .prints("--nested");
    assert_eq!(at.read("outer/inner/SKILL.md"), broken);
    at.run("check outer --nested").exits(1);
    at.run("check outer/inner").exits(1);
    assert_eq!(at.run("hash outer --format json").each("path"), json!(["outer"]));

    let fixed = at.run("check outer --nested --fix --format json").exits(0);
    assert_eq!(fixed.each("digest"), at.run("hash outer --nested --format json").each("digest"));
    at.write("skillpin.toml", "exclude = [\"inner\"]");
    assert_eq!(at.run("check --format json").each("path"), json!(["outer"]));
}
