//! Pages and statuses say what is so now.

use crate::support::*;

const NOTES: &str = "skills/acme/notes";

/// @acme/notes has two listed versions, and a buyer has asked for it.
fn asked() -> (App, Client, Value) {
    let app = App::new();
    for body in ["One.", "Two."] {
        app.publish("acme", skill("notes").body(body), "replace=true");
    }
    let buyer = app.account();
    let id = buyer.post(format!("{NOTES}/requests"), json!({})).ok()["id"].take();
    (app, buyer, id)
}

#[track_caller]
fn assert_status(app: &App, buyer: &Client, status: &str) {
    assert_eq!(buyer.items("requests")[0]["status"], status);
    assert_eq!(app.items(format!("publishers/acme/requests?status={status}")).list().len(), 1);
}

#[test]
fn a_granted_request_follows_what_the_buyer_can_read() {
    let (app, buyer, id) = asked();
    app.post(format!("requests/{id}/grant"), json!({ "version": 1 })).ok();
    assert_status(&app, &buyer, "granted");
    app.delete(format!("{NOTES}/versions/1")).ok();
    assert_status(&app, &buyer, "revoked");
    for _ in 0..2 {
        let grant =
            app.post(format!("{NOTES}/grants"), json!({ "to": { "account": buyer.name } })).ok();
        assert_status(&app, &buyer, "granted");
        app.delete(format!("{NOTES}/grants/{}", grant["id"])).ok();
        assert_status(&app, &buyer, "revoked");
    }
}

#[test]
fn a_request_stops_waiting_once_the_skill_is_open_unless_it_is_for_an_earlier_version() {
    let (app, buyer, _) = asked();
    app.patch(format!("{NOTES}/settings"), json!({ "access": "open" })).ok();
    assert_status(&app, &buyer, "granted");
    assert_json!(app.items("publishers/acme/requests?status=pending"), []);
    assert_lacks(&app.get("/").send().text(), "/publishers/acme/requests");
    buyer.post(format!("{NOTES}/requests"), json!({})).ok();
    assert_status(&app, &buyer, "pending");
}

#[test]
fn a_reload_after_a_decline_does_not_say_that_the_request_is_sent() {
    let (app, buyer, id) = asked();
    let page = || buyer.get("/@acme/notes?done=requested").send().text();
    assert_contains(&page(), "Your request is sent");
    app.post(format!("requests/{id}/decline"), json!({})).ok();
    assert_lacks(&page(), "Your request is sent");
}

#[test]
fn a_buyer_of_an_earlier_version_is_offered_that_one_and_told_when_it_is_withdrawn() {
    let (app, buyer, id) = asked();
    app.post(format!("requests/{id}/grant"), json!({ "version": 1 })).ok();
    buyer.post("agents", json!({ "name": "helper" })).ok();
    let page = buyer.get("/agents/helper").send().text();
    assert_lacks(&page, "Request access");
    let digest = &regex(r#"name="digest" value="([^"]+)""#).captures(&page).unwrap()[1];
    let link = buyer.call("POST", "/agents/helper/skills/acme/notes");
    assert_eq!(link.form(&json!({ "digest": digest })).status(), 303);

    app.put(format!("{NOTES}/versions/1/yank"), json!({ "reason": "Old." })).ok();
    assert_contains(&buyer.get("/agents").send().text(), "1 yanked pin");
    app.delete(format!("{NOTES}/versions/1")).ok();
    assert_contains(&buyer.get("/@acme/notes@1").send().text(), r#"href="/@acme/notes""#);
}

#[test]
fn a_form_outlives_its_session_in_its_own_browser_alone() {
    for required in ["false", "true"] {
        let (app, ..) = asked();
        app.restart(&[("SKILLPIN_REQUIRE_SIGN_IN", required)]);
        let account = app.account();
        let sent = app.anonymous.call("POST", "/@acme/notes/request");
        let reply = sent.form(&json!({ "message": "A long <plea>." })).send();
        assert_eq!(reply.status, 401);
        assert_lacks(&reply.text(), "Bearer");

        let page = reply.text();
        let action = &regex(r#"action="(/sign-in\?[^"]+)""#).captures(&page).unwrap()[1];
        let mut browser = app.anonymous.with_cookie_of(&reply);
        let signed_in =
            browser.call("POST", action).form(&json!({ "token": account.token })).send();
        browser.cookie += &format!("; {}", app.with_cookie_of(&signed_in).cookie);
        let back = signed_in.header("Location").unwrap();
        assert_contains(&browser.get(back).send().text(), "A long &lt;plea&gt;.</textarea>");
        assert_lacks(&account.session().get(back).send().text(), "plea");
        assert_json!(account.items("requests"), []);
    }
}

#[test]
fn a_maker_who_opens_their_own_invitation_does_not_spend_it() {
    let (app, ..) = asked();
    let owner = app.member("acme", "owner");
    let link = owner.post("invitations", json!({ "publisher": "acme", "label": "For Bo" })).ok();
    let open = |client: &Client| client.session().get(link["url"].str()).send().text();
    assert_contains(&open(&owner), "Your own link");
    assert_contains(&open(&app), r#"name="name""#);
    assert_lacks(&open(&app.account()), "For Bo");
    owner.post("join", json!({ "invitation": link["url"] })).refused(400, "bad_request");
    assert_like!(owner.items("invitations?publisher=acme"), [{ "label": "For Bo" }]);
}

#[test]
fn the_accounts_pages_show_its_publishers_and_lead_only_where_it_may_go() {
    let (app, buyer, _) = asked();
    assert_json!(app.items("publishers"), [{ "publisher": "acme", "role": "owner" }]);
    assert_json!(buyer.items("publishers"), []);
    assert_lacks(&app.get("/account").send().text(), "You belong to no publisher");

    let owner = app.member("acme", "owner");
    for scope in ["read", "publish", "manage"] {
        let wanted = json!({ "name": scope, "scopes": [scope], "expires_in": 60 });
        let browser = app.holder_of(&owner.post("tokens", wanted).ok()).session();
        let page = browser.get("/account").send().text();
        for link in regex(r#"<a [^>]*href="(/[^"]*)""#).captures_iter(&page) {
            assert_eq!(browser.get(&link[1]).status(), 200, "{} with {scope}", &link[1]);
        }
    }
    app.advance(HOUR);
    assert_eq!(owner.get("/account/tokens").send().text().matches("Expired").count(), 3);
}
