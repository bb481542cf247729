//! The place in git that a version says it is from.

use crate::support::*;

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

fn upload(app: &App, skill: Skill, field: &str, value: &str) -> Call {
    let mut query = json!({
        "origin_repository": "https://git.test/zqx.git", "origin_ref": "v2",
        "origin_path": "skills/<b>notes", "origin_commit": COMMIT,
    });
    query[field] = value.into();
    app.upload("acme", skill, "").query(&query)
}

#[test]
fn only_those_who_may_download_a_version_see_its_origin() {
    let app = App::new();
    upload(&app, skill("notes"), "origin_ref", "v2").ok();
    assert_like!(app.get("skills/acme/notes").ok(), { "origin": {
        "repository": "https://git.test/zqx.git", "ref": "v2", "path": "skills/<b>notes",
        "commit": COMMIT,
    } });
    assert_contains(&app.get("/@acme/notes").send().text(), "skills/&lt;b&gt;notes");
    for client in [&app.anonymous, &app.account()] {
        for route in ["skills", "skills/acme/notes", "/", "/@acme", "/@acme/notes"] {
            let reply = client.get(route).send().transcript();
            assert_contains(&reply, "notes");
            assert_lacks(&reply, "zqx.git");
            assert_lacks(&reply, COMMIT);
        }
    }
    app.delete("skills/acme/notes").ok();
    assert_lacks(&app.sql("SELECT * FROM versions").to_string(), COMMIT);
}

#[test]
fn an_origin_has_a_plain_form_and_no_credentials() {
    let app = App::new();
    for right in ["git@git.test:a/b.git", "ssh://git@git.test:22/a", "file:///a/b", "box:skills"] {
        upload(&app, any_skill(), "origin_repository", right).ok();
    }
    let long = "a".repeat(1025);
    for (field, wrong) in [
        ("origin_repository", ""),
        ("origin_repository", "https://me:s3cret@git.test/a"),
        ("origin_repository", "https://s3cret@git.test/a"),
        ("origin_repository", "ssh://git:s3cret@git.test/a"),
        ("origin_repository", "me:s3cret@git.test:a"),
        ("origin_repository", "https://git.test/a?key=s3cret"),
        ("origin_repository", "javascript://git.test/a"),
        ("origin_repository", "ext::sh"),
        ("origin_repository", "-oX:a"),
        ("origin_commit", "0123456"),
        ("origin_ref", "--all"),
        ("origin_ref", "a\u{202e}b"),
        ("origin_path", "../a"),
        ("origin_path", "/a"),
        ("origin_path", "a\nb"),
        ("origin_path", &long),
    ] {
        let problem = upload(&app, skill("notes"), field, wrong).refused(400, "bad_request");
        assert_lacks(&problem.to_string(), "s3cret");
    }
    app.get("skills/acme/notes").refused(404, "not_found");
}
