//! Requests that are malformed, too large, cut short or never finished.

use futures_util::FutureExt;

use crate::support::*;

#[test]
fn a_wrong_address_method_or_body_gets_a_problem() {
    let app = App::new();
    app.anonymous.get("nothing").refused(404, "not_found");
    let put = app.anonymous.call("PUT", "skills/").send();
    assert_eq!(put.header("Allow"), Some("GET, HEAD"));
    put.refused(405, "method_not_allowed");
    let post = |body: &str| app.call("POST", "publishers").body(body);
    for body in ["{", "[]", r#"{"name": 1}"#, r#"{"nmae": "a"}"#] {
        post(body).refused(400, "bad_request");
    }
    post(&" ".repeat(70_000)).refused(413, "too_large");
}

#[test]
fn a_false_content_length_stores_nothing() {
    let app = App::new();
    // What is sent would be a valid skill, and is only the start of what was declared.
    let declaring = |length: u64| {
        app.upload("acme", any_skill().skill_md(), "").header("Content-Length", length.to_string())
    };
    declaring(1 << 40).refused(413, "too_large");
    declaring(39 << 20).refused(400, "bad_request");
    assert_contains(&app.log(), r#""code":"bad_request""#);
    assert_json!(app.objects(), []);
}

#[test]
fn an_account_has_only_so_many_unfinished_uploads() {
    let app = App::new();
    app.publish("acme", any_skill(), "");
    let member = app.member("acme", "publisher");
    let large =
        |client: &Client| client.upload("acme", any_skill().file("a", random_bytes(70_000)), "");
    let mut stalled: Vec<_> = (0..8).map(|_| large(&member).stalling().into_future()).collect();
    for upload in &mut stalled {
        // This is many more steps than it takes to reach the body.
        assert!((0..100).all(|_| upload.now_or_never().is_none()));
    }
    large(&member).refused(429, "busy");
    assert_eq!(large(&app).status(), 201);
    drop(stalled);
    assert_eq!(large(&member).status(), 201);
}
