//! `check --fix` and `check --diff`.

use std::process::Command;

use crate::harness::{Run, Sandbox, skill_md};

fn with_faults() -> Sandbox {
    let at = Sandbox::new();
    at.write("a/SKILL.md", format!("\u{feff}{}", skill_md("a").replace('\n', "\r\n")));
    at.write("b/skill.md", skill_md("b"));
    at
}

fn assert_repaired(at: &Sandbox) {
    assert_eq!(at.read("a/SKILL.md"), skill_md("a").replace('\n', "\r\n"));
    assert_eq!(at.read("b/SKILL.md"), skill_md("b"));
    assert_eq!(at.run("check --diff").exits(0).stdout, "");
}

#[test]
fn repairs_in_place_and_reports_the_result() {
    let at = with_faults();
    at.run("check").exits(1).prints("--fix repairs 2 findings");
    let fixed = at.run("check --fix --format json").exits(0).tells("Fixed 1 finding in a: bom");
    assert_eq!(fixed.json(), at.run("check --format json").json());
    assert_repaired(&at);
}

#[test]
fn the_diff_changes_nothing_and_is_a_patch_for_the_same_repairs() {
    let at = with_faults();
    let before = at.run("hash").stdout;
    at.write("../repairs.patch", at.run("check --diff").exits(1).stdout);
    assert_eq!(at.run("check ./a ./b --diff").stdout, at.read("../repairs.patch"));
    assert_eq!(at.run("hash").stdout, before);
    Run::of(Command::new("git").args(["apply", "../repairs.patch"]).current_dir(at.path("")))
        .exits(0);
    assert_repaired(&at);
}

#[test]
fn a_name_with_a_space_ends_in_a_tab() {
    let at = Sandbox::new();
    at.write("my skills/a/SKILL.md", format!("\u{feff}{}", skill_md("a")));
    let patch = at.run("check --diff").exits(1).prints("--- a/my skills/a/SKILL.md\t\n").stdout;
    at.write("../repairs.patch", patch);
    Run::of(Command::new("git").args(["apply", "../repairs.patch"]).current_dir(at.path("")))
        .exits(0);
    assert_eq!(at.read("my skills/a/SKILL.md"), skill_md("a"));
}

#[test]
fn an_archive_is_not_rewritten() {
    let at = with_faults();
    at.run("pack a").exits(0);
    at.run("check a.zip --fix")
        .exits(2)
        .tells("cannot fix a.zip in place")
        .prints("Checked 1 skill");
    at.run("check a.zip --diff").exits(1).prints("+---");
}

#[test]
#[cfg(unix)]
fn a_repaired_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let at = with_faults();
    let file = at.path("a/SKILL.md");
    std::fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    at.run("check a --fix").exits(0);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
