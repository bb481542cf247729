//! `check --host`.

use crate::harness::{Sandbox, described};

#[test]
fn a_host_that_rejects_or_damages_a_valid_skill_fails_it() {
    let at = Sandbox::new();
    at.skill("a").write("a/LICENSE", "MIT");
    at.write("b/SKILL.md", described("b", "Drafts release notes\n  from merged changes."));
    at.run("check").exits(0).prints("damaged in Ziggs");
    at.run("check --host codex,pi").exits(0);
    at.run("check a --host ziggs")
        .exits(1)
        .prints("error[ziggs]: Ziggs rejects")
        .prints("a/LICENSE");
    at.run("check b --host codex --host ziggs").exits(1).prints("Ziggs damages");
    let report = at.run("check b --host ziggs --format json").exits(1);
    assert_eq!(report.skills()[0]["valid"], true);
}

#[test]
fn a_finding_names_the_hosts_that_stumble_on_its_line() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", described("a", "Drafts notes. Use when: asked"));
    let run = at.run("check a");
    let hosts = run.stdout.lines().find(|line| line.starts_with("  = skipped by")).unwrap();
    assert!(hosts.contains("Copilot") && !hosts.contains("Codex"), "{hosts}");
}
