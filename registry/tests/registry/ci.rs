//! CI identities, and jobs that trade their tokens.

use skillpin_registry::ports::NetworkError;

use crate::support::issuer::{Issuer, merged};
use crate::support::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

struct Jobs {
    app: App,
    github: Issuer,
    owner: Client,
}

impl Jobs {
    /// `@acme` has the identity `release`, with these fields changed.
    fn with(fields: Value) -> Self {
        let app = App::new();
        let github =
            Issuer::serve(&app, "token.actions.githubusercontent.com", |_, _| unreachable!());
        app.post("publishers", json!({ "name": "acme" })).ok();
        let owner = app.member("acme", "owner");
        let jobs = Self { app, github, owner };
        jobs.add("acme", fields).ok();
        jobs
    }

    fn add(&self, publisher: &str, fields: Value) -> Call {
        let usual = json!({ "name": "release", "repository": "Acme-Inc/skills", "workflow": "release.yml" });
        self.owner.post(format!("publishers/{publisher}/ci"), merged(&[&usual, &fields]))
    }

    fn id_token(&self, claims: &Value) -> String {
        let usual = json!({
            "sub": "repo", "aud": ORIGIN, "jti": unique("id"), "repository": "acme-inc/Skills",
            "repository_owner_id": "77", "event_name": "push", "ref": "refs/heads/main", "sha": COMMIT,
            "workflow_ref": "acme-inc/Skills/.github/workflows/release.yml@refs/heads/main",
        });
        self.github.sign(&[&usual, claims])
    }

    fn trade(&self, claims: Value) -> Call {
        self.app
            .anonymous
            .post("ci/token", json!({ "token": self.id_token(&claims), "publisher": "@Acme" }))
    }

    #[track_caller]
    fn assert_refused(&self, claims: Value, words: &str) {
        assert_contains(self.trade(claims).refused(403, "job_refused")["detail"].str(), words);
    }
}

#[test]
fn a_job_publishes_for_half_an_hour_and_can_do_no_more() {
    let jobs = Jobs::with(json!({}));
    let job = jobs.app.holder_of(&jobs.trade(json!({})).ok());
    job.publish("acme", skill("notes"), "access=private");
    job.get("skills/acme/notes").ok();
    job.upload("other", any_skill(), "").refused(403, "forbidden");
    job.post("tokens", json!({ "name": "x", "scopes": ["read"] })).refused(403, "missing_scope");
    job.post("publishers", json!({ "name": "new" })).refused(403, "missing_scope");
    jobs.app.anonymous.post("session", json!({ "token": job.token })).refused(400, "bad_request");
    assert_eq!(jobs.owner.items("publishers/acme/audit")[0]["actor"], "CI release of @acme");
    assert_json!(jobs.owner.items("publishers/acme/members").each("account"), [jobs.owner.name]);

    jobs.app.advance(30 * MINUTE);
    job.get("me").refused(401, "invalid_token");
    jobs.app.upkeep();
    assert_json!(
        jobs.app.sql("SELECT key FROM tickets UNION SELECT id FROM credentials WHERE job NOT NULL"),
        []
    );
}

#[test]
fn a_flawed_or_replayed_token_is_named() {
    let jobs = Jobs::with(json!({}));
    for (flaw, words) in jobs.github.flaws() {
        jobs.assert_refused(flaw, words);
    }
    jobs.assert_refused(json!({ "jti": null }), "lacks a claim");
    jobs.assert_refused(
        json!({ "iss": "https://gitlab.com" }),
        "no publisher has a CI identity at",
    );
    jobs.app.anonymous.post("ci/token", json!({ "token": "a.b.c" })).refused(403, "job_refused");

    let same = || jobs.trade(json!({ "jti": "once" }));
    assert_eq!(sorted(statuses(&together([same(), same(), same()]))), [201, 403, 403]);
    jobs.app.upkeep();
    jobs.assert_refused(json!({ "jti": "once" }), "used before");

    *jobs.github.key.lock() = 1;
    jobs.assert_refused(json!({ "kid": 0 }), "does not list");
    jobs.trade(json!({})).ok();
    *jobs.github.fault.lock() = Some(NetworkError::TimedOut);
    jobs.trade(json!({})).refused(503, "provider_unavailable");
}

#[test]
fn a_job_must_match_in_all_that_the_identity_names() {
    let jobs = Jobs::with(json!({ "ref": "refs/tags/v*", "environment": "Production" }));
    let good = json!({ "ref": "refs/tags/v1", "environment": "production" });
    jobs.trade(good.clone()).ok();
    let workflow = |file: &str| json!({ "workflow_ref": format!("{file}@refs/heads/main") });
    for (claims, words) in [
        (json!({ "repository": "acme-inc/skills2" }), "@acme has no CI identity for"),
        (json!({ "repository_owner_id": "78" }), "owner's number `77`"),
        (workflow("acme-inc/Skills/.github/workflows/test.yml"), "test.yml"),
        (workflow("acme-inc/Skills/.github/workflows/release.yml@x.yml"), "needs the workflow"),
        (workflow("eve/skills/.github/workflows/release.yml"), "needs the workflow"),
        (json!({ "ref": "refs/heads/v1" }), "needs the ref"),
        (json!({ "environment": null }), "this job has none"),
        (json!({ "event_name": "pull_request_target" }), "pull_request_target"),
        (json!({ "event_name": "workflow_run" }), "workflow_run"),
    ] {
        jobs.assert_refused(merged(&[&good, &claims]), words);
    }
}

#[test]
fn a_reader_and_a_pull_request_only_read() {
    let jobs = Jobs::with(json!({}));
    jobs.add("acme", json!({ "name": "any", "role": "reader", "workflow": null })).ok();
    let other =
        json!({ "workflow_ref": "acme-inc/Skills/.github/workflows/test.yml@refs/heads/main" });
    assert_json!(jobs.trade(other).ok()["scopes"], ["read"]);
    assert_json!(jobs.trade(json!({ "event_name": "pull_request" })).ok()["scopes"], ["read"]);
    assert_like!(jobs.trade(json!({})).ok(), { "name": "release", "scopes": ["read", "publish"] });
}

#[test]
fn a_job_that_names_no_publisher_never_publishes_to_a_stranger() {
    let jobs = Jobs::with(json!({}));
    let publishers = || {
        let traded =
            jobs.app.anonymous.post("ci/token", json!({ "token": jobs.id_token(&json!({})) }));
        jobs.app.holder_of(&traded.ok()).get("me").ok()["publishers"].take()
    };
    assert_json!(publishers(), []);
    jobs.owner.post("publishers", json!({ "name": "acme-inc" })).ok();
    jobs.add("acme-inc", json!({})).ok();
    assert_json!(publishers(), ["acme-inc"]);
}

#[test]
fn removing_an_identity_ends_its_jobs_and_frees_its_name() {
    let jobs = Jobs::with(json!({}));
    let job = jobs.app.holder_of(&jobs.trade(json!({})).ok());
    jobs.add("acme", json!({})).refused(409, "handle_taken");
    jobs.owner.delete("publishers/acme/ci/release").ok();
    job.get("me").refused(401, "invalid_token");
    jobs.trade(json!({})).refused(403, "job_refused");
    jobs.add("acme", json!({ "owner_id": "5" })).ok();
    jobs.assert_refused(json!({}), "owner's number `5`");
}

#[test]
fn a_repository_is_taken_in_any_of_its_forms() {
    let jobs = Jobs::with(json!({}));
    let add = |typed: &str| jobs.add("acme", json!({ "name": unique("ci"), "repository": typed }));
    for typed in
        [" a/b.c ", "github.com/a/b.c/", "git@github.com:A/b.c.git", "ssh://git@github.com/a/b.c"]
    {
        assert_eq!(add(typed).ok()["repository"], "https://github.com/a/b.c", "{typed}");
    }
    for typed in [
        "a",
        "github.com/a",
        "https://github.com/a/b/tree/main",
        "github.com.evil.test/a/b",
        "a/b c",
    ] {
        add(typed).refused(400, "bad_request");
    }
    jobs.add("acme", json!({ "name": "x", "workflow": " " })).refused(400, "bad_request");
    jobs.add("acme", json!({ "name": "x", "role": "owner" })).refused(400, "bad_request");
}

#[test]
fn a_gitlab_job_is_matched_by_its_own_claims() {
    let app = App::with(&[("SKILLPIN_GITLAB_URL", "https://git.acme.test/")]);
    let gitlab = Issuer::serve(&app, "git.acme.test", |_, _| unreachable!());
    app.post("publishers", json!({ "name": "acme" })).ok();
    let wanted = json!({ "name": "main", "repository": "git@git.acme.test:acme/tools/skills.git", "ref": "main" });
    app.post("publishers/acme/ci", wanted).ok();
    let trade = |claims: Value| {
        let usual = json!({
            "sub": "project", "aud": ORIGIN, "jti": unique("id"), "project_path": "acme/tools/skills",
            "namespace_id": "9", "pipeline_source": "push", "ref": "main", "ref_path": "refs/heads/main",
            "sha": COMMIT, "job_id": "5",
            "ci_config_ref_uri": "git.acme.test/acme/tools/skills//.gitlab-ci.yml@refs/heads/main",
        });
        app.anonymous.post("ci/token", json!({ "token": gitlab.sign(&[&usual, &claims]) }))
    };
    app.holder_of(&trade(json!({})).ok()).publish("acme", any_skill(), "");
    trade(json!({ "ref_path": "refs/tags/main" })).refused(403, "job_refused");
    trade(json!({ "ci_config_ref_uri": null })).refused(403, "job_refused");
    assert_json!(
        trade(json!({ "pipeline_source": "merge_request_event" })).ok()["scopes"],
        ["read"]
    );
}
