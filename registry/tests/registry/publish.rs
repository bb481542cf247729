//! Uploading: what makes a version, and what is refused without a trace.

use crate::support::*;

#[test]
fn a_skill_is_published_and_its_digest_fetches_the_canonical_bytes() {
    let app = App::new();
    let reply = app.upload("acme", skill("notes").file("references/é.md", "Style.\n"), "").send();
    assert_eq!(reply.status, 201);
    let version = reply.json();
    assert_like!(version, { "name": "notes", "version": 1, "access": "listed" });
    assert_like!(app.anonymous.get(reply.header("Location").unwrap()).ok(), {
        "publisher": "acme", "digest": null, "readable": false,
    });

    let bytes = app.get(package_url(&version)).send().bytes;
    assert_eq!(version["digest"], digest_of(&bytes));
    assert_like!(app.publish("copy", bytes, ""), { "digest": version["digest"] });
}

#[test]
fn a_repeat_changes_nothing_other_bytes_need_replace_and_replace_keeps_the_settings() {
    let app = App::new();
    let [first, second] = ["One.", "Two."].map(|body| skill("notes").body(body));
    app.publish("acme", &first, "replace=true&access=open&store_description=Ours.");
    let log = app.get("publishers/acme/audit").ok();
    for query in ["", "replace=true"] {
        let again = app.upload("acme", &first, query).send();
        assert_like!((again.status, again.json()), [200, { "version": 1, "created": false }]);
    }
    app.upload("acme", &second, "").refused(409, "name_taken");
    assert_eq!(app.get("publishers/acme/audit").ok(), log);

    app.publish("acme", &second, "replace=true");
    assert_like!(app.get("skills/acme/notes").ok(), {
        "version": 2, "access": "open", "description": "Ours.",
    });
    assert_like!(app.publish("acme", &first, "replace=true"), { "version": 3 });
    app.publish("acme", &first, "access=private");
    assert_like!(app.get("skills/acme/notes").ok(), { "version": 3, "access": "private" });
}

#[test]
fn twenty_simultaneous_replaces_give_distinct_consecutive_versions_all_fetchable() {
    let app = App::new();
    let replace = |n: u32| app.upload("acme", skill("notes").body(n.to_string()), "replace=true");
    let versions: Vec<_> = together((0..20).map(replace)).iter().map(Reply::ok).collect();
    assert_eq!(sorted(versions.iter().map(|it| it["version"].number())), sorted(1..=20));
    let log = app.items("publishers/acme/audit");
    for version in &versions {
        let (number, digest) = (&version["version"], &version["digest"]);
        let listing = app.get(format!("skills/acme/notes/versions/{number}")).ok();
        assert_like!(listing, { "digest": digest });
        app.assert_fetches(version);
        let event = log.list().iter().find(|it| it["detail"] == *digest).unwrap();
        assert_eq!(event["subject"], format!("@acme/notes@{number}"));
    }
}

#[test]
fn of_simultaneous_first_uploads_one_takes_the_name() {
    let race = |body: fn(u32) -> String| {
        let app = App::new();
        let upload = |index| app.upload("acme", skill("notes").body(body(index)), "");
        sorted(statuses(&together((0..8).map(upload))))
    };
    assert_eq!(race(|index| index.to_string()), [201, 409, 409, 409, 409, 409, 409, 409]);
    assert_eq!(race(|_| "Same.".into()), [200, 200, 200, 200, 200, 200, 200, 201]);
}

#[test]
fn a_dry_run_previews_the_listing_that_the_upload_then_gives() {
    let app = App::new();
    let notes = skill("notes").more(format!("license: {}", "x".repeat(300)));
    let query = "store_description=+Writes+notes.+";
    let dry = app.upload("acme", &notes, &format!("{query}&dry_run=true")).send();
    let mut preview = dry.json()["preview"].take();
    assert_eq!(dry.status, 200);
    assert_eq!(preview["description"], "Writes notes.");
    assert_eq!(preview["license"].str().chars().count(), 201);
    app.anonymous.get("publishers/acme").refused(404, "not_found");
    app.publish("acme", &notes, query);
    let listings = &app.get("skills?publisher=acme").ok()["skills"];
    preview["published_at"] = listings[0]["published_at"].str().into();
    assert_json!(listings, [preview]);
}

#[track_caller]
fn assert_nothing_is_stored(app: &App) {
    assert_json!(app.objects(), []);
    for table in ["publishers", "skills", "versions", "packages", "audit_events"] {
        assert_json!(app.sql(format!("SELECT * FROM {table}")), []);
    }
}

#[test]
fn an_invalid_upload_says_why_and_stores_nothing() {
    let app = App::new();
    let invalid = app.upload("acme", skill("Not Kebab"), "").refused(422, "invalid_skill");
    assert_contains(invalid["detail"].str(), "line 2");
    assert_like!(invalid["report"]["skills"][0]["findings"][0], {
        "rule": "invalid-name", "line": 2,
    });
    let escape =
        app.upload("acme", any_skill().file("../out", ""), "").refused(422, "invalid_skill");
    assert_contains(escape["detail"].str(), "../out");
    for bytes in [Vec::new(), random_bytes(500), Vec::from(any_skill())[..60].to_vec()] {
        app.upload("acme", bytes, "").refused(422, "invalid_skill");
    }
    let two = tar_gz(["a/SKILL.md", "b/SKILL.md"].map(|path| (path, any_skill().skill_md())));
    let several = app.upload("acme", two, "").refused(422, "several_skills");
    assert_contains(several["detail"].str(), "one skill an upload");

    let part = b"--x\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n";
    let form = [part, &*Vec::from(any_skill()), b"\r\n--x--\r\n"].concat();
    let form =
        app.upload("acme", form, "").header("Content-Type", "multipart/form-data; boundary=x");
    assert_contains(form.refused(400, "bad_request")["detail"].str(), "--data-binary");
    let long = format!("store_description={}", "x".repeat(1025));
    for query in ["acess=private", "access=secret", &long] {
        app.upload("acme", any_skill(), query).refused(400, "bad_request");
    }
    app.upload("not a name", any_skill(), "").refused(400, "bad_request");
    assert_nothing_is_stored(&app);
}

#[test]
fn an_oversized_upload_says_why_and_stores_nothing() {
    let app = App::new();
    let bomb = app.upload("acme", any_skill().file("big.bin", vec![0; 33 * MIB]), "");
    assert_regex(bomb.refused(413, "too_large")["detail"].str(), r"32 MiB.*big\.bin");
    let many = any_skill().files((0..4096).map(|index| (format!("f{index}"), "")));
    app.upload("acme", many, "").refused(413, "too_large");
    app.upload("acme", vec![0; 41 * MIB], "").refused(413, "too_large");
    app.upload("acme", vec![0; 41 * MIB], "").chunked().refused(413, "too_large");
    assert_nothing_is_stored(&app);
}

#[test]
fn a_skill_at_every_limit_at_once_is_published_and_comes_back_whole() {
    let app = App::new();
    // A quote takes two bytes in JSON, which is how paths are passed to the database.
    let folder = "\"".repeat(250);
    let files: Vec<_> =
        (0..4095).map(|index| (format!("{folder}/{folder}/{index}"), random_bytes(8190))).collect();
    let (path, content) = files[999].clone();
    let version = app.publish("acme", any_skill().files(files), "access=open");
    app.anonymous.assert_fetches(&version);
    assert_eq!(app.anonymous.get(file_url(&version, &path)).send().bytes, content);
}

#[test]
fn an_operator_who_requires_ziggs_gets_an_instructions_only_store() {
    let app = App::with(&[("SKILLPIN_REQUIRED_HOSTS", "codex, ziggs")]);
    assert_like!(app.get("registry").ok(), { "required_hosts": ["codex", "ziggs"] });
    app.publish("acme", any_skill().file("references/a.md", "A."), "");
    let scripted = any_skill().file("scripts/run.sh", "#!/bin/sh\n");
    let problem = app.upload("acme", scripted, "").refused(422, "host_required");
    assert_regex(problem["detail"].str(), r"Ziggs.*scripts/run\.sh");
    assert_eq!(problem["report"]["skills"][0]["hosts"]["ziggs"]["verdict"], "rejects");
}

#[test]
fn litter_in_an_upload_does_not_count_against_its_package() {
    let app = App::with(&[("SKILLPIN_REQUIRED_HOSTS", "ziggs, magec")]);
    let littered = skill("notes").file(".DS_Store", "x");
    let dry = app.publish("acme", &littered, "dry_run=true");
    assert_json!(dry["report"]["skills"][0]["left_out"], [".DS_Store"]);
    app.publish("acme", &littered, "");
    app.publish("globex", skill("notes"), "");
    let hosts = &app.get("skills/globex/notes").ok()["hosts"];
    assert_eq!(hosts["ziggs"], "loads");
    assert_eq!(app.get("skills/acme/notes").ok()["hosts"], *hosts);
}

#[test]
fn a_quota_holds_against_simultaneous_uploads_and_deleting_frees_it() {
    let app = App::new();
    app.post("publishers", json!({ "name": "acme" })).ok();
    app.patch("publishers/acme", json!({ "quota": 25_000 })).ok();
    let upload = |n| app.upload("acme", skill(&format!("s{n}")).body("x".repeat(10_000)), "");
    let statuses = statuses(&together((0..5).map(upload)));
    assert_eq!(sorted(statuses.clone()), [201, 201, 403, 403, 403]);
    upload(5).refused(403, "quota_exceeded");
    let kept = statuses.iter().position(|status| *status == 201).unwrap();
    assert_eq!(upload(kept).status(), 200);

    app.delete(format!("skills/acme/s{kept}")).ok();
    let size = app.get("skills?publisher=acme").ok()["skills"][0]["size"].number();
    assert_json!(app.get("publishers/acme").ok()["storage"], { "used": size, "quota": 25_000 });
    assert_eq!(upload(5).status(), 201);
}

#[test]
fn only_a_publishers_own_latest_versions_need_no_upload() {
    let app = App::new();
    let publish = |publisher, name, body: &str| {
        app.publish(publisher, skill(name).body(body), "replace=true")["digest"].take()
    };
    let digests = [
        publish("acme", "notes", "Old."),
        publish("acme", "notes", "New."),
        publish("acme", "yanked", "A."),
        publish("acme", "waits", "A."),
        publish("other", "theirs", "A."),
    ];
    app.put("skills/acme/yanked/versions/1/yank", json!({ "reason": "Wrong." })).ok();
    app.patch("publishers/acme/settings", json!({ "require_review": true })).ok();
    app.upload("acme", skill("waits").body("B."), "replace=true").ok();

    let ask =
        |digests: &[Value]| app.post("publishers/acme/unchanged", json!({ "digests": digests }));
    let again = app.upload("acme", skill("notes").body("New."), "").ok();
    assert_json!(ask(&digests).ok(), { "skills": [again] });
    ask(&vec![digests[0].clone(); 501]).refused(400, "bad_request");
}

#[test]
fn a_latest_version_that_the_settings_now_refuse_needs_its_upload() {
    let app = App::new();
    let skills = [
        skill("plain"),
        skill("script").file("scripts/a.sh", "#!/bin/sh\n"),
        skill("stray").file("notes.txt", "A."),
    ];
    let digests = skills.map(|it| app.publish("acme", it, "")["digest"].take());
    let unchanged = |setting| {
        app.restart(&[setting]);
        let reply = app.post("publishers/acme/unchanged", json!({ "digests": digests })).ok();
        reply["skills"].each("name")
    };
    assert_json!(unchanged(("SKILLPIN_FORBID", "script")), ["plain", "stray"]);
    assert_json!(unchanged(("SKILLPIN_REQUIRED_HOSTS", "magec")), ["plain", "script"]);
}
