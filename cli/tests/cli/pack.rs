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
fn says_when_it_replaces_other_content() {
    let at = Sandbox::new();
    at.demo().write("demo.zip", "mine").run("pack demo").exits(0).tells("Replaced demo.zip");
    assert_eq!(at.run("pack demo").exits(0).stderr, "");
}

#[test]
fn refuses_the_ending_of_another_format() {
    let at = Sandbox::new();
    at.demo().run("pack demo -o out.tar.gz").exits(2).tells("it is a ZIP");
    at.run("export demo --to magec -o out.zip").exits(2).tells("it is a gzipped tar");
    assert!(!at.path("out.tar.gz").exists() && !at.path("out.zip").exists());
    at.run("pack demo -o out.skill").exits(0);
    at.run("export demo --to magec -o out.tgz").exits(0);
}

#[test]
fn says_when_a_main_file_is_taken_without_its_neighbours() {
    let at = Sandbox::new();
    at.write("old/SKILL.md", described("a", "Does it."));
    assert_eq!(at.run("pack old/SKILL.md").exits(0).stderr, "");
    at.write("old/form.md", "Form.").run("pack old/SKILL.md").tells("without the files beside it");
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
