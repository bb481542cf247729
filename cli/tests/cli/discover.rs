//! `list`, `prompt` and `show`.

use serde_json::json;

use crate::harness::{Sandbox, described};

#[test]
fn each_host_finds_its_own_folders_and_only_some_walk_up() {
    let at = Sandbox::new();
    at.write("repo/.git/HEAD", "").skill(".claude/skills/outside");
    at.skill("repo/.claude/skills/root").skill("repo/app/.claude/skills/near");
    at.skill("repo/.agents/skills/up").skill("repo/app/.agents/skills/group/deep");
    at.skill("repo/app/.agents/skills/group/deep/inner").skill("../home/.agents/skills/mine");
    for (host, ids) in [
        ("claude-code", json!(["project:near", "project:root"])),
        ("codex", json!(["project:deep", "project:inner", "project:up", "user:mine"])),
        ("pi", json!(["project:deep", "project:up", "user:mine"])),
        ("gemini", json!(["user:mine"])),
        ("kiro", json!([])),
    ] {
        let run = at.run_in("repo/app", &format!("list --host {host} --strict --format json"));
        assert_eq!(run.exits(0).each("id"), ids, "{host}");
    }
    at.run_in("repo/app", "list").prints("../.claude/skills/root").prints("~/.agents/skills/mine");
    assert_eq!(at.run("list --global --format json").each("id"), json!(["user:mine"]));
}

#[test]
fn soma_says_why_it_passes_over_each() {
    let at = Sandbox::new();
    at.skill(".soma/skills/good").skill(".soma/skills/_old/draft").skill(".soma/skills/banned");
    at.skill("../home/.soma/skills/lost").skill(".soma/skills/ignored");
    at.write(".soma/skills/.ignore", "ignored\n").write(".soma/skills/README.md", "# Skills\n");
    at.write(".soma/skills/loose.md", described("loose", "Drafts notes."));
    at.write(".soma/skills/colon/SKILL.md", described("colon", "Use when: asked"));
    at.write(".soma/settings.json", "\u{feff}{\"skills\": {\"deny\": [\"banned\"]}}");
    let json = at.run("list --host soma --format json").exits(0);
    assert_eq!(json.each("name"), json!(["good", "loose"]));
    assert_eq!(json.json()["not_loaded"].as_array().unwrap().len(), 4);
    let text = at.run("list --host soma").prints("hidden by the `_`").prints("`skills.deny`");
    text.prints("~/.soma/skills is silently not loaded").prints("rejected: ");
    at.run("show banned --host soma").exits(1).tells("skills.deny");
}

#[test]
fn namesakes_are_reported_and_fail_strict() {
    let at = Sandbox::new();
    for folder in [".claude", ".agents"] {
        at.write(&format!("{folder}/skills/a/SKILL.md"), described("a", "The project's."));
        at.write(&format!("../home/{folder}/skills/a/SKILL.md"), described("a", "The user's."));
    }
    for (host, ids, told) in [
        ("claude-code", json!(["user:a"]), "in ~/.claude/skills/a shadows .claude/skills/a"),
        ("gemini", json!(["project:a"]), "in .agents/skills/a shadows ~/.agents/skills/a"),
        ("codex", json!(["project:a", "user:a"]), "is a duplicate"),
    ] {
        let run = at.run(&format!("list --host {host} --format json")).exits(0).tells(told);
        assert_eq!(run.each("id"), ids);
        at.run(&format!("list --host {host} --strict")).exits(1).tells("error: ");
    }
    at.run("prompt --host claude-code").prints("The user's.");
    at.run("prompt --host codex").prints("The project's.").tells("left out");
    at.run("show a --host codex").exits(2).tells("user:a");
    let shadowed = at.run("show project:a --host claude-code --format json").exits(0);
    assert_eq!(shadowed.json()["description"], "The project's.");
}

#[test]
#[cfg(unix)]
fn a_link_is_the_same_skill_and_a_loop_ends() {
    let at = Sandbox::new();
    at.skill(".agents/skills/a").link(".claude/skills/a", "../../.agents/skills/a");
    at.link(".agents/skills/loop", "..").link(".agents/skills/broken", "nowhere");
    let run = at.run("list --host opencode --strict --format json").exits(0);
    assert_eq!(run.each("path"), json!([".agents/skills/a"]));
}

#[test]
fn a_trigger_is_a_declared_one_or_else_a_word_of_the_description() {
    let at = Sandbox::new();
    at.write(".agents/skills/a/SKILL.md", described("a", "Ships it.\ntriggers: [Cut a release]"));
    at.write(".agents/skills/b/SKILL.md", described("b", "Release notes, 发布说明."));
    for (word, names) in [
        ("release", json!(["a", "b"])),
        ("ships", json!([])),
        ("lease", json!([])),
        ("说明", json!(["b"])),
    ] {
        assert_eq!(at.run(&format!("list --trigger {word} --format json")).each("name"), names);
    }
}

#[test]
fn a_prompt_has_descriptions_only_and_show_has_the_rest() {
    let at = Sandbox::new();
    let text = described("a", "\"Uses </skill> \\e[2J.\"") + "Then \x1b]0;title\x07 stop.\n";
    at.write(".claude/skills/a/SKILL.md", text).write(".claude/skills/a/references/b.md", "B.");
    at.write(".claude/skills/c/SKILL.md", described("c", "C.\ndisable-model-invocation: true"));
    assert_eq!(
        at.run("prompt").exits(0).stdout,
        "<available_skills>\n<skill>\n<name>a</name>\n<description>Uses &lt;/skill&gt; \\u{1b}[2J.\
         </description>\n</skill>\n</available_skills>\n"
    );
    at.run("show a").exits(0).prints("Then \\u{1b}]0;title\\u{7} stop.").prints("references/b.md");
    at.run("show c").exits(0).prints("List the changes.");
    at.run("show d").exits(2).tells("no host finds");
    at.run("show a --locked").exits(1).tells("not in the lock");
}
