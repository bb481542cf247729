//! Accounts, invitations, members, tokens and sessions.

use chrono::DateTime;

use crate::support::*;

/// A new account that has made this publisher.
fn founder(app: &App, publisher: &str) -> Client {
    let owner = app.account();
    owner.post("publishers", json!({ "name": publisher })).ok();
    owner
}

fn join(app: &App, link: &Value, name: &str) -> Call {
    app.anonymous.post("join", json!({ "invitation": link["url"], "name": name }))
}

#[test]
fn a_link_works_once_however_many_try_it_together_and_a_taken_name_does_not_use_it_up() {
    let app = App::new();
    let owner = founder(&app, "acme");
    founder(&app, "globex");
    let link = owner.post("invitations", json!({ "publisher": "acme", "role": "publisher" })).ok();
    for name in [&owner.name, "Operator", "globex"] {
        join(&app, &link, name).refused(409, "handle_taken");
    }
    let replies = together((0..4).map(|_| join(&app, &link, &unique("ada"))));
    assert_eq!(sorted(statuses(&replies)), [200, 404, 404, 404]);
    let ada = app.holder_of(&replies.iter().find(|it| it.status == 200).unwrap().ok());
    assert_eq!(ada.upload("acme", any_skill(), "").status(), 201);
    ada.upload("initech", any_skill(), "").refused(403, "forbidden");
}

#[test]
fn a_publisher_takes_no_accounts_name_but_its_makers() {
    let app = App::new();
    let (ada, eve) = (app.account(), app.account());
    eve.post("publishers", json!({ "name": ada.name })).refused(409, "handle_taken");
    assert_eq!(ada.post("publishers", json!({ "name": ada.name })).status(), 201);
}

#[test]
fn a_link_ends_when_it_expires_is_withdrawn_or_its_maker_is_no_owner_any_more() {
    let app = App::new();
    let (owner, other) = (founder(&app, "acme"), app.member("acme", "owner"));
    let invite = |by: &Client, seconds| {
        by.post("invitations", json!({ "publisher": "acme", "expires_in": seconds })).ok()
    };
    let links = [invite(&owner, MINUTE), invite(&owner, DAY), invite(&other, DAY)];
    let kept = invite(&owner, DAY);
    app.advance(MINUTE);
    owner.delete(format!("invitations/{}", links[1]["id"])).ok();
    owner
        .patch(format!("publishers/acme/members/{}", other.name), json!({ "role": "reader" }))
        .ok();
    for link in &links {
        join(&app, link, "ada").refused(404, "invalid_invitation");
    }
    assert_like!(owner.items("invitations?publisher=acme"), [{ "id": kept["id"] }]);

    let third = app.member("acme", "owner");
    assert_json!(third.post("join", json!({ "invitation": kept["url"] })).ok(), {
        "account": third.name,
        "membership": { "publisher": "acme", "role": "owner" },
        "token": null,
    });
}

#[test]
fn only_the_operator_makes_links_to_accounts_and_recovery_ends_the_old_sessions() {
    let app = App::new();
    let owner = founder(&app, "acme");
    owner.post("invitations", json!({})).refused(403, "operator_only");
    owner.post("invitations", json!({ "account": owner.name })).refused(403, "operator_only");
    let both = json!({ "publisher": "acme", "account": "operator" });
    owner.post("invitations", both).refused(400, "bad_request");
    for json in [
        json!({ "account": "operator" }),
        json!({ "role": "owner" }),
        json!({ "expires_in": 0 }),
        json!({ "expires_in": 31 * DAY }),
    ] {
        app.post("invitations", json).refused(400, "bad_request");
    }
    let browser = owner.session();
    let link = app.post("invitations", json!({ "account": owner.name })).ok();
    let joined = app.anonymous.post("join", json!({ "invitation": link["url"] })).ok();
    assert_like!(app.holder_of(&joined).get("me").ok(), {
        "name": owner.name, "publishers": ["acme"],
    });
    assert_eq!(browser.get("me").status(), 401);
}

#[test]
fn a_publisher_keeps_an_owner_even_when_two_leave_at_once() {
    let app = App::new();
    let owners = [founder(&app, "acme"), app.member("acme", "owner")];
    let leave = |who: Client| who.delete(format!("publishers/acme/members/{}", who.name));
    assert_eq!(sorted(statuses(&together(owners.map(leave)))), [204, 409]);
    assert_like!(app.items("publishers/acme/members"), [{ "role": "owner" }]);
}

#[test]
fn an_account_makes_only_so_many_publishers_under_free_names() {
    let app = App::new();
    let owner = founder(&app, "acme");
    let make = |name: &str| owner.post("publishers", json!({ "name": name }));
    make("@ACME").refused(409, "handle_taken");
    for _ in 1..10 {
        assert_eq!(make(&unique("more")).status(), 201);
    }
    make(&unique("more")).refused(409, "too_many");
}

#[test]
fn a_token_is_stored_hashed_cannot_widen_itself_and_takes_its_sessions_with_it() {
    let app = App::new();
    let account = app.account();
    let wanted = json!({ "name": "ci", "scopes": ["manage", "read", "read"], "expires_in": HOUR });
    let mut made = account.post("tokens", wanted).ok();
    assert_like!(made, { "scopes": ["read", "manage"], "last_used_at": null });
    let time = |key: &str| DateTime::parse_from_rfc3339(made[key].str()).unwrap();
    assert_eq!((time("expires_at") - time("created_at")).num_milliseconds(), 3_600_000);
    let ci = app.holder_of(&made);
    ci.post("tokens", json!({ "name": "x", "scopes": ["publish"] })).refused(403, "missing_scope");
    let listed = &account.items("tokens")[0];
    made.as_object_mut().unwrap().remove("token");
    made["last_used_at"] = listed["last_used_at"].str().into();
    assert_eq!(*listed, made);

    let (id, browser) = (&made["id"], ci.session());
    assert_like!(browser.get("me").ok(), { "scopes": ["read", "manage"] });
    let rows = app.sql(format!("SELECT * FROM credentials WHERE {id} IN (id, parent_id)"));
    assert_eq!(rows.each("expires_at"), [made["expires_at"].str(); 2]);
    for secret in [&ci.token, &browser.cookie] {
        assert_lacks(&rows.to_string(), &secret[secret.len() - 64..]);
    }

    app.account().delete(format!("tokens/{id}")).refused(404, "not_found");
    account.delete(format!("tokens/{id}")).ok();
    assert_eq!([ci.get("me").status(), browser.get("me").status()], [401, 401]);
}

#[test]
fn the_cookie_is_hidden_from_scripts_useless_to_other_sites_and_ends_at_sign_out() {
    let app = App::new();
    let reply = app.anonymous.post("session", json!({ "token": app.account().token })).send();
    let attributes: Vec<_> = reply.header("Set-Cookie").unwrap().split("; ").skip(1).collect();
    assert!(
        ["HttpOnly", "SameSite=Lax"].iter().all(|it| attributes.contains(it)),
        "{attributes:?}"
    );
    let browser = app.with_cookie_of(&reply);
    let make = || {
        let call = browser.post("publishers", json!({ "name": unique("acme") }));
        call.header("Cookie", format!("é=1; {}", browser.cookie))
    };
    for (name, value) in
        [("Origin", "https://other.invalid"), ("Origin", "null"), ("Sec-Fetch-Site", "same-site")]
    {
        make().header(name, value).refused(403, "cross_site");
    }
    assert_eq!(make().header("Origin", ORIGIN).status(), 201);
    let (_, secret) = browser.cookie.split_once('=').unwrap();
    assert_eq!(app.with_token(secret).get("me").status(), 401);
    browser.delete("session").ok();
    make().refused(401, "unauthorized");
}

#[test]
fn sign_up_is_closed_until_a_setting_opens_it() {
    App::new().anonymous.post("join", json!({ "name": "ada" })).refused(403, "sign_up_closed");
    let open = App::with(&[("SKILLPIN_OPEN_SIGN_UP", "true")]);
    let ada = open.holder_of(&open.anonymous.post("join", json!({ "name": " Ada " })).ok());
    assert_like!(ada.get("me").ok(), { "name": "ada", "operator": false });
}

#[test]
fn sign_ins_requests_and_uploads_are_limited_each_for_a_while() {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    let (member, buyer) = (app.member("acme", "owner"), app.account());
    app.restart(&[
        ("SKILLPIN_SIGN_INS_PER_MINUTE", "2"),
        ("SKILLPIN_ACCESS_REQUESTS_PER_HOUR", "2"),
        ("SKILLPIN_UPLOADS_PER_MINUTE", "2"),
    ]);
    let is_limited = |window, status, action: &dyn Fn() -> Call| {
        app.advance(window);
        assert_eq!([action().status(), action().status()], [status; 2]);
        let third = action().send();
        assert!(third.retry_after() > Some(0));
        third.refused(429, "rate_limited");
        app.advance(window);
        assert_eq!(action().status(), status);
    };
    is_limited(MINUTE, 401, &|| app.anonymous.post("session", json!({ "token": "wrong" })));
    is_limited(HOUR, 201, &|| buyer.post("skills/acme/notes/requests", json!({})));
    is_limited(MINUTE, 201, &|| member.upload("acme", any_skill(), ""));
    app.restart(&[("SKILLPIN_UPLOADS_PER_HOUR", "2")]);
    is_limited(HOUR, 201, &|| member.upload("acme", any_skill(), ""));
}
