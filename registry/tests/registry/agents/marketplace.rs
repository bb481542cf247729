//! What a marketplace leaves out. `tests/conformance/marketplace.mjs` asks Claude Code itself.

use skillpin_core::PluginPart;

use super::support::*;

#[test]
fn a_skill_with_a_part_of_a_plugin_is_left_out_with_the_reason() {
    let parts = PluginPart::ALL.iter().map(|part| part.pattern.replace('*', "a/b"));
    let others = ["Hooks/HOOKS.json", "hookſ/hooks.json", "agents/A.MD"].map(String::from);
    let parts: Vec<_> = parts.chain(others).collect();
    let harmless = [
        "agents/openai.yaml",
        "assets/.mcp.json",
        "binary/a",
        "commands.md",
        "hooks/pre-commit",
        "package.json",
        "references/agents/a.md",
        "skills.md",
        "themes/dark.md",
        "workflows/release.md",
    ];
    assert_eq!(harmless.map(PluginPart::of), [None; 10]);
    let team = Team::new();
    let mut names = vec!["plain".to_owned()];
    team.publish("acme", skill("plain").files(harmless.map(|path| (path, "{}"))), "access=open");
    for (n, path) in parts.iter().enumerate() {
        names.push(format!("part-{n}"));
        team.publish("acme", skill(&names[n + 1]).file(path, "{}"), "access=open");
    }
    let agent = team.agent(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for marketplace in [
        team.anonymous.get("/@acme/marketplace.json").ok(),
        agent.client.get(format!("{}/marketplace.json", agent.route)).ok(),
    ] {
        assert_eq!(marketplace["plugins"].each("name"), ["plain"]);
        for (n, path) in parts.iter().enumerate() {
            let PluginPart { pattern, effect, .. } = PluginPart::of(path).unwrap();
            let why = format!("@acme/part-{n} has {pattern}, and Claude Code would {effect}.");
            assert_contains(marketplace["description"].str(), &why);
        }
    }
    assert_eq!(agent.skill_names().len(), names.len());
}

#[test]
fn the_version_that_is_offered_decides_and_a_private_skill_is_not_named() {
    let team = Team::new();
    team.release(skill("notes"));
    let (pinned, following) = (team.agent(&["notes"]), team.follower());
    team.release(skill("notes").file(".mcp.json", "{}"));
    let of = |agent: &Agent| agent.client.get(format!("{}/marketplace.json", agent.route)).ok();
    assert_eq!(of(&pinned)["plugins"].each("version"), ["1.0.0"]);
    assert_json!(of(&following)["plugins"], []);
    assert_lacks(&team.anonymous.get("/@acme/marketplace.json").ok().to_string(), "notes");
}
