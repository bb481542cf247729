//! `skillpin.toml`, `--rule` and `explain`.

use serde_json::json;

use crate::harness::{Sandbox, described};

fn with_unknown_field() -> Sandbox {
    let at = Sandbox::new();
    at.write("skills/a/SKILL.md", described("a", "Drafts notes.\ncolour: red"));
    at
}

#[test]
fn the_nearest_file_sets_rules_and_a_flag_overrides_it() {
    let at = with_unknown_field();
    at.write("skillpin.toml", "\u{feff}[rules]\r\nunknown-field = \"error\"\r\n");
    at.run_in("skills/a", "check").exits(1).prints("error[unknown-field]").tells("skillpin.toml");
    at.run_in("../home", "check ../work/skills").exits(0);
    at.run_in("../home", "check ../work/skills --config ../work/skillpin.toml").exits(1);
    at.run("check --no-config").exits(0).prints("warning[unknown-field]");
    assert!(!at.run("check --rule unknown-field=off").exits(0).stdout.contains("unknown-field"));
}

#[test]
fn it_can_require_hosts_and_be_strict() {
    let at = with_unknown_field();
    at.write("skillpin.toml", "hosts = [\"claude-ai\"]").run("check").exits(1).prints("claude.ai");
    at.run("check --host codex").exits(0);
    at.write("skillpin.toml", "strict = true").run("check").exits(1);
}

#[test]
fn an_excluded_folder_is_read_only_when_it_is_named() {
    let at = with_unknown_field();
    at.skill("tests/fixtures/b").write("skillpin.toml", "exclude = [\"/tests/fixtures\"]");
    assert_eq!(at.run("hash --format json").each("path"), json!(["skills/a"]));
    at.write("skillpin.toml", "exclude = [\"tests/fixtures/b/**\"]");
    assert_eq!(at.run("hash --format json").each("path"), json!(["skills/a"]));
    assert_eq!(at.run("hash tests/fixtures/b --format json").skills().len(), 1);
}

#[test]
fn a_mistake_in_it_stops_the_command_and_is_named() {
    let at = with_unknown_field();
    for (text, told) in [
        ("[rules]\nunknown-feild = \"off\"", "unknown-field"),
        ("host = [\"codex\"]", "`hosts`"),
        ("hosts = [codex]", "line 1"),
    ] {
        at.write("skillpin.toml", text).run("check").exits(2).tells("skillpin.toml").tells(told);
    }
}

#[test]
fn explain_gives_a_page_or_a_list() {
    let at = Sandbox::new();
    at.run("explain unquoted-colon").exits(0).prints("# ").prints("unquoted-colon");
    at.run("explain").exits(0).prints("  unquoted-colon ").prints("  size-limit ");
    at.run("explain unquoted-colons").exits(2).tells("`unquoted-colon`");
}
