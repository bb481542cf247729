//! The bars on an agent's page.

use super::support::*;

#[test]
fn the_page_says_what_each_host_would_show() {
    let team = Team::new();
    for name in ["first", "second"] {
        team.release(skill(name).description("x".repeat(1000)));
    }
    team.release(skill("manual").more("disable-model-invocation: true\n"));
    let agent = team.agent(&["first", "manual", "second"]);
    let page = team.reader.session().get(format!("/agents/{}", agent.name)).send().text();
    let text = regex("<[^>]*>").replace_all(&page, " ");
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "Claude Code 1 whole 1 name only 1 not shown",
        "over its budget: second",
        "Codex 3 name only",
        "OpenCode 3 whole",
        "pi 2 whole 1 not shown",
    ] {
        assert_contains(&text, expected);
    }
}
