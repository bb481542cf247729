//! `pack`, and where its files go.

use std::fs;

use skillpin_core::Digest;

use crate::harness::{DEMO_DIGEST, Sandbox, described};

fn digest_of(at: &Sandbox, file: &str) -> String {
    Digest::of(&fs::read(at.path(file)).unwrap()).to_string()
}

#[test]
fn the_files_sha256_is_the_digest() {
    let at = Sandbox::new();
    at.demo().run("pack demo").exits(0).prints(DEMO_DIGEST);
    assert_eq!(digest_of(&at, "demo.zip"), DEMO_DIGEST);
    let again = at.command("pack demo.zip -o -").output().unwrap().stdout;
    assert_eq!(Digest::of(&again).to_string(), DEMO_DIGEST);
}

#[test]
fn never_changes_its_input() {
    let at = Sandbox::new();
    at.demo().run_in("demo", "pack").exits(0);
    assert_eq!(digest_of(&at, "demo.zip"), DEMO_DIGEST);
    at.run("pack demo -o demo/dist/out.zip").exits(2).tells("would change the input");
    at.run("pack demo.zip").exits(2).tells("would change the input");
    at.run("hash demo").prints(DEMO_DIGEST);
}

#[test]
fn an_invalid_skill_leaves_the_old_file_alone() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", described("a", "Use when: asked")).write("a.zip", "old");
    at.run("pack a").exits(1).tells("unquoted-colon");
    assert_eq!(at.read("a.zip"), "old");
    at.run("pack a --allow-invalid").exits(0).prints(&digest_of(&at, "a.zip"));
}

#[test]
fn several_skills_go_into_a_folder() {
    let at = Sandbox::new();
    at.demo().skill("other").run("pack -o both.zip").exits(2).tells("must be a folder");
    at.run("pack demo -o dist").exits(0).prints("dist/demo.zip");
    at.run("pack -o dist").exits(0).prints("dist/other.zip");
    assert_eq!(digest_of(&at, "dist/demo.zip"), DEMO_DIGEST);
    at.skill("old/demo").run("pack -o dist").exits(1).tells("two different skills");
}
