//! What listings say that a skill can run, what a registry forbids, and versions stored before either.

use crate::support::*;

const ZIGGS: [(&str, &str); 1] = [("SKILLPIN_REQUIRED_HOSTS", "ziggs")];

fn runner(name: &str) -> Skill {
    skill(name).body("Today is !`date`.\n")
}

/// Makes the versions as the migration leaves those of an earlier Skillpin.
fn make_earlier(app: &App) {
    app.sql("UPDATE versions SET capabilities = NULL, instructions_only = 1");
}

fn unread(app: &App) -> usize {
    app.sql("SELECT id FROM versions WHERE capabilities IS NULL AND package_id > 0").list().len()
}

#[test]
fn a_listing_has_each_kind_once_and_a_reader_sees_the_places() {
    let app = App::new();
    let notes = skill("notes").body("!`date`\n!`whoami`\n").file("scripts/a.sh", "#!/bin/sh\n");
    let preview = app.publish("acme", &notes, "dry_run=true")["preview"].take();
    app.publish("acme", notes, "");
    let catalog = app.anonymous.get("skills").ok()["skills"][0].take();
    for listing in [preview, catalog, app.anonymous.get("skills/acme/notes").ok()] {
        assert_json!(listing["capabilities"], [
            { "kind": "shell", "automatic": true },
            { "kind": "script", "automatic": false },
        ]);
        assert_like!(listing, { "instructions_only": false, "withheld": false });
    }
    assert_contains(&app.anonymous.get("/").send().text(), "Runs by itself");
    assert_contains(&app.anonymous.get("/@acme/notes").send().text(), "Shell commands on load");
    let viewer = app.session().get("/@acme/notes/files").send().text();
    assert_regex(&viewer, r"What it can run.*whoami.*#L7.>SKILL\.md:7");
}

#[test]
fn an_earlier_version_claims_nothing_until_a_request_or_the_upkeep_has_read_it() {
    let app = App::new();
    for skill in [skill("plain"), runner("runs"), runner("other")] {
        app.publish("acme", skill, "");
    }
    let now = app.get("skills").ok();
    make_earlier(&app);
    for listing in app.get("skills").ok()["skills"].list() {
        assert_like!(listing, { "instructions_only": false, "capabilities": null });
    }
    assert_like!(app.anonymous.get("skills/acme/runs").ok(), {
        "instructions_only": false, "capabilities": [{ "kind": "shell" }],
    });
    assert_eq!(unread(&app), 2);
    app.upkeep();
    assert_eq!(app.get("skills").ok(), now);

    make_earlier(&app);
    assert_eq!(app.get("skills?instructions_only=true").ok()["skills"].each("name"), ["plain"]);
}

#[test]
fn reading_is_bounded_goes_on_where_it_stopped_and_passes_a_damaged_package() {
    let app = App::new();
    for _ in 0..25 {
        app.publish("acme", any_skill(), "");
    }
    let damaged = app.publish("acme", runner("damaged"), "");
    let key = app.objects().into_iter().find(|key| key.contains(hex_of(&damaged))).unwrap();
    let mut bytes = app.memory.blobs.lock()[&key].to_vec();
    bytes[60] ^= 1;
    app.memory.blobs.lock().insert(key, bytes.into());
    make_earlier(&app);

    let found = || app.get("skills?instructions_only=true&limit=100").ok()["skills"].list().len();
    assert_eq!([found(), found()], [19, 25]);
    app.upkeep();
    assert_like!(app.get("skills/acme/damaged").ok(), { "instructions_only": false, "capabilities": null });
    assert_contains(&app.log(), r#""event":"unread""#);
}

#[test]
fn whichever_call_fails_the_next_upkeep_reads_the_rest() {
    let app = App::new();
    app.publish("acme", skill("plain"), "");
    app.publish("acme", runner("runs"), "");
    let now = app.get("skills").ok();
    // The first upkeep also hashes the log's entries, which later ones need not.
    app.upkeep();
    make_earlier(&app);
    for call in 0..app.calls_of(|| app.upkeep()).len() {
        make_earlier(&app);
        let upkeep = || futures_executor::block_on(app.upkeep_much_later());
        assert!(app.with_fault(Fault::Fail, When::From(call), upkeep).0.is_err());
        app.upkeep();
        assert_eq!(app.get("skills").ok(), now);
    }
}

#[test]
fn a_forbidden_kind_is_refused_with_its_place() {
    let app = App::with(&[("SKILLPIN_FORBID", "Shell, script")]);
    assert_json!(app.get("registry").ok()["capability_policy"], {
        "forbid": ["shell", "script"], "instructions_only": false,
    });
    assert_contains(&app.get("/validate").send().text(), "no shell command and no script");
    app.publish("acme", any_skill().more("allowed-tools: Bash"), "");
    for query in ["", "dry_run=true"] {
        let upload = app.upload("acme", runner("notes").file("a.py", "pass\n"), query);
        assert_contains(
            upload.refused(422, "forbidden_capability")["detail"].str(),
            "has the shell command `date` in SKILL.md:6, the script `a.py`.",
        );
    }
    assert_eq!(app.objects().len(), 1);
}

#[test]
fn an_instructions_only_store_takes_tools_that_read_and_nothing_that_runs() {
    let app = App::with(&ZIGGS);
    let reading = any_skill().more("allowed-tools: Read").body("Fetch https://a.example/b.\n");
    app.publish("acme", reading, "");
    app.upload("acme", runner("notes"), "").refused(422, "forbidden_capability");
    let upload = app.upload("acme", any_skill().more("allowed-tools: Read Bash"), "");
    assert_contains(
        upload.refused(422, "forbidden_capability")["detail"].str(),
        "that run nothing, and this one has the allowed tool `Bash` in SKILL.md:4.",
    );
}

#[test]
fn a_stored_version_that_turns_out_to_run_is_withheld_and_kept() {
    let app = App::new();
    let plain = app.publish("acme", skill("plain"), "access=open");
    let runs = app.publish("acme", runner("runs"), "access=open");
    let (reader, publisher) = (app.member("acme", "reader"), app.member("acme", "publisher"));
    let skills = json!([{ "skill": "@acme/runs" }]);
    let agent =
        app.holder_of(&reader.post("agents", json!({ "name": "a", "skills": skills })).ok());
    app.restart(&ZIGGS);

    let tarball = "skills/acme/runs/versions/1/package.tar.gz";
    for (client, route) in [
        (&app.anonymous, package_url(&runs)),
        (&app.anonymous, file_url(&runs, "SKILL.md")),
        (&agent, package_url(&runs)),
        (&publisher, package_url(&runs)),
        (&reader, tarball.into()),
    ] {
        make_earlier(&app);
        for _unread_and_read in 0..2 {
            client.get(&route).refused(403, "withheld");
        }
    }
    app.anonymous.assert_fetches(&plain);
    let index = app.anonymous.get("/@acme/.well-known/agent-skills/index.json").ok();
    assert_eq!(index["skills"].each("name"), ["plain"]);
    assert_like!(reader.get("agents/a").ok()["skills"], [{ "state": "withheld" }]);
    reader
        .post("agents", json!({ "name": "b", "skills": skills }))
        .refused(404, "skill_unavailable");

    assert_like!(publisher.get("skills/acme/runs").ok(), { "withheld": true, "yanked": null });
    assert_contains(&publisher.get("/@acme/runs").send().text(), "This version is withheld");
    assert_eq!(publisher.get(tarball).status(), 200);
    assert_contains(&app.log(), r#""event":"withheld""#);
    make_earlier(&app);
    let stored = format!("admin/packages/{}", hex_of(&runs));
    assert_like!(app.get(format!("{stored}/defect")).ok(), {
        "code": "withheld", "state": "harmless", "subject": "@acme/runs@1",
    });
    assert_eq!(app.get(stored).status(), 200);

    app.restart(&[]);
    agent.assert_fetches(&runs);
}

#[test]
fn the_page_needs_a_yes_for_what_newly_runs_by_itself() {
    let app = App::new();
    let release = |body| app.publish("acme", skill("notes").body(body), "replace=true");
    let first = release("!`date`\n");
    app.post("agents", json!({ "name": "a" })).ok();
    let (browser, page) = (app.session(), "/agents/a/skills/acme/notes");
    let pinned_after = |form: Value| {
        assert_eq!(browser.call("POST", page).form(&form).status(), 303);
        app.get("agents/a").ok()["skills"][0]["pin"]["version"].as_u64()
    };
    for form in [json!({}), json!({ "follow": "true" }), json!({ "digest": first["digest"] })] {
        pinned_after(form);
        assert_json!(app.get("agents/a").ok()["skills"], []);
    }
    assert_regex(&browser.get(page).send().text(), "(?s)What it can run.*date.*allow_run");
    assert_eq!(pinned_after(json!({ "digest": first["digest"], "allow_run": "true" })), Some(1));

    let reworded = release("Today is !`date`\n");
    assert_lacks(&browser.get(page).send().text(), "allow_run");
    assert_eq!(pinned_after(json!({ "digest": reworded["digest"] })), Some(2));

    let more = release("Today is !`date`\n!`echo '<b>'`\n");
    for route in [page, "/@acme/notes/diff"] {
        let text = browser.get(route).send().text();
        assert_regex(&text, "(?s)New in version 3.*echo '&lt;b&gt;'.*sheet-head");
    }
    for form in [json!({ "digest": more["digest"] }), json!({ "follow": "true" })] {
        assert_eq!(pinned_after(form), Some(2));
    }
    assert_eq!(pinned_after(json!({ "digest": more["digest"], "allow_run": "true" })), Some(3));
}
