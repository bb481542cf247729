//! What `list` says that a model is shown. The expected words were measured from the real hosts.

use serde_json::{Value, json};

use crate::harness::{Run, Sandbox, described};

fn put(at: &Sandbox, folder: &str, description: &str) {
    let name = folder.rsplit('/').next().unwrap();
    at.write(&format!("{folder}/SKILL.md"), described(name, description));
}

fn list(at: &Sandbox, host: &str, variables: &[(&str, &str)]) -> Run {
    let mut command = at.command(&format!("list --format json --host {host}"));
    Run::of(command.envs(variables.iter().copied())).exits(0)
}

/// The words of the loaded skills, in the order of their names.
fn words(run: &Run, host: &str) -> String {
    let word = |skill: &Value| skill["shown"][host].as_str().unwrap().to_owned();
    run.skills().iter().map(word).collect::<Vec<_>>().join(" ")
}

fn eight_for_claude_code() -> Sandbox {
    let at = Sandbox::new();
    for (name, length) in ('a'..).zip([500, 1400, 300, 900, 100, 30, 600, 10]) {
        put(&at, &format!(".claude/skills/{name}"), &"x".repeat(length));
    }
    at
}

#[test]
fn claude_code_takes_each_description_that_still_fits() {
    let at = eight_for_claude_code();
    let run = list(&at, "claude-code", &[]);
    assert_eq!(words(&run, "claude-code"), "whole name whole name whole whole whole whole");
    let budget = &run.json()["lists"]["claude-code"]["budget"];
    assert_eq!([&budget["limit"], &budget["used"], &budget["needed"]], [8000, 7959, 10336]);
    let large = list(&at, "claude-code --window 1000000", &[]);
    assert_eq!(words(&large, "claude-code"), ["whole"; 8].join(" "));
    assert_eq!(large.json()["lists"]["claude-code"]["budget"]["limit"], 30000);
    // A skill that is filtered out of the output still takes its room.
    let one = list(&at, &format!("claude-code --trigger {}", "x".repeat(900)), &[]);
    assert_eq!(words(&one, "claude-code"), "name");
    at.run("list --window 0").exits(2);
}

#[test]
fn each_piece_of_advice_makes_the_list_fit() {
    let text = eight_for_claude_code().run("list --host claude-code").prints("depends on usage");
    text.prints("`skillListingBudgetFraction` to 0.013")
        .prints("Shorten to 270 characters")
        .prints("the model, `b`, `d`, `g`.");
    let remedies: [fn(&Sandbox); 3] = [
        |at| _ = at.write(".claude/settings.json", r#"{"skillListingBudgetFraction": 0.013}"#),
        |at| {
            "abcdg"
                .chars()
                .for_each(|it| put(at, &format!(".claude/skills/{it}"), &"x".repeat(270)))
        },
        |at| {
            "bdg".chars().for_each(|it| {
                std::fs::remove_dir_all(at.path(&format!(".claude/skills/{it}"))).unwrap()
            })
        },
    ];
    for remedy in remedies {
        let at = eight_for_claude_code();
        remedy(&at);
        assert!(
            words(&list(&at, "claude-code", &[]), "claude-code").split(' ').all(|it| it == "whole")
        );
    }
}

#[test]
fn claude_code_follows_its_settings_and_counts_columns() {
    let at = eight_for_claude_code();
    let settings = json!({ "disableBundledSkills": true, "skillListingMaxDescChars": 400 });
    at.write("../home/.claude/settings.json", settings.to_string());
    let run = list(&at, "claude-code", &[("SLASH_COMMAND_TOOL_CHAR_BUDGET", "1000")]);
    assert_eq!(words(&run, "claude-code"), "cut name name name whole whole name whole");
    at.write(
        ".claude/settings.local.json",
        r#"{"skillOverrides": {"e": "off", "f": "name-only"}}"#,
    );
    at.write(".claude/settings.json", "{");
    let run = list(&at, "claude-code", &[]).tells("settings.json is ignored");
    assert_eq!(words(&run, "claude-code"), "cut cut whole cut nothing name cut whole");

    let at = Sandbox::new();
    for (name, text, times) in [("a", "日", 300), ("b", "<", 100), ("c", "😀", 50), ("d", "é", 100)]
    {
        put(&at, &format!(".claude/skills/{name}"), &text.repeat(times));
    }
    let variables =
        [("SLASH_COMMAND_TOOL_CHAR_BUDGET", "480"), ("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS", "1")];
    let run = list(&at, "claude-code", &variables);
    assert_eq!(words(&run, "claude-code"), "name name whole name");
    assert_eq!(run.json()["lists"]["claude-code"]["budget"]["needed"], 1499);
}

#[test]
fn each_host_has_its_own_switches() {
    let at = Sandbox::new();
    for root in [".agents/skills", ".claude/skills"] {
        put(&at, &format!("{root}/a"), "Manual.\ndisable-model-invocation: true");
        put(&at, &format!("{root}/b"), "Waits.\npaths: '*.rs'");
        put(&at, &format!("{root}/c"), "Explicit.");
        at.write(
            &format!("{root}/c/agents/openai.yaml"),
            "policy:\n  allow_implicit_invocation: false\n",
        );
    }
    for (host, expected) in [
        ("claude-code", "nothing nothing whole"),
        ("codex", "name name nothing"),
        ("copilot", "nothing whole whole"),
        ("opencode", "whole whole whole whole whole whole"),
        ("pi", "nothing whole whole"),
    ] {
        assert_eq!(words(&list(&at, host, &[]), host), expected, "{host}");
    }
    let rules =
        "{ // Only one.\n\"permission\": {\"skill\": {\"*\": \"deny\", \"b\": \"allow\",}}}";
    at.write("opencode.jsonc", rules);
    assert_eq!(
        words(&list(&at, "opencode", &[]), "opencode"),
        "nothing nothing whole whole nothing nothing"
    );

    let run = list(&at, "gemini", &[]);
    assert_eq!(
        (&run.skills()[0]["shown"], &run.json()["not_measured"]),
        (&json!({}), &json!(["gemini"]))
    );
    put(&at, ".agents/skills/d", "Use when: asked");
    assert_eq!(list(&at, "pi", &[]).json()["not_loaded"][0]["shown"], json!({ "pi": "nothing" }));
}

#[test]
fn codex_cuts_evenly_and_then_leaves_skills_out() {
    let at = Sandbox::new();
    (0..200).for_each(|it| put(&at, &format!(".agents/skills/s{it:03}"), &"x".repeat(300)));
    let config = "[features]\nomit_skill_descriptions = false\n";
    at.write(".codex/config.toml", config);
    // The project is not trusted, so its configuration does not count.
    assert_eq!(words(&list(&at, "codex", &[]), "codex"), ["name"; 200].join(" "));
    at.write("../home/.codex/config.toml", format!("model_context_window = 50000\n{config}"));
    let expected = [&["name"; 105][..], &["nothing"; 95]].concat().join(" ");
    assert_eq!(words(&list(&at, "codex", &[]), "codex"), expected);
    assert_eq!(words(&list(&at, "codex --window 200000", &[]), "codex"), ["cut"; 200].join(" "));
}

#[test]
fn copilot_stops_at_the_first_skill_that_does_not_fit() {
    let at = Sandbox::new();
    for (name, text) in [("a", "😀".repeat(50)), ("b", "x".repeat(100)), ("c", "z".into())] {
        put(&at, &format!(".github/skills/{name}"), &text);
    }
    for (budget, expected) in [("389", "whole name name"), ("390", "whole whole name")] {
        assert_eq!(
            words(&list(&at, "copilot", &[("SKILL_CHAR_BUDGET", budget)]), "copilot"),
            expected
        );
    }
}

#[test]
fn parent_folders_and_moved_user_folders_are_searched() {
    let at = Sandbox::new();
    at.write(".git/HEAD", "").write("app/README.md", "").skill(".claude/skills/up");
    for host in ["opencode", "copilot"] {
        let run = at.run_in("app", &format!("list --host {host} --format json"));
        assert_eq!(run.each("path"), json!(["../.claude/skills/up"]));
    }
    at.skill("../moved/skills/there")
        .skill("../home/.claude/skills/old")
        .skill("../home/.codex/skills/old");
    let moved = at.path("../moved");
    for (host, variable, ids) in [
        ("claude-code", "CLAUDE_CONFIG_DIR", json!(["project:up", "user:there"])),
        ("codex", "CODEX_HOME", json!(["user:there"])),
    ] {
        assert_eq!(list(&at, host, &[(variable, moved.to_str().unwrap())]).each("id"), ids);
    }
}

#[test]
fn skills_that_are_described_alike_are_pointed_out_and_copies_are_not() {
    let at = Sandbox::new();
    for root in [".agents/skills", ".claude/skills"] {
        put(&at, &format!("{root}/draft-notes"), "Drafts release notes from merged changes.");
        put(&at, &format!("{root}/tag"), "Tags a release.");
        put(
            &at,
            &format!("{root}/write-notes"),
            "Drafts the release notes from the merged changes.",
        );
    }
    let run =
        list(&at, "pi,claude-code", &[]).tells("project:draft-notes and project:write-notes are");
    let paths = [".agents/skills/draft-notes", ".agents/skills/write-notes"];
    assert_eq!(run.json()["alike"], json!([{ "paths": paths }]));
    assert_eq!(words(&run, "pi"), ["whole"; 6].join(" "));
}
