//! Nothing becomes public, or comes back, by accident.

use crate::support::*;

const NOTES: &str = "skills/acme/notes";

fn version(number: u32) -> Skill {
    skill("notes")
        .body(format!("Step one.\nThis is version {number}.\n"))
        .file("references/café 写.md", "Style.\n")
        .file(&format!("scripts/v{number}.sh"), "#!/bin/sh\n")
}

/// A registry with the listed skill @acme/notes, and its first version.
fn with_notes() -> (App, Value) {
    let app = App::new();
    let first = replace(&app, 1);
    (app, first)
}

fn replace(app: &App, number: u32) -> Value {
    app.publish("acme", version(number), "replace=true")
}

fn set_access(app: &App, access: &str) -> Value {
    app.patch(format!("{NOTES}/settings"), json!({ "access": access })).ok()
}

fn yank(app: &App, number: u32) {
    app.put(format!("{NOTES}/versions/{number}/yank"), json!({ "reason": "It leaks" })).ok();
}

fn public_listings(app: &App) -> Value {
    app.anonymous.get("skills?publisher=acme").ok()["skills"].take()
}

#[test]
fn a_new_skill_is_private_unless_the_call_or_its_publisher_says_otherwise() {
    let app = App::new();
    let publish = |name, query| {
        let call = app.call("POST", format!("publishers/acme/skills?{query}"));
        call.body(skill(name)).ok()["access"].take()
    };
    assert_eq!(publish("first", ""), "private");
    assert_json!(public_listings(&app), []);

    app.patch("publishers/acme/settings", json!({ "default_access": "listed" })).ok();
    assert_eq!(publish("first", ""), "private");
    assert_eq!(publish("first", "default_access=open"), "private");
    assert_eq!(publish("second", ""), "listed");
    assert_eq!(publish("third", "access=private"), "private");
    assert_like!(app.anonymous.get("publishers/acme").ok(), { "default_access": null });
}

#[test]
fn opening_a_skill_opens_the_latest_version_and_later_ones_and_others_only_by_name() {
    let (app, first) = with_notes();
    let (second, third) = (replace(&app, 2), replace(&app, 3));
    yank(&app, 3);
    assert_like!(set_access(&app, "open"), { "held_back": [3, 1] });
    let fourth = replace(&app, 4);
    let all = || [&first, &second, &third, &fourth].map(|it| app.anonymous.fetch_status(it));
    assert_eq!(all(), [401, 200, 401, 200]);
    assert_eq!(app.anonymous.get(format!("{NOTES}/versions/1")).ok()["access"], "listed");
    for route in
        ["/@acme/notes@1/.well-known/agent-skills/index.json", "skills/acme/notes/diff?from=1&to=2"]
    {
        assert!(app.anonymous.get(route).status() > 400, "{route}");
    }

    let open =
        |n| app.patch(format!("{NOTES}/settings"), json!({ "access": "open", "versions": [n] }));
    open(9).refused(400, "bad_request");
    open(1).ok();
    assert_eq!(all(), [200, 200, 401, 200]);
    set_access(&app, "private");
    assert_eq!(all(), [401; 4]);
}

#[test]
fn publishing_an_open_version_opens_no_earlier_one() {
    let (app, first) = with_notes();
    let second = app.publish("acme", version(2), "replace=true&access=open");
    assert_eq!([&first, &second].map(|it| app.anonymous.fetch_status(it)), [401, 200]);
}

#[test]
fn a_private_version_stays_unknown_when_a_later_one_is_listed_or_open() {
    for access in ["listed", "open"] {
        let (app, _) = with_notes();
        let known = || app.anonymous.get(NOTES).ok()["versions"].each("version");
        set_access(&app, "private");
        app.publish("acme", version(2), &format!("replace=true&access={access}"));
        assert_eq!(known(), [2], "{access}");
        yank(&app, 2);
        assert_eq!(known(), [2], "{access}");
        assert_json!(public_listings(&app), []);
    }
}

#[test]
fn whoever_may_not_download_a_version_cannot_confirm_a_guess_at_it() {
    let (app, _) = with_notes();
    let (stranger, real) = (app.account(), app.get(NOTES).ok());
    for route in
        [NOTES, "skills?publisher=acme", "/@acme/notes", "/@acme/notes?host=codex", "/@acme"]
    {
        assert_lacks(&stranger.get(route).send().text(), hex_of(&real));
    }
    assert_ne!(real["size"].number() % 1024, 0);
    assert_ne!(real["tokens"]["body"].number() % 100, 0);
    assert_like!(stranger.get(NOTES).ok(), {
        "digest": null, "size": 1024, "tokens": { "body": 100 },
    });

    let guess = |digest: &str| {
        let agent =
            json!({ "name": "guesser", "skills": [{ "skill": "@acme/notes", "digest": digest }] });
        let problem = stranger.post("agents", agent).refused(404, "skill_unavailable");
        problem["detail"].str().replace(digest, "")
    };
    assert_eq!(guess(real["digest"].str()), guess(&format!("sha256:{}", "0".repeat(64))));
}

#[test]
fn a_member_who_is_removed_loses_their_grants_and_a_revocation_says_what_still_gives_access() {
    let (app, first) = with_notes();
    let member = app.member("acme", "reader");
    let grant = |kind: &str| {
        app.post(format!("{NOTES}/grants"), json!({ "to": { kind: member.name } })).ok()
    };
    let revoke = |grant: &Value| app.delete(format!("{NOTES}/grants/{}", grant["id"])).ok();
    let remove = || app.delete(format!("publishers/acme/members/{}", member.name)).ok();
    assert_json!(revoke(&grant("account")), { "through": ["membership"] });
    grant("account");
    assert_json!(remove(), null);
    assert_eq!(member.fetch_status(&first), 404);

    member.post("publishers", json!({ "name": member.name })).ok();
    let grants = [grant("account"), grant("publisher")];
    assert_json!(revoke(&grants[0]), { "through": ["grant"] });
    assert_json!(revoke(&grants[1]), null);

    let link = app.post("invitations", json!({ "publisher": "acme" })).ok();
    member.post("join", json!({ "invitation": link["url"] })).ok();
    grant("publisher");
    assert_json!(remove(), { "through": ["grant"] });
}

#[test]
fn a_publishers_log_does_not_tell_what_members_call_their_tokens_and_agents() {
    let (app, _) = with_notes();
    let member = app.member("acme", "reader");
    member.post("tokens", json!({ "name": "job-hunt", "scopes": ["read"] })).ok();
    member.post("agents", json!({ "name": "job-hunt" })).ok();
    assert_eq!(app.items("publishers/acme/audit").each("subject")[..2], ["an agent", "a token"]);
    assert_eq!(member.items("audit")[0]["subject"], "job-hunt");
}

#[test]
fn a_version_comes_back_after_a_yank_or_a_delete_only_when_that_is_asked_for() {
    let delete = |app: &App, number| drop(app.delete(format!("{NOTES}/versions/{number}")).ok());
    for withdraw in [yank, delete] {
        let (app, _) = with_notes();
        replace(&app, 2);
        withdraw(&app, 2);
        for query in ["replace=true&dry_run=true", "replace=true&dry_run=false"] {
            app.upload("acme", version(2), query).refused(409, "withdrawn");
        }
        assert_eq!(app.get(NOTES).ok()["version"], 1);
        app.publish("acme", version(2), "replace=true&allow_withdrawn=true");
        assert_like!(replace(&app, 2), { "created": false, "version": 3 });
    }
}

#[test]
fn nobody_gets_a_blocked_version_but_a_backup_until_that_is_undone() {
    let (app, first) = with_notes();
    set_access(&app, "open");
    replace(&app, 2);
    replace(&app, 1);
    let pin = json!({ "name": "a", "skills": [{ "skill": "@acme/notes", "version": 1 }] });
    let agent = app.holder_of(&app.post("agents", pin).ok());
    assert_eq!(app.anonymous.fetch_status(&first), 200);

    // Version 3 has the bytes of version 1.
    app.put(format!("{NOTES}/versions/3/yank"), json!({ "reason": "Harmful", "block": true })).ok();
    yank(&app, 1);
    for route in [
        package_url(&first),
        file_url(&first, "SKILL.md"),
        format!("{NOTES}/versions/1/contents"),
        format!("{NOTES}/versions/1/package.tar.gz"),
    ] {
        app.anonymous.get(&route).refused(410, "blocked");
        app.get(&route).refused(410, "blocked");
    }
    assert_eq!(agent.fetch_status(&first), 404);
    assert_like!(app.get("agents/a").ok()["skills"], [
        { "state": "blocked", "yanked": "It leaks" },
    ]);
    app.upload("acme", version(1), "replace=true&allow_withdrawn=true").refused(409, "withdrawn");
    assert_eq!(app.get(format!("admin/packages/{}", hex_of(&first))).status(), 200);

    app.delete(format!("{NOTES}/versions/1/yank")).ok();
    assert_eq!(agent.fetch_status(&first), 200);
}

#[test]
fn a_new_skill_of_a_deleted_ones_name_reaches_neither_its_grantees_nor_its_agents() {
    let (app, _) = with_notes();
    let (buyer, member) = (app.account(), app.member("acme", "reader"));
    app.post(format!("{NOTES}/grants"), json!({ "to": { "account": buyer.name } })).ok();
    let follow = json!({ "skill": "@acme/notes", "follow": true });
    let agent =
        app.holder_of(&member.post("agents", json!({ "name": "a", "skills": [follow] })).ok());
    app.delete(NOTES).ok();
    let unrelated = replace(&app, 2);
    assert_json!(app.items(format!("{NOTES}/grants")), []);
    assert_eq!(buyer.fetch_status(&unrelated), 404);

    let set = member.put("agents/a/skills", json!({ "skills": [follow] })).ok();
    assert_like!(set["skills"], [{ "state": "deleted", "ended": true }]);
    assert_eq!(agent.fetch_status(&unrelated), 404);
    member.post("agents/a/skills", follow).ok();
    assert_eq!(agent.fetch_status(&unrelated), 200);
}
