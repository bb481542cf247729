//! Uploads that wait until a second person approves them.

use crate::support::*;

/// In every upload that waits, and in nothing that is published.
const MARKER: &str = "zqxwaiting";

/// @acme requires review, and has version 1 of `notes`, which is listed.
struct Team {
    app: App,
    author: Client,
    reviewer: Client,
}

fn team() -> Team {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    let (author, reviewer) = (app.member("acme", "publisher"), app.member("acme", "publisher"));
    let on = json!({ "require_review": true });
    author.patch("publishers/acme/settings", on.clone()).refused(403, "forbidden");
    app.member("acme", "owner").patch("publishers/acme/settings", on).ok();
    Team { app, author, reviewer }
}

fn marked(name: &str) -> Skill {
    skill(name).description(format!("Says {MARKER}.")).body(format!("!`echo {}`\n", unique(MARKER)))
}

#[track_caller]
fn submit(client: &Client, skill: &Skill, query: &str) -> Value {
    let reply = client.upload("acme", skill, &format!("replace=true&{query}")).send();
    assert_eq!(reply.status, 202, "{}", reply.text());
    reply.json()
}

fn route(upload: &Value, rest: &str) -> String {
    format!("reviews/{}{rest}", upload["review"])
}

fn approve(client: &Client, upload: &Value) -> Call {
    client.post(route(upload, "/approve"), json!({ "digest": upload["digest"] }))
}

fn reject(client: &Client, upload: &Value) -> Call {
    client.post(route(upload, "/reject"), json!({ "reason": "It <b>runs</b> a command." }))
}

fn used(app: &App) -> u64 {
    app.get("publishers/acme").ok()["storage"]["used"].number()
}

#[track_caller]
fn assert_sound(app: &App) {
    let mut cursor = Value::Null;
    loop {
        let mut step = app.post("admin/fsck", json!({ "cursor": cursor })).ok();
        assert_json!(step["items"], []);
        cursor = step["next_cursor"].take();
        if cursor.is_null() {
            return;
        }
    }
}

#[test]
fn what_waits_is_in_no_route_and_changes_no_setting() {
    let Team { app, author, .. } = team();
    let skills = json!([{ "skill": "@acme/notes", "follow": true }]);
    app.post("publishers/acme/sets", json!({ "name": "all", "skills": skills })).ok();
    let reader = app.member("acme", "reader");
    let agent =
        app.holder_of(&reader.post("agents", json!({ "name": "bot", "skills": skills })).ok());
    let query = format!("access=open&store_description={MARKER}");
    let uploads = ["notes", "fresh"].map(|name| submit(&author, &marked(name), &query));
    assert_like!(uploads[0], { "version": null, "created": false, "waiting": true, "access": "open" });

    for client in [&app.anonymous, &reader, &author, &app] {
        for route in [
            "skills",
            "skills?shelf=mine",
            "skills?q=says",
            "skills/acme/notes",
            "skills/acme/notes/settings",
            "publishers/acme/sets/all",
            "/",
            "/@acme",
            "/@acme/notes",
            "/@acme/notes/files",
            "/@acme/marketplace.json",
            "/@acme/.well-known/agent-skills/index.json",
            "/@acme/.well-known/skills/index.json",
            "agents/bot",
            "agents/bot/marketplace.json",
        ] {
            let reply = client.get(route).send().transcript();
            for secret in [MARKER, "fresh", hex_of(&uploads[0])] {
                assert_lacks(&reply, secret);
            }
        }
        for route in
            ["fresh", "notes/versions/2", "notes/versions/2/contents", "notes/diff?from=1&to=2"]
        {
            assert!(
                [401, 404].contains(&client.get(format!("skills/acme/{route}")).status()),
                "{route}"
            );
        }
    }
    for client in [&app.anonymous, &reader, &agent, &author, &app] {
        for url in uploads.iter().flat_map(|it| [package_url(it), file_url(it, "SKILL.md")]) {
            assert!([401, 404].contains(&client.get(url).status()));
        }
    }
    for rest in ["", "/changes", "/package.zip"] {
        reader.get(route(&uploads[0], rest)).refused(404, "not_found");
    }
    reader.get("publishers/acme/reviews").refused(403, "forbidden");
    let load = json!({ "jsonrpc": "2.0", "id": 1, "method": "prompts/get", "params": { "name": "notes" } });
    assert_contains(&agent.post("/mcp", load).send().text(), "List the changes.");
    assert_like!(app.get("skills/acme/notes").ok(), { "version": 1, "access": "listed" });
}

#[test]
fn approving_publishes_it_with_its_settings_and_records_both_people() {
    let Team { app, author, reviewer } = team();
    let query = format!("access=open&store_description=Notes&source_commit={}", "a".repeat(40));
    let upload = submit(&author, &marked("notes"), &query);
    let waiting = used(&app);
    assert_like!(reviewer.items("publishers/acme/reviews?status=waiting"), [{
        "author": author.name, "access": "open", "store_description": "Notes", "own": false,
    }]);
    assert_like!(reviewer.get(route(&upload, "/changes")).ok(), {
        "from": 1, "files": [{ "path": "SKILL.md", "change": "modified" }],
        "risks": { "capabilities": [{ "kind": "shell" }] },
    });
    let package = reviewer.get(route(&upload, "/package.zip")).send();
    assert_eq!(digest_of(package.bytes), upload["digest"]);

    assert_like!(approve(&reviewer, &upload).ok(), { "status": "approved", "version": 2, "decided_by": reviewer.name });
    let listing = app.anonymous.get("skills/acme/notes").ok();
    assert_like!(listing, {
        "version": 2, "digest": upload["digest"], "access": "open", "description": "Notes",
        "provenance": { "account": author.name, "approved_by": reviewer.name, "source": { "commit": "a".repeat(40) } },
    });
    assert_eq!(listing["provenance"]["approved_at"], listing["published_at"]);
    app.anonymous.assert_fetches(&upload);
    assert_eq!(used(&app), waiting);
    approve(&reviewer, &upload).refused(409, "review_closed");
    let log = app.items("publishers/acme/audit");
    for (action, actor) in
        [("review.request", &author), ("review.approve", &reviewer), ("version.publish", &author)]
    {
        let event = json!({ "action": action, "actor": actor.name });
        assert!(log.list().iter().any(|it| is_like(it, &event)), "{event} in {log}");
    }
    assert_sound(&app);
}

#[test]
fn neither_an_uploader_of_the_digest_nor_a_machine_nor_a_reader_approves() {
    let Team { app, author, reviewer } = team();
    let notes = marked("notes");
    let first = submit(&author, &notes, "");
    let token =
        author.post("tokens", json!({ "name": "other", "scopes": ["read", "manage"] })).ok();
    let job = app.job("acme", "https://git.test/a/b", &"a".repeat(40));
    for client in [&author, &author.session(), &app.holder_of(&token), &job] {
        approve(client, &first).refused(403, "not_a_reviewer");
    }
    reject(&job, &first).refused(403, "not_a_reviewer");
    approve(&app.member("acme", "reader"), &first).refused(404, "not_found");

    // Sending it again, as another account, does not change who wrote it.
    assert_eq!(submit(&reviewer, &notes, "")["review"], first["review"]);
    let second = submit(&job, &notes, "");
    approve(&author, &second).refused(403, "not_a_reviewer");
    approve(&reviewer, &second).ok();

    let own = submit(&app, &marked("fresh"), "");
    approve(&app, &own).refused(403, "not_a_reviewer");
}

#[test]
fn a_later_upload_does_not_ride_on_an_approval() {
    let Team { app, author, reviewer } = team();
    let first = submit(&author, &marked("fresh"), "");
    let fresh = marked("fresh");
    author.upload("acme", &fresh, "").refused(409, "other_waits");
    let second = submit(&author, &fresh, "");
    let third = submit(&author, &fresh, "access=open");
    for earlier in [&first, &second] {
        assert_contains(
            approve(&reviewer, earlier).refused(409, "review_closed")["detail"].str(),
            "replaced",
        );
    }
    reviewer
        .post(route(&third, "/approve"), json!({ "digest": first["digest"] }))
        .refused(409, "wrong_digest");
    app.get("skills/acme/fresh").refused(404, "not_found");
    approve(&reviewer, &third).ok();
    app.assert_stores_just_what_is_listed();
    assert_sound(&app);
}

#[test]
fn rejecting_or_withdrawing_frees_the_package_and_a_rejected_one_does_not_just_come_back() {
    let Team { app, author, reviewer } = team();
    let (before, notes) = (used(&app), marked("notes"));
    let withdraw = |client: &Client, upload| client.post(route(upload, "/withdraw"), json!({}));
    let first = submit(&author, &notes, "");
    withdraw(&reviewer, &first).refused(403, "not_the_author");
    assert_eq!(withdraw(&author, &first).ok()["status"], "withdrawn");

    let second = submit(&author, &notes, "");
    reviewer.post(route(&second, "/reject"), json!({ "reason": " " })).refused(400, "bad_request");
    reject(&reviewer, &second).ok();
    assert_eq!((used(&app), app.objects().len()), (before, 1));
    author.get(route(&second, "/package.zip")).refused(409, "review_closed");
    assert_contains(&author.get(format!("/{}", route(&second, ""))).send().text(), "&lt;b&gt;runs");
    let again = author.upload("acme", &notes, "replace=true").refused(409, "withdrawn");
    assert_contains(again["detail"].str(), "rejected in review");
    approve(&reviewer, &submit(&author, &notes, "allow_withdrawn=true")).ok();
}

#[test]
fn a_waiting_package_counts_in_the_quota_and_outlasts_upkeep_and_a_delete_of_its_twin() {
    let Team { app, author, reviewer } = team();
    let (before, fresh) = (used(&app), marked("fresh"));
    app.publish("other", &fresh, "");
    let upload = submit(&author, &fresh, "");
    let size = reviewer.get(route(&upload, "")).ok()["size"].number();
    assert_eq!(used(&app), before + size);
    app.patch("publishers/acme", json!({ "quota": before + size })).ok();
    author.upload("acme", any_skill(), "").refused(403, "quota_exceeded");

    app.delete("skills/other/fresh").ok();
    app.advance(DAY);
    app.upkeep();
    assert_sound(&app);
    assert_like!(app.items("admin/packages")[0], { "digest": upload["digest"], "size": size });
    let (backup, defect) = (format!("admin/packages/{}", hex_of(&upload)), "/defect");
    assert_eq!(digest_of(app.get(&backup).send().bytes), upload["digest"]);
    let objects = std::mem::take(&mut *app.memory.blobs.lock());
    assert_like!(app.get(backup + defect).ok(), { "code": "missing_package", "subject": "@acme/fresh in review 1" });
    *app.memory.blobs.lock() = objects;

    approve(&reviewer, &upload).ok();
    assert_eq!(app.sound_versions("fresh"), [1]);
}

#[test]
fn approving_holds_the_upload_to_what_has_changed_meanwhile() {
    let Team { app, author, reviewer } = team();
    let upload = submit(&author, &marked("notes"), "access=open");
    app.restart(&[("SKILLPIN_FORBID", "shell")]);
    approve(&reviewer, &upload).refused(422, "forbidden_capability");
    app.restart(&[("SKILLPIN_WHO_OPENS", "operator")]);
    approve(&app, &upload).refused(403, "restricted");
    app.restart(&[]);
    app.put("skills/acme/notes/binding", json!({ "proof": true })).ok();
    approve(&reviewer, &upload).refused(409, "bound");
    app.put("skills/acme/notes/binding", json!({})).ok();

    app.patch("skills/acme/notes/settings", json!({ "access": "private" })).ok();
    approve(&reviewer, &upload).ok();
    assert_like!(app.get("skills/acme/notes").ok(), { "version": 2, "access": "private" });
}

#[test]
fn a_dry_run_or_an_unchanged_skill_asks_for_no_review_and_turning_it_off_publishes_nothing() {
    let Team { app, author, reviewer } = team();
    assert_like!(author.publish("acme", skill("notes"), ""), { "version": 1, "created": false });
    assert_like!(author.publish("acme", marked("fresh"), "dry_run=true"), { "version": null, "waiting": true });
    assert_json!(app.items("publishers/acme/reviews"), []);

    let upload = submit(&author, &marked("notes"), "");
    app.patch("publishers/acme/settings", json!({ "require_review": false })).ok();
    assert_eq!(app.sound_versions("notes"), [1]);
    author.publish("acme", skill("notes").body("Newer."), "replace=true");
    approve(&reviewer, &upload).refused(409, "review_closed");
    app.assert_stores_just_what_is_listed();
}

#[test]
fn whatever_meets_an_approval_at_any_step_one_of_the_two_wins() {
    let Team { app, author, reviewer } = team();
    for rival in ["approve", "reject", "upload"] {
        for at in 0.. {
            let name = unique("skill");
            let upload = submit(&author, &marked(&name), "");
            let other = match rival {
                "approve" => approve(&app, &upload),
                "reject" => reject(&app, &upload),
                _ => author.upload("acme", marked(&name), "replace=true"),
            };
            let Some((approval, other)) = app.interleaved(at, approve(&reviewer, &upload), other)
            else {
                assert!(at > 3);
                break;
            };
            if approval.status != 200 {
                approval.refused(409, "review_closed");
                other.ok();
            } else if rival != "upload" {
                other.refused(409, "review_closed");
            }
            let is_published = approval.status == 200 || rival == "approve";
            assert_eq!(app.sound_versions(&name).len(), usize::from(is_published), "{rival} {at}");
        }
    }
    assert_sound(&app);
}

#[test]
fn an_upload_that_meets_the_switch_is_never_published_after_it() {
    for at in 0.. {
        let app = App::in_use();
        let on = app.patch("publishers/acme/settings", json!({ "require_review": true }));
        let Some((upload, _)) = app.interleaved(at, app.upload("acme", skill("notes"), ""), on)
        else {
            return assert!(at > 2);
        };
        assert_eq!(upload.status, 202, "{at}");
    }
}

#[test]
fn the_page_shows_the_diff_and_the_capabilities_and_its_form_approves() {
    let Team { author, reviewer, .. } = team();
    let upload =
        submit(&author, &marked("notes").file("references/a.md", "<script>"), "access=open");
    let (path, browser) = (format!("/{}", route(&upload, "")), reviewer.session());
    let page = browser.get(&path).send().text();
    for part in [
        "2 files changed from version 1",
        MARKER,
        "By itself",
        "makes the skill open",
        "Findings",
        "&lt;script&gt;",
        "Approve and publish",
    ] {
        assert_contains(&page, part);
    }
    assert_lacks(&author.session().get(&path).send().text(), "Approve and publish");
    assert_contains(&browser.get(format!("{path}/files?path=SKILL.md")).send().text(), MARKER);
    assert_contains(&browser.get("/publishers/acme/reviews").send().text(), &path);
    let form = json!({ "digest": upload["digest"] });
    assert_eq!(browser.call("POST", format!("{path}/approve")).form(&form).status(), 303);
    assert_contains(&browser.get(&path).send().text(), "It is version 2.");
    assert_contains(&browser.get("/@acme/notes").send().text(), "Approved by");
}

#[test]
fn going_back_to_the_latest_version_withdraws_ones_own_upload() {
    let Team { app, author, reviewer } = team();
    let upload = submit(&author, &marked("notes"), "");
    reviewer.publish("acme", skill("notes"), "replace=true");
    assert_eq!(app.get(route(&upload, "")).ok()["status"], "waiting");
    author.publish("acme", skill("notes"), "replace=true");
    assert_eq!(app.get(route(&upload, "")).ok()["status"], "replaced");
    assert_sound(&app);
}

#[test]
fn the_same_bytes_keep_their_proof_and_take_a_new_note() {
    let Team { app, author, .. } = team();
    let (job, fresh) =
        (app.job("acme", "https://github.com/acme/skills", &"1".repeat(40)), marked("fresh"));
    let proved = submit(&job, &fresh, "");
    assert_eq!(submit(&author, &fresh, "")["review"], proved["review"]);
    let noted = submit(&job, &fresh, "note=New.");
    assert_like!(app.get(route(&noted, "")).ok(), { "note": "New.", "source": { "proved": true } });
}
