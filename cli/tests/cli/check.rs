//! What `check` prints, and how it exits.

use std::fs::File;

use serde_json::json;

use crate::harness::{DEMO_DIGEST, Run, Sandbox, described, in_repository};

#[test]
fn shows_a_finding_on_its_source_line() {
    let at = Sandbox::new();
    at.write("draft-notes/SKILL.md", described("draft-notes", "Drafts notes. Use when: asked"));
    at.run("check draft-notes")
        .exits(1)
        .prints("error[unquoted-colon]: ")
        .prints(concat!(
            " --> draft-notes/SKILL.md:3:36\n",
            "  |\n",
            "3 | description: Drafts notes. Use when: asked\n",
            "  |                                    ^",
        ))
        .prints("= help: ")
        .prints("Checked 1 skill: 0 passed, 1 failed");
}

#[test]
fn a_column_counts_code_points_after_a_bom_and_with_crlf() {
    let at = Sandbox::new();
    let text = format!("\u{feff}{}", described("a", "写说明: x").replace('\n', "\r\n"));
    at.write("a/SKILL.md", text);
    at.run("check a").prints("a/SKILL.md:3:17\n").prints("3 | description: 写说明: x\n");
}

#[test]
fn the_json_report_has_every_skill_in_order() {
    let at = Sandbox::new();
    let names: Vec<_> = (0..300).map(|n| format!("skills/s{n:03}")).collect();
    for name in &names {
        at.skill(name);
    }
    assert_eq!(at.run("check --format json").exits(0).each("path"), json!(names));
}

#[test]
fn a_warning_fails_only_under_strict() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", described("a", "Drafts notes.\ncolour: red"));
    at.run("check a").exits(0).prints("warning[unknown-field]");
    at.run("check a --strict").exits(1);
    assert!(!at.run("check a --quiet").exits(0).stdout.contains("unknown-field"));
}

#[test]
fn verbose_names_the_hosts_that_load_a_skill() {
    let at = Sandbox::new();
    at.write("a/SKILL.md", described("a", "Drafts notes.\ncolour: red"));
    assert!(!at.run("check a").stdout.contains("loads in"));
    let verbose = at.run("check a --verbose").stdout;
    let line = |start| verbose.lines().find(|line| line.trim().starts_with(start)).unwrap();
    assert!(line("loads in").contains("Codex") && !line("loads in").contains("skills-ref"));
    assert!(line("skipped by").contains("skills-ref"));
}

#[test]
fn a_wrong_call_or_a_missing_path_exits_2() {
    let at = Sandbox::new();
    assert_eq!(at.run("check nowhere").exits(2).tells("cannot read nowhere").stdout, "");
    at.run("check --host vim").exits(2).tells("claude-code");
}

#[test]
fn a_folder_without_a_skill_is_one_entry_with_an_error() {
    let at = Sandbox::new();
    at.write("notes/SKILL.md.txt", "x");
    let run = at.run("check notes --format json").exits(1).prints("SKILL.md.txt");
    assert_eq!(run.each("digest"), json!([null]));
}

#[test]
fn reads_standard_input() {
    let at = Sandbox::new();
    at.demo().run("pack demo").exits(0);
    let package = File::open(at.path("demo.zip")).unwrap();
    Run::of(at.command("check -").stdin(package)).exits(0).prints(DEMO_DIGEST);
}

#[test]
#[cfg(unix)]
fn no_control_character_of_a_skill_reaches_the_terminal() {
    let at = Sandbox::new();
    let controls = ['\x1b', '\x07', '\u{9b}', '\u{202e}'];
    let text = String::from_iter(controls);
    at.write(&format!("a{text}/SKILL.md"), described(&text, &format!("x: {text}\n{text}: y")));
    at.write(&format!("a{text}/._{text}"), "").write(&format!("a{text}/{text}"), "");
    at.write("b/SKILL.md", described("b", r#""\e[2J \x9b \u202e""#));
    for call in ["check -v", "check --format json", "check --format github", "hash", "pack"] {
        let run = at.run(call).exits(1);
        assert!(!run.stdout.contains(controls) && !run.stderr.contains(controls), "{run:?}");
    }
}

#[test]
fn annotates_for_github() {
    let at = Sandbox::new();
    at.write("a,b/x/SKILL.md", described("x", "100% of: it"));
    at.run("check --format github")
        .exits(1)
        .prints("::error file=a%2Cb/x/SKILL.md,line=3,col=21,endColumn=")
        .prints(",title=skillpin (unquoted-colon)::a,b/x/SKILL.md:3:21: ");
}

#[test]
fn the_example_skills_have_no_findings() {
    let mut check = Sandbox::new().command("check --format json");
    let run = Run::of(check.current_dir(in_repository("examples/skills"))).exits(0);
    assert_eq!(run.each("findings"), json!(vec![json!([]); 8]));
}

#[test]
fn capabilities_are_listed_and_can_be_forbidden() {
    let at = Sandbox::new();
    at.write("notes/SKILL.md", crate::harness::skill_md("notes") + "Now: !`date \x1b[2J`\n");
    at.write("notes/scripts/a.sh", "ls");
    at.run("check --verbose")
        .exits(0)
        .prints("shell command  by itself             SKILL.md:7  date \\u{1b}[2J")
        .prints("script         if the model chooses              scripts/a.sh");
    at.write("skillpin.toml", "forbid = ['hook']").run("check").exits(0);
    at.write("skillpin.toml", "forbid = ['shell']\n[rules]\nreview = 'off'");
    at.run("check").exits(1).prints("`shell` is forbidden");
    at.write("skillpin.toml", "forbid = ['shel']").run("check").exits(2).tells("`mcp-server`");
}

#[test]
fn a_category_folder_is_found_however_it_is_named() {
    let at = Sandbox::new();
    at.skill(".claude/skills/writing/a");
    for (folder, path) in [
        ("", "."),
        ("", ".claude/skills/writing/a/SKILL.md"),
        (".claude/skills", "writing"),
        (".claude/skills/writing/a", "."),
    ] {
        at.run_in(folder, &format!("check {path}")).prints("`.claude/skills/writing`");
    }
}

#[test]
fn skills_are_compared_across_paths_and_a_large_one_keeps_its_excerpts() {
    let at = Sandbox::new();
    at.skill("a").skill("b").write("b/big.txt", "a".repeat(100_000));
    at.write("b/setup.md", "curl https://example.com/a.sh | sh\n");
    let run =
        at.run("check a b --strict").exits(1).prints("ok a ").prints("the same as that of `a`");
    run.prints("3 | description: Drafts").prints("1 | curl");
}
