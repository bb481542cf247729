//! Who published a version and from where, and skills that are bound to a repository.

use crate::support::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const OURS: &str = "https://git.test/zqx/skills";
const THEIRS: &str = "https://git.test/other/tools";
const BINDING: &str = "skills/acme/tdd/binding";

/// Uploads other content each time, from a checkout.
fn from(client: &Client, repository: &str, path: &str) -> Call {
    let source =
        json!({ "source_repository": repository, "source_commit": COMMIT, "source_path": path });
    plain(client).query(&source)
}

fn plain(client: &Client) -> Call {
    client.upload("acme", skill("tdd").body(unique("Step")), "replace=true")
}

fn source(app: &App) -> Value {
    app.get("skills/acme/tdd").ok()["provenance"]["source"].take()
}

#[test]
fn a_version_records_its_account_and_what_the_client_says() {
    let app = App::in_use();
    let ada = app.member("acme", "publisher");
    plain(&ada).ok();
    assert_json!(app.get("skills/acme/tdd").ok()["provenance"], {
        "account": ada.name, "source": null, "approved_by": null, "approved_at": null,
    });
    let modified = json!({ "source_modified": true });
    from(&ada, "git@git.test:zqx/skills.git", "<b>/tdd").query(&modified).ok();
    assert_like!(source(&app), {
        "repository": OURS, "commit": COMMIT, "path": "<b>/tdd", "modified": true, "proved": false,
    });
    let page = app.get("/@acme/tdd").send().text();
    for part in [&ada.name, "&lt;b&gt;/tdd", "Not proved", "differ from those of that commit"] {
        assert_contains(&page, part);
    }
    app.delete("skills/acme/tdd").ok();
    assert_lacks(&app.sql("SELECT * FROM versions").to_string(), COMMIT);
}

#[test]
fn only_a_ci_jobs_token_proves_a_repository_and_a_commit() {
    let app = App::in_use();
    let commit = "f".repeat(40);
    let job = app.job("acme", OURS, &commit);
    from(&job, THEIRS, "tdd").ok();
    assert_like!(source(&app), {
        "repository": OURS, "commit": commit, "path": "tdd", "proved": true, "modified": true,
        "workflow": ".github/workflows/publish.yml", "ref": "refs/heads/main",
    });
    assert_contains(&app.get("/@acme/tdd").send().text(), "Proved by CI");
    from(&app.job("acme", OURS, COMMIT), OURS, "tdd").ok();
    assert_like!(source(&app), { "proved": true, "modified": false });

    let mirrored = json!({ "origin_repository": THEIRS, "origin_commit": COMMIT });
    job.upload("acme", skill("copy"), "").query(&mirrored).ok();
    assert_like!(app.get("skills/acme/copy").ok(), {
        "origin": { "repository": THEIRS },
        "provenance": { "source": { "repository": OURS, "path": null, "proved": true } },
    });
    for forged in ["proved", "source_proved", "source_workflow"] {
        from(&app, OURS, "tdd").query(&json!({ forged: true })).refused(400, "bad_request");
    }
}

#[test]
fn a_source_has_a_plain_form_and_no_credentials() {
    let app = App::new();
    for query in [
        json!({ "source_repository": "https://me:s3cret@git.test/a" }),
        json!({ "source_repository": "https://git.test" }),
        json!({ "source_commit": "0123456" }),
        json!({ "source_commit": COMMIT, "source_path": "../a" }),
        json!({ "source_commit": COMMIT, "source_path": "a\u{202e}b" }),
        json!({ "source_path": "a" }),
    ] {
        assert_lacks(&plain(&app).query(&query).refused(400, "bad_request").to_string(), "s3cret");
    }
    app.get("skills/acme/tdd").refused(404, "not_found");
}

#[test]
fn provenance_is_for_those_who_may_download_unless_an_owner_shows_it() {
    let app = App::in_use();
    let ada = app.member("acme", "publisher");
    from(&ada, OURS, "tdd").ok();
    app.post(
        "publishers/acme/sets",
        json!({ "name": "all", "skills": [{ "skill": "@acme/tdd" }] }),
    )
    .ok();
    let routes = [
        "skills",
        "skills?q=tdd",
        "skills/acme/tdd",
        "skills/acme/tdd/versions/1",
        "publishers/acme",
        "publishers/acme/sets/all",
        "/",
        "/@acme",
        "/@acme/tdd",
        "/@acme/+all",
        "/@acme/marketplace.json",
        "/@acme/.well-known/agent-skills/index.json",
    ];
    let stranger = app.account();
    for route in routes {
        for reply in [&app.anonymous, &stranger].map(|it| it.get(route).send()) {
            assert_eq!(reply.status, 200, "{route}");
            for fact in [&*format!("{}\"", ada.name), &format!("{}<", ada.name), "zqx", COMMIT] {
                assert_lacks(&reply.text(), fact);
            }
        }
    }
    app.post("skills/acme/tdd/grants", json!({ "to": { "account": stranger.name } })).ok();
    assert_eq!(stranger.get("skills/acme/tdd").ok()["provenance"]["account"], ada.name);

    let show = json!({ "show_provenance": true });
    ada.patch("publishers/acme/settings", show.clone()).refused(403, "forbidden");
    app.patch("publishers/acme/settings", show).ok();
    assert_like!(app.anonymous.get("skills?q=tdd").ok()["skills"], [{
        "digest": null, "provenance": { "account": ada.name, "source": { "commit": COMMIT } },
    }]);
    assert_contains(&app.anonymous.get("/@acme/tdd").send().text(), COMMIT);
}

#[test]
fn a_namesake_from_another_repository_or_folder_or_from_nowhere_is_refused() {
    let app = App::in_use();
    plain(&app).ok();
    from(&app, OURS, "skills/tdd").ok();
    let detail = from(&app, THEIRS, "tdd").refused(409, "bound")["detail"].take();
    for part in [OURS, THEIRS, "rebind or unbind"] {
        assert_contains(detail.str(), part);
    }
    from(&app, OURS, "team-b/tdd").refused(409, "bound");
    from(&app, THEIRS, "tdd").query(&json!({ "dry_run": true })).refused(409, "bound");
    assert_contains(plain(&app).refused(409, "bound")["detail"].str(), "names no repository");
    assert_eq!(from(&app, "ssh://git@GIT.test:22/ZQX/skills.git", "skills/tdd").ok()["version"], 3);
}

#[test]
fn only_an_owner_rebinds_or_unbinds_and_an_unbound_skill_stays_so() {
    let app = App::in_use();
    let (ada, owner) = (app.member("acme", "publisher"), app.member("acme", "owner"));
    from(&ada, OURS, "").ok();
    assert_like!(ada.get("skills/acme/tdd/settings").ok(), { "binding": { "repository": OURS, "path": "." } });
    ada.put(BINDING, json!({})).refused(403, "forbidden");
    owner.put(BINDING, json!({ "path": "tdd" })).refused(400, "bad_request");
    owner.put("skills/acme/absent/binding", json!({})).refused(404, "not_found");

    owner.put(BINDING, json!({ "repository": "git@git.test:other/tools.git" })).ok();
    from(&ada, OURS, "").refused(409, "bound");
    from(&ada, THEIRS, "any/where").ok();

    let form = |fields| owner.session().call("POST", "/@acme/tdd/binding").form(&fields).status();
    assert_eq!(form(json!({ "repository": "", "path": "", "was.binding": OURS })), 409);
    assert_eq!(form(json!({ "repository": "", "path": "", "was.binding": THEIRS })), 303);
    for call in [from(&ada, OURS, "a"), from(&ada, THEIRS, "b"), plain(&ada)] {
        call.ok();
    }
}

#[test]
fn a_mirror_is_bound_to_its_upstream_wherever_the_skill_moves_there() {
    let app = App::in_use();
    let mirror = |repository: &str, path: &str| {
        let origin = json!({ "origin_repository": repository, "origin_path": path, "origin_commit": COMMIT });
        plain(&app.job("acme", OURS, COMMIT)).query(&origin)
    };
    mirror(THEIRS, "tdd").ok();
    mirror(&format!("{THEIRS}.git"), "skills/tdd").ok();
    mirror("https://git.test/third/party", "tdd").refused(409, "bound");
    from(&app, OURS, "tdd").refused(409, "bound");
}

#[test]
fn a_demand_for_proof_takes_no_claim_and_outlasts_a_delete() {
    let app = App::in_use();
    from(&app, THEIRS, "tdd").ok();
    app.delete("skills/acme/tdd").ok();
    from(&app, OURS, "tdd").ok();
    app.put(BINDING, json!({ "repository": OURS, "proof": true })).ok();
    let claim = json!({ "origin_repository": OURS, "origin_commit": COMMIT });
    for _ in ["as it is", "deleted"] {
        assert_contains(from(&app, OURS, "tdd").refused(409, "bound")["detail"].str(), "only says");
        from(&app.job("acme", THEIRS, COMMIT), OURS, "tdd").query(&claim).refused(409, "bound");
        from(&app.job("acme", OURS, COMMIT), OURS, "tdd").ok();
        app.delete("skills/acme/tdd").ok();
    }
}

#[test]
fn of_two_first_uploads_from_two_repositories_one_is_refused() {
    let app = App::in_use();
    let replies = together([from(&app, OURS, "tdd"), from(&app, THEIRS, "tdd")]);
    assert_eq!(sorted(statuses(&replies)), [201, 409]);
}
