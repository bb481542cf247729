//! A request that is sent twice is carried out once, and gets the same reply both times.

use crate::support::*;

/// Reads the hidden fields of a page's form, and returns a function that submits it with more.
fn form_of(client: &Client, page: &str, action: &str) -> impl Fn(&Value) -> Call + use<> {
    let html = client.get(page).send().text();
    let form = html.split("<form").find(|it| it.contains(&format!(r#"action="{action}""#)));
    let hidden: Value = regex(r#"type="hidden" name="([^"]*)" value="([^"]*)""#)
        .captures_iter(form.unwrap().split("</form>").next().unwrap())
        .map(|it| (it[1].to_owned(), it[2].to_owned()))
        .collect();
    let (client, action) = (client.clone(), action.to_owned());
    move |more| {
        let mut fields = hidden.clone();
        fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        client.call("POST", &action).form(&fields)
    }
}

#[test]
fn join_clicked_twice_shows_one_token_both_times_and_signs_in_with_it() {
    let app = App::new();
    let link = app.post("invitations", json!({})).ok();
    let page = link["url"].str().strip_prefix(ORIGIN).unwrap();
    let form = form_of(&app.anonymous, page, page);
    let submit = || form(&json!({ "name": "ada" }));
    let mut replies = together([submit(), submit()]);
    replies.push(submit().send());
    let token_in = |reply: &Reply| regex(r"skp_\w+").find(&reply.text()).unwrap().as_str().into();
    let tokens: Vec<String> = replies.iter().map(token_in).collect();
    let token = &*tokens[0];
    assert_eq!(tokens, [token; 3]);
    assert_lacks(&app.sql("SELECT * FROM replies").to_string(), token);

    let browser = app.with_cookie_of(&replies[1]);
    let id = &browser.items("tokens")[0]["id"];
    app.with_token(token).delete(format!("tokens/{id}?lock_out=true")).ok();
    browser.get("me").refused(401, "unauthorized");
    assert_lacks(&submit().send().text(), "skp_");
}

#[test]
fn any_other_form_that_is_sent_twice_is_carried_out_once() {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    let owner = app.member("acme", "owner");
    let browser = owner.session();
    let twice = |page, action: &str, fields: Value| {
        let form = form_of(&browser, page, action);
        let replies = together([form(&fields), form(&fields)]);
        let told = |it: &Reply| json!([it.status, it.header("Location"), it.text()]);
        assert!(replies[0].status < 400, "{}", replies[0].text());
        assert_eq!(told(&replies[1]), told(&replies[0]));
        // The same request, for a third time.
        move || form(&fields)
    };
    let tokens = "/account/tokens";
    let make_token = twice(tokens, tokens, json!({ "name": "ci", "scope": "read" }));
    assert_eq!(owner.items("tokens").list().len(), 2);
    _ = twice("/agents", "/agents", json!({ "name": "writer" }));
    let request = app.account().post("skills/acme/notes/requests", json!({})).ok();
    let access = "/@acme/notes/access";
    _ = twice(access, &format!("/@acme/notes/requests/{}/grant", request["id"]), json!({}));

    let grant = twice(access, "/@acme/notes/grants", json!({ "to": owner.name }));
    let id = &app.items("skills/acme/notes/grants")[0]["id"];
    _ = twice(access, &format!("/@acme/notes/grants/{id}/revoke"), json!({}));
    grant().send();
    assert_eq!(app.items("skills/acme/notes/grants").list().len(), 2);

    browser.delete("session").ok();
    assert_eq!(make_token().status(), 401);
}

#[test]
fn a_key_is_good_for_one_request_of_one_caller() {
    let app = App::new();
    let (one, other) = (app.account(), app.account());
    let send = |who: &Client, key, name| {
        let json = json!({ "name": name, "scopes": ["read"] });
        who.post("tokens", json).header("Idempotency-Key", key)
    };
    let key = "0b1f6c52-7a0e-4d3c-9b6f-2f6a4c1d8e57";
    let made = |who, name| send(who, key, name).ok()["token"].str().to_owned();
    let first = made(&one, "a");
    assert_eq!(made(&one, "a"), first);
    assert_ne!(made(&one, "b"), first);
    assert_ne!(made(&other, "a"), first);
    send(&one, "1", "a").refused(400, "bad_request");
}
