//! The pages that show a skill and what changed in it.

use crate::support::*;

const DIFF: &str = "/@acme/notes/diff";

fn published(versions: impl IntoIterator<Item = Skill>) -> App {
    let app = App::new();
    for version in versions {
        app.publish("acme", version, "replace=true&access=open");
    }
    app
}

fn page(app: &App, path: &str) -> String {
    let reply = app.get(path).send();
    assert_eq!(reply.status, 200, "{path}");
    reply.text().replace("<!>", "")
}

#[test]
fn changed_words_and_invisible_characters_are_marked() {
    let bodies = [
        "Never push to <main>.\n\nAsk first.\n",
        "Always push to <main>. \n\nAsk \u{200b}first.\n",
    ];
    let app = published(bodies.map(|body| skill("notes").body(body)));
    let html = page(&app, DIFF);
    assert_contains(&html, "<del><b>Never</b> push to &lt;main&gt;.");
    assert_regex(&html, r#"<b>Always</b> push to &lt;main&gt;\.<b [^>]*"space"[^>]*> </b>"#);
    assert_contains(&html, "Ask <mark>hidden: ‹U+200B›</mark>first.");

    let diff = app.get("skills/acme/notes/diff?from=1&to=2").ok();
    let lines = diff["files"][0]["hunks"][0]["lines"].list();
    assert_like!(lines[4], { "kind": "added", "marks": [[0, 6], [22, 23]] });
}

#[test]
fn a_rename_is_one_change_and_leaves_room_for_the_others() {
    let steps = "Read the log.\nGroup the changes.\nWrite the notes.\n";
    let folder = |name: &str| {
        skill("notes").files((10..70).map(|n| (format!("{name}/{n}.md"), format!("Part {n}.\n"))))
    };
    let app = published([
        folder("a").file("x.md", steps),
        folder("b").file("y.md", steps.replace("log", "list")),
    ]);
    let html = page(&app, DIFF);
    for part in ["61 files changed", "a/69.md → b/69.md", "x.md → y.md", "Read the <b>list</b>."]
    {
        assert_contains(&html, part);
    }
    assert_lacks(&html, "Part 10.");

    let diff = app.get("skills/acme/notes/diff?from=1&to=2").ok();
    assert_eq!([diff["files"].list().len(), diff["renames"].list().len()], [122, 61]);
    assert_like!(diff["files"][0], { "path": "a/10.md", "change": "removed" });
    assert_like!(diff["renames"][0], { "from": "a/10.md", "to": "b/10.md", "hunks": [] });
}

#[test]
fn the_page_of_one_file_does_not_speak_for_the_others() {
    let version = |text| skill("notes").files([("a", text), ("b", text), ("c", "Same.")]);
    let app = published(["One.", "Two."].map(version));
    let html = page(&app, &format!("{DIFF}?from=1&to=2&path=a"));
    assert_contains(&html, "Changes to <code>a</code> from version 1 to 2");
    assert_contains(&html, "Show all changed files");
    assert_contains(&page(&app, &format!("{DIFF}?path=c")), "This file is the same in both");
}

#[test]
fn a_yanked_version_is_shown_as_yanked() {
    let app = published(["One.", "Two.", "Three."].map(|body| skill("notes").body(body)));
    app.put("skills/acme/notes/versions/3/yank", json!({ "reason": "It <loops>." })).ok();
    let html = page(&app, DIFF);
    for part in ["Version 3 (yanked)", "Version 3 is yanked.", "It &lt;loops&gt;."] {
        assert_contains(&html, part);
    }
    let earlier = page(&app, &format!("{DIFF}?to=2"));
    assert_contains(&earlier, "from version 1 to 2");
    assert_lacks(&earlier, "is yanked");
}

#[test]
fn no_page_minds_a_stray_parameter() {
    let app = published(["One.", "Two."].map(|body| skill("notes").body(body)));
    app.post("agents", json!({ "name": "helper" })).ok();
    let pages = "/ /validate /embed /rules /rules/bom /sign-in /join /account /account/tokens \
        /account/people /agents /agents/helper /agents/helper/skills/acme/notes /@acme \
        /publishers/acme/members /publishers/acme/requests /publishers/acme/audit \
        /publishers/acme/sets /publishers/acme/grants /@acme/notes /@acme/notes/files \
        /@acme/notes/diff /@acme/notes/settings /@acme/notes/access";
    for path in pages.split(' ') {
        let strays = format!("{path}?utm_source=x&fbclid=1&fbclid=2&source=mail&ref");
        assert_eq!(app.get(strays).status(), app.get(path).status(), "{path}");
    }
}

#[test]
fn a_listing_says_how_to_get_the_command_and_offers_it_for_a_host() {
    let app = published([skill("notes")]);
    let html = page(&app, "/@acme/notes");
    for part in ["installs agent skills", "cargo install --locked --path cli", "For Claude Code"] {
        assert_contains(&html, part);
    }
    assert_contains(&page(&app, "/@acme/notes?host=claude-code"), "notes --host claude-code");
}

#[test]
fn the_snippet_of_a_form_works_alone() {
    let html = page(&App::new(), "/embed");
    assert_regex(&html, r"skill-validator\.js.&gt;&lt;/script&gt;\n&lt;form ");
    assert_contains(&html, "your server must still check");
}
