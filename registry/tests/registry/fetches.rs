//! Who has fetched each version.

use skillpin_core::Digest;

use crate::support::*;

const FETCHES: &str = "skills/acme/notes/fetches";

fn notes(app: &App, body: &str, access: &str) -> Value {
    app.publish("acme", skill("notes").body(body), &format!("replace=true&access={access}"))
}

fn agent(app: &App, owner: &Client, name: &str) -> Client {
    let wanted = json!({ "name": name, "skills": [{ "skill": "@acme/notes" }] });
    app.holder_of(&owner.post("agents", wanted).ok())
}

/// A token of the publisher's CI identity `deploy`.
fn ci(app: &App, publisher: &str) -> Client {
    let token = unique("skp_job");
    let account = "(SELECT max(id) FROM accounts)";
    app.sql(format!(
        "INSERT INTO accounts (name, machine, created_at) VALUES ('CI deploy of @{publisher}', 1, '')"
    ));
    app.sql(format!(
        r#"INSERT INTO credentials (hash, kind, account_id, name, scopes, created_at)
           VALUES ('{}', 'token', {account}, '', '["read"]', '')"#,
        Digest::of(token.as_bytes()).hex()
    ));
    app.with_token(&token)
}

#[test]
fn every_way_that_a_body_leaves_counts_once() {
    let app = App::new();
    let first = notes(&app, "One.", "open");
    let (package, etag) = (package_url(&first), format!("\"{}\"", first["digest"].str()));
    let version = "skills/acme/notes/versions/1";
    let load = json!({ "jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": { "name": "notes" } });
    let (ada, helper) = (app.account(), agent(&app, &app, "helper"));
    let count = || app.items(FETCHES).each("count").iter().map(Json::number).sum::<u64>();
    let calls = [
        (ada.get(&package), 1),
        (ada.get(&package), 1),
        (ada.get(&package).header("Range", "bytes=0-9"), 1),
        (ada.get(&package).header("If-None-Match", &etag), 1),
        (ada.get(file_url(&first, "SKILL.md")), 1),
        (ada.get(format!("{version}/package.tar.gz")), 1),
        (ada.get(format!("{version}/contents")), 1),
        (ada.get("/@acme/notes/files"), 1),
        (app.anonymous.get("/@acme/.well-known/skills/notes/SKILL.md"), 1),
        (helper.get(&package), 1),
        (helper.post("/mcp", load), 1),
        (ada.call("HEAD", &package), 0),
        (ada.call("HEAD", &package).header("If-None-Match", &etag), 0),
        (ada.get(file_url(&first, "absent.md")), 0),
        (ada.get("/@acme/notes"), 0),
        (ada.get("/@acme/marketplace.json"), 0),
        (app.get(format!("admin/packages/{}", hex_of(&first))), 0),
        (app.get(format!("admin/packages/{}/defect", hex_of(&first))), 0),
    ];
    for (index, (call, more)) in calls.into_iter().enumerate() {
        let before = count();
        call.send();
        assert_eq!(count(), before + more, "call {index}");
    }
    notes(&app, "Two.", "open");
    let bo = app.account();
    bo.get("skills/acme/notes/diff?from=1&to=2").ok();
    for version in [1, 2] {
        assert_like!(app.items(format!("{FETCHES}?version={version}"))[0], { "owner": bo.name, "count": 1 });
    }
}

#[test]
fn a_fetch_writes_nothing_and_many_are_written_at_once() {
    let app = App::new();
    let version = notes(&app, "One.", "open");
    let ada = app.account();
    ada.assert_fetches(&version);
    app.settle();
    assert_json!(app.sql("SELECT count FROM fetches"), [{ "count": 1 }]);
    let calls = app.calls_of(|| {
        for _ in 0..50 {
            app.anonymous.assert_fetches(&version);
        }
    });
    assert!(calls.is_empty(), "{calls:?}");
    ada.assert_fetches(&version);
    assert_eq!(app.calls_of(|| app.settle()), ["db.batch"]);
    assert_eq!(app.sql("SELECT count FROM fetches").each("count"), [2, 50]);
    assert!(app.calls_of(|| app.settle()).is_empty());
}

#[test]
fn what_could_not_be_written_is_written_later() {
    let app = App::new();
    let version = notes(&app, "One.", "open");
    app.anonymous.assert_fetches(&version);
    app.with_fault(Fault::Fail, When::Named("db.batch"), || app.settle());
    assert_contains(&app.log(), r#""event":"fetches""#);
    app.anonymous.assert_fetches(&version);
    app.settle();
    assert_json!(app.sql("SELECT count FROM fetches"), [{ "count": 2 }]);
}

#[test]
fn managers_see_who_but_not_the_names_of_other_peoples_agents() {
    let app = App::new();
    let version = notes(&app, "One.", "open");
    app.post("publishers", json!({ "name": "globex" })).ok();
    let (manager, ada) = (app.member("acme", "publisher"), app.member("acme", "reader"));
    for fetcher in [
        &app.anonymous,
        &app.anonymous,
        &ada,
        &agent(&app, &ada, "job-hunt"),
        &agent(&app, &manager, "mine"),
        &agent(&app, &app, "ours@acme"),
        &agent(&app, &app, "merger@globex"),
        &ci(&app, "acme"),
        &ci(&app, "globex"),
    ] {
        fetcher.assert_fetches(&version);
    }
    app.settle();
    app.delete("agents/ours@acme").ok();
    assert_like!(manager.items(FETCHES), [
        { "kind": "ci", "owner": "@globex", "name": null },
        { "kind": "ci", "owner": "@acme", "name": "deploy" },
        { "kind": "agent", "owner": "@globex", "name": null },
        { "kind": "agent", "owner": "@acme", "name": "ours" },
        { "kind": "agent", "owner": manager.name, "name": "mine" },
        { "kind": "agent", "owner": ada.name, "name": null },
        { "kind": "account", "owner": ada.name, "version": 1 },
        { "kind": "anonymous", "owner": null, "count": 2 },
    ]);
    let said = "Fetched by 1 account, 4 agents, 2 CI identities and 2 anonymous requests, last on";
    for tab in ["fetches", "fetches?version=1", "settings"] {
        let page = manager.get(format!("/@acme/notes/{tab}")).send().text();
        for part in [said, "a CI identity of @globex", "A copy that came from a cache"] {
            assert_contains(&page, part);
        }
        assert!(!page.contains("job-hunt") && !page.contains("merger"));
    }

    ada.get(FETCHES).refused(403, "forbidden");
    ada.get(format!("{FETCHES}/summary")).refused(403, "forbidden");
    let yanker = json!({ "name": "yanker", "scopes": ["publish"] });
    let yanker = app.holder_of(&manager.post("tokens", yanker).ok());
    yanker.get(FETCHES).refused(403, "missing_scope");
    assert_like!(yanker.get(format!("{FETCHES}/summary")).ok()["total"], { "agents": 4 });
}

#[test]
fn versions_with_one_digest_count_together_and_records_outlast_a_deletion() {
    let app = App::new();
    let versions = ["One.", "Two.", "One.", "Four."].map(|body| notes(&app, body, "private"));
    let (ada, stranger) = (app.member("acme", "reader"), app.account());
    ada.assert_fetches(&versions[2]);
    ada.assert_fetches(&versions[1]);
    assert_eq!(stranger.fetch_status(&versions[3]), 404);
    app.delete("skills/acme/notes").ok();
    assert_like!(app.get(format!("{FETCHES}/summary")).ok(), {
        "total": { "accounts": 1 },
        "versions": [{ "version": 3, "accounts": 1 }, { "version": 2 }, { "version": 1, "accounts": 1 }],
    });
    for version in [1, 3] {
        assert_like!(app.items(format!("{FETCHES}?version={version}")), [{ "owner": ada.name }]);
    }
    app.get(format!("{FETCHES}?version=9")).refused(404, "not_found");
}

#[test]
fn publishing_a_copy_does_not_show_who_fetches_the_original() {
    let app = App::new();
    let original = notes(&app, "One.", "open");
    for (publisher, access) in [("mirror", "open"), ("hidden", "private")] {
        app.publish(publisher, skill("notes").body("One."), &format!("access={access}"));
    }
    let (plain, pinned, liar) = (app.account(), app.account(), app.account());
    let member = app.member("hidden", "reader");
    for (fetcher, named) in
        [(&plain, ""), (&pinned, "@mirror/notes"), (&liar, "@hidden/notes"), (&member, "?")]
    {
        assert_eq!(
            fetcher.get(package_url(&original)).header("Skillpin-Skill", named).status(),
            200
        );
    }
    let owners = |publisher| app.items(format!("skills/{publisher}/notes/fetches")).each("owner");
    assert_eq!(owners("acme"), [liar.name, plain.name]);
    assert_eq!(owners("mirror"), [pinned.name]);
    assert_eq!(owners("hidden"), [member.name]);
}
