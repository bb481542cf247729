//! Long results of the MCP tools. `tests/conformance/tools.mjs` sends them through real hosts.

use super::support::*;

/// Where the tightest host cuts a result, less room for its own heading.
const HOST_BYTES: usize = 11_900;

/// A page's own text, and the note after it.
fn parts(page: &Value) -> (&str, &str) {
    let text = text_of(page);
    text.rfind("\n\n[Page ").map_or((text, ""), |at| (&text[..at], &text[at + 2..]))
}

/// The cursor that a page tells the model to use.
fn cursor_of(page: &Value) -> Option<&str> {
    Some(parts(page).1.split_once("`cursor` set to ")?.1.trim_end_matches(']'))
}

/// Follows the notes to the end, as a model would.
fn pages(agent: &Agent, tool: &str, mut inputs: Value) -> Vec<Value> {
    let mut pages = Vec::new();
    loop {
        let page = agent.tool(tool, inputs.clone());
        assert_eq!(page.get("isError"), None, "{page}");
        for shown in ["content", "structuredContent"] {
            assert!(page[shown].to_string().len() <= HOST_BYTES, "{shown} of {inputs}");
        }
        inputs["cursor"] = cursor_of(&page).into();
        assert_eq!(page["_meta"]["skillpin/next-cursor"], inputs["cursor"]);
        pages.push(page);
        if inputs["cursor"].is_null() {
            return pages;
        }
    }
}

fn joined(pages: &[Value]) -> String {
    pages.iter().map(|page| parts(page).0).collect()
}

#[test]
fn the_pages_of_a_file_fit_and_join_to_exactly_its_text() {
    let units = ["A line.\r\n", "word ", "x", "語", "a👩‍👩‍👧", "\"\\", "\n", "a\u{1}\u{1b}\u{c}"];
    let files = units.iter().enumerate();
    let files: Vec<_> =
        files.map(|(n, unit)| (format!("{n}.txt"), unit.repeat(30_000 / unit.len()))).collect();
    let team = Team::new();
    team.release(skill("notes").files(files.clone()));
    for revision in REVISIONS {
        let agent = team.agent(&["notes"]).speaking(revision);
        for (path, text) in &files {
            let inputs = json!({ "name": "notes", "path": path });
            let pages = pages(&agent, "load_skill_resource", inputs);
            assert!(joined(&pages) == *text, "{path}");
            let (count, end) = (pages.len(), parts(&pages[pages.len() - 1]).1);
            assert_eq!(end, format!("[Page {count} of {count}. This is the end.]"));
        }
        assert!(parts(&agent.load_file("notes", "0.txt")).0.ends_with("line.\r\n"));
        assert!(parts(&agent.load_file("notes", "1.txt")).0.ends_with("word "));
    }
}

#[test]
fn a_text_that_fits_has_no_note() {
    let team = Team::new();
    let sizes = [0, 11_000, 11_001];
    team.release(skill("notes").files(sizes.map(|size| (format!("{size}.txt"), "x".repeat(size)))));
    let agent = team.agent(&["notes"]);
    let is_bare =
        |size| text_of(&agent.load_file("notes", format!("{size}.txt"))) == "x".repeat(size);
    assert_eq!(sizes.map(is_bare), [true, true, false]);
}

#[test]
fn long_instructions_and_a_long_list_of_files_arrive_whole() {
    let body = "手順を守る。\n".repeat(2000);
    let paths: Vec<_> =
        (100..700).map(|n| format!("references/{n}-{}.md", "a".repeat(40))).collect();
    let team = Team::new();
    team.release(skill("notes").body(&body).files(paths.iter().map(|path| (path.clone(), ""))));
    let pages = pages(&team.agent(&["notes"]), "load_skill", json!({ "name": "notes" }));
    let listed: String = paths.iter().map(|path| format!("- `{path}`\n")).collect();
    assert!(
        joined(&pages) == format!("{body}\n## Files of this skill that you can read\n\n{listed}")
    );
    assert!(pages.iter().all(|page| page["_meta"]["skillpin/version"] == 1));
}

#[test]
fn each_skill_is_on_one_page_of_the_list_in_both_of_its_forms() {
    let team = Team::new();
    let names: Vec<_> = (10..22).map(|n| format!("skill-{n}")).collect();
    for (name, unit) in names.iter().zip(["&", "🙂", "語", "\\"].iter().cycle()) {
        team.release(skill(name).description(format!("A{}", unit.repeat(1023))));
    }
    let agent = team.agent(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let pages = pages(&agent, "list_skills", json!({}));
    let mut listed = Vec::new();
    for page in &pages {
        let skills = page["structuredContent"]["skills"].each("name");
        assert_eq!(text_of(page).matches("</skill>").count(), skills.len());
        skills.iter().for_each(|name| assert_contains(text_of(page), name.str()));
        assert_eq!(page["structuredContent"]["note"].str(), parts(page).1);
        listed.extend(skills);
    }
    assert_eq!(listed, names);

    team.reader.delete(format!("{}/skills/acme/skill-10", agent.route)).ok();
    let stale = agent.tool("list_skills", json!({ "cursor": cursor_of(&pages[0]) }));
    assert_contains(text_of(&stale), "has changed");
}

#[test]
fn a_cursor_works_only_for_the_version_and_the_file_that_gave_it() {
    let version = |word: &str| {
        let text = word.repeat(5000);
        skill("notes").body(&text).file("a.md", &*text).file("b.md", &*text)
    };
    let team = Team::new();
    team.release(version("One."));
    let (pinned, following) = (team.agent(&["notes"]), team.follower());
    let read = |agent: &Agent, tool, path, cursor: &Value| {
        agent.tool(tool, json!({ "name": "notes", "path": path, "cursor": cursor }))
    };
    let tools = ["load_skill", "load_skill_resource"];
    let cursors = tools.map(|tool| json!(cursor_of(&read(&pinned, tool, "a.md", &json!("")))));
    let refused = |result: Value| {
        assert_eq!(result["isError"], true);
        assert_contains(text_of(&result), "again with no `cursor`");
    };
    refused(read(&pinned, tools[1], "b.md", &cursors[1]));
    refused(read(&pinned, tools[1], "SKILL.md", &cursors[0]));
    for cursor in json!([2, "2", "0-", "9-a", "-", "18446744073709551615-a", ["a"]]).list() {
        refused(read(&pinned, tools[0], "a.md", cursor));
    }

    team.release(version("Two."));
    for (tool, cursor) in tools.into_iter().zip(&cursors) {
        assert_contains(text_of(&read(&pinned, tool, "a.md", cursor)), "One.");
        refused(read(&following, tool, "a.md", cursor));
    }
    pinned.link(json!({ "skill": "@acme/notes", "version": 2 })).ok();
    refused(read(&pinned, tools[0], "a.md", &cursors[0]));
}
