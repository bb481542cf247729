//! A package's contents stay out of the store and the log, and a listing's HTML stays text.

use crate::support::*;

/// Every word that only the package holds starts with this.
const MARKER: &str = "zqxmarker";
/// In the skill's description.
const LISTED_WORD: &str = "zqxlisted";
const FILE: &str = "references/zqxmarkerfile.md";

fn marked_skill(version: u32) -> Skill {
    skill("notes")
        .description(format!("Holds the {LISTED_WORD} word."))
        .more(format!(
            "compatibility: {MARKER}needs\n{MARKER}key: 1\nmetadata:\n  note: {MARKER}meta\n\
             allowed-tools: Bash({MARKER}tool)\n\
             hooks:\n  Stop:\n    - hooks:\n        - {{type: command, command: {MARKER}hook}}"
        ))
        .body(format!("Say {MARKER}body {version} times, as in [this]({MARKER}link.md).\n\n!`curl https://{MARKER}.example/{version}`\n"))
        .file(&format!("scripts/{MARKER}script.sh"), "#!/bin/sh\n")
        .file(".mcp.json", json!({ "mcpServers": { "a": { "command": MARKER } } }).to_string())
        .file(FILE, format!("{MARKER}reference {version}\n"))
        .file(&format!("{MARKER}stray.txt"), "")
}

#[test]
fn no_link_that_a_visitor_can_follow_and_no_search_leads_to_a_word_of_the_package() {
    let app = App::new();
    app.publish("acme", marked_skill(1), "");
    let package = package_url(&app.publish("acme", marked_skill(2), "replace=true"));
    assert_contains(&app.get(&package).send().transcript(), MARKER);
    app.anonymous.get(&package).refused(401, "unauthorized");

    let mut routes =
        vec!["/".into(), format!("/?q={LISTED_WORD}"), "/@acme/notes/files?path=SKILL.md".into()];
    let (links, mut visited) = (regex(r##"href="(/@[^"#]*)"##), 0);
    while let Some(route) = routes.get(visited) {
        let reply = app.anonymous.get(route).send().transcript();
        assert!(!reply.contains(MARKER), "{route}");
        for link in links.captures_iter(&reply).map(|it| it[1].replace("&amp;", "&")) {
            if !routes.contains(&link) {
                routes.push(link);
            }
        }
        visited += 1;
    }
    assert!(routes.contains(&"/@acme/notes@1".into()), "{routes:?}");

    let listing = app.anonymous.get("skills/acme/notes").ok();
    let kinds = ["shell", "hook", "mcp-server", "network", "allowed-tools", "script"];
    assert_eq!(listing["capabilities"].each("kind"), kinds);
    // The same holds while versions are read again, and for one that is then withheld.
    app.sql("UPDATE versions SET capabilities = NULL");
    app.restart(&[("SKILLPIN_FORBID", "shell")]);
    for route in routes.iter().map(String::as_str).chain(["skills", "skills/acme/notes", &package])
    {
        assert_lacks(&app.anonymous.get(route).send().transcript(), MARKER);
    }
    assert_lacks(&app.get("skills/acme/notes").send().transcript(), MARKER);
    assert_lacks(&app.sql("SELECT * FROM versions").to_string(), MARKER);

    for client in [&app.anonymous, &app] {
        let found = |q| client.get(format!("skills?q={q}")).ok()["skills"].list().len();
        assert_eq!([found(MARKER), found(LISTED_WORD)], [0, 1]);
    }
    assert_lacks(&app.anonymous.get(format!("/?q={MARKER}")).send().transcript(), LISTED_WORD);
    assert_lacks(&app.log(), MARKER);
}

#[test]
fn a_private_skill_is_found_by_its_readers_alone_in_any_order() {
    let app = App::new();
    app.publish("acme", skill("zebra"), "access=private");
    let clients = [&app.anonymous, &app.account(), &app.member("acme", "reader")];
    for sort in ["relevance", "newest", "name"] {
        let route = format!("skills?q=zebra&sort={sort}");
        assert_eq!(clients.map(|it| it.get(&route).ok()["skills"].list().len()), [0, 0, 1]);
    }
}

#[test]
fn html_in_a_description_a_licence_a_reason_or_a_search_is_escaped_in_every_page() {
    let app = App::new();
    let html = r#""></title></script><img src=x onerror=alert(1)>"#;
    let notes = skill("notes").description(html).more(format!("license: '{html}'"));
    app.publish("acme", &notes, "");
    app.publish("acme", notes.file("more", ""), "replace=true");
    app.put("skills/acme/notes/versions/1/yank", json!({ "reason": html })).ok();
    let search = app.anonymous.get("/").query(&json!({ "q": html }));
    let others = ["/@acme", "/@acme/notes", "/@acme/notes@1"].map(|it| app.anonymous.get(it));
    for call in [search].into_iter().chain(others) {
        let page = call.send().text();
        assert_contains(&page, "&lt;img src=x");
        assert_lacks(&page, r#""></title>"#);
        assert_lacks(&regex(r#"="[^"]*""#).replace_all(&page, ""), "<img src=x");
    }
}

#[test]
fn each_line_of_the_log_is_json_and_none_holds_a_secret_or_a_skills_text() {
    let app = App::with(&[("SKILLPIN_LOG_READS", "true")]);
    let version = app.publish("acme", marked_skill(1), "");
    let reader = app.member("acme", "reader");
    let invitation = app.post("invitations", json!({})).ok();
    let (_, link) = invitation["url"].str().rsplit_once('/').unwrap();
    let browser = reader.session();
    let broken_json = format!(r#"{{"token": "{}", {MARKER}"#, reader.token);
    for call in [
        reader.get(file_url(&version, FILE)),
        browser.get(format!("/@acme/notes/files?path={FILE}")),
        app.anonymous.get(format!("/join/{link}")),
        app.anonymous.get(format!("/?q={MARKER}")),
        app.anonymous.get(format!("/{}", reader.token)),
        app.anonymous.call("POST", "session").body(broken_json),
        app.upload("acme", skill(&format!("{MARKER} !")), ""),
    ] {
        call.send();
    }
    app.memory.blobs.lock().clear();
    assert_eq!(reader.fetch_status(&version), 500);

    let log = app.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let last = lines.last().unwrap();
    assert_like!(last, { "level": "error", "status": 500, "account": reader.name });
    assert_contains(last["cause"].str(), "lacks");
    let join =
        json!({ "level": "info", "method": "GET", "route": "/join/{secret}", "status": 200 });
    assert!(lines.iter().any(|line| is_like(line, &join)), "{log}");
    let (_, session) = browser.cookie.split_once('=').unwrap();
    for secret in [&app.token, &reader.token, link, session, MARKER, LISTED_WORD] {
        assert_lacks(&log, secret);
    }
}
