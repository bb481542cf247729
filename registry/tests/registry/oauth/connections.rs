//! Seeing connections, and all the ways in which one ends.

use skillpin_registry::limits::CONNECTIONS_PER_AGENT;

use super::support::*;
use crate::providers::support::{BY_DOMAIN, Company};

fn token_of(flow: &Flow, wanted: Value) -> Value {
    let usual = json!({ "name": "laptop", "scopes": ["read", "manage"] });
    flow.person.post("tokens", changed(usual, wanted)).ok()
}

#[test]
fn a_person_sees_each_connection_and_revokes_one() {
    let flow = Flow::new();
    let (first, second) = (flow.connect(), flow.connect());
    flow.mcp(&first).ok();
    let listed = flow.connections();
    assert_like!(listed, [
        { "client_name": "Editor", "approved_by": flow.person.name, "last_used_at": null },
        { "client_id": flow.client_id, "redirect_uri": REDIRECT },
    ]);
    assert!(listed[1]["last_used_at"].is_string());
    assert!(flow.person.get("agents/bot").ok()["last_used_at"].is_string());

    let id = &listed[1]["id"];
    let stranger = flow.account();
    stranger.post("agents", json!({ "name": "bot" })).ok();
    assert_json!(stranger.items("agents/bot/connections"), []);
    stranger.delete(format!("agents/bot/connections/{id}")).refused(404, "not_found");

    let revoke = format!("/agents/bot/connections/{id}/revoke");
    assert_contains(&flow.browser.get("/agents/bot/connect").send().text(), &revoke);
    assert_eq!(flow.browser.call("POST", revoke).status(), 303);
    flow.assert_ended(&first);
    let actions = flow.person.items("audit").each("action");
    assert_json!(actions[..2], ["agent.disconnect", "agent.connect"]);

    flow.person.post("agents/bot/token", json!({})).ok();
    flow.mcp(&second).ok();
    flow.person.delete("agents/bot").ok();
    flow.assert_ended(&second);
}

#[test]
fn a_client_gives_up_either_of_its_tokens() {
    let flow = Flow::new();
    let revoke = |token: &Value, client_id: &str| {
        let form = json!({ "token": token, "client_id": client_id });
        flow.anonymous.call("POST", "/oauth/revoke").form(&form)
    };
    for kind in ["access_token", "refresh_token"] {
        let tokens = flow.connect();
        fails(revoke(&tokens[kind], "another"), "invalid_grant");
        flow.mcp(&tokens).ok();
        assert_eq!(revoke(&tokens[kind], &flow.client_id).status(), 200);
        flow.assert_ended(&tokens);
        assert_eq!(revoke(&tokens[kind], &flow.client_id).status(), 200);
    }
    assert_eq!(revoke(&json!("nonsense"), "").status(), 200);
    let agent = flow.person.post("agents/bot/token", json!({})).ok();
    fails(revoke(&agent["token"], ""), "unsupported_token_type");
    fails(revoke(&json!(flow.token), ""), "unsupported_token_type");

    let laptop = token_of(&flow, json!({}));
    assert_eq!(revoke(&laptop["token"], "skillpin").status(), 200);
    flow.holder_of(&laptop).get("me").refused(401, "invalid_token");
    assert_like!(flow.person.items("audit")[0], { "action": "token.revoke", "subject": "laptop" });
}

#[test]
fn it_ends_when_its_person_is_disabled_or_recovered() {
    let disable = |flow: &Flow| {
        for disabled in [true, false] {
            flow.patch(format!("accounts/{}", flow.person.name), json!({ "disabled": disabled }))
                .ok();
        }
    };
    let recover = |flow: &Flow| {
        let link = flow.post("invitations", json!({ "account": flow.person.name })).ok();
        flow.anonymous.post("join", json!({ "invitation": link["url"] })).ok();
    };
    for end in [disable, recover] {
        let flow = Flow::new();
        // As in a session that a provider opened.
        flow.sql("UPDATE credentials SET parent_id = NULL");
        let (tokens, code) = (flow.connect(), flow.code(json!({})));
        end(&flow);
        flow.assert_ended(&tokens);
        fails(flow.redeem(&code, json!({})), "invalid_grant");
    }
}

#[test]
fn it_stops_when_the_provider_drops_its_person_and_the_client_is_sent_to_sign_in() {
    let company = Company::with(&[BY_DOMAIN]);
    let (browser, directory) = (company.join("ada", json!({})), company.directory.clone());
    let flow = Flow::of(company.app, browser.clone(), browser);
    let first = flow.connect();
    flow.advance(HOUR);
    let tokens = flow.refresh(&first, json!({})).ok();
    flow.mcp(&tokens).ok();

    directory.lock().people.clear();
    flow.advance(45 * MINUTE);
    let reply = flow.mcp(&tokens).send();
    reply.refused(401, "sign_in_lapsed");
    assert_contains(reply.header("WWW-Authenticate").unwrap(), "resource_metadata");
    assert_contains(&fails(flow.refresh(&tokens, json!({})), "invalid_grant"), "provider");
}

#[test]
fn a_publishers_agent_is_connected_by_its_owners_for_as_long_as_they_own_it() {
    let mut flow = Flow::new();
    let own = flow.connect();
    for publisher in ["acme", "other"] {
        flow.post("publishers", json!({ "name": publisher })).ok();
        flow.post("agents", json!({ "name": format!("team@{publisher}") })).ok();
    }
    flow.publish("acme", skill("notes"), "access=private");
    flow.post("agents/team@acme/skills", json!({ "skill": "@acme/notes" })).ok();
    let offered = |flow: &Flow| {
        let (page, radio) = (flow.page(json!({})).text(), regex(r#"name="agent" value="(.*?)""#));
        Vec::from_iter(radio.captures_iter(&page).map(|it| it[1].to_owned()))
    };
    let connect = |flow: &Flow| {
        let back = sent_back(&flow.answer(json!({}), json!({ "agent": "team@acme" })));
        flow.redeem(&back["code"], json!({})).ok()
    };
    let link = flow.post("invitations", json!({ "publisher": "acme", "role": "publisher" })).ok();
    flow.person.post("join", json!({ "invitation": link["url"] })).ok();
    assert_eq!(offered(&flow), ["bot"]);
    assert_eq!(flow.answer(json!({}), json!({ "agent": "team@acme" })).status, 403);

    let member = format!("publishers/acme/members/{}", flow.person.name);
    let make = |role| flow.patch(&member, json!({ "role": role })).ok();
    make("owner");
    assert_eq!(offered(&flow), ["bot", "team@acme"]);
    let tokens = connect(&flow);
    let listed = flow.mcp(&tokens).ok();
    assert_json!(listed["result"]["structuredContent"]["skills"].each("name"), ["notes"]);
    assert_like!(flow.items("agents/team@acme/connections"), [{ "approved_by": flow.person.name }]);
    let page = flow.browser.get("/agents/team@acme/connect").send().text();
    assert_contains(&page, "/agents/team@acme/connections/");
    make("reader");
    make("owner");
    flow.assert_ended(&tokens);

    let tokens = connect(&flow);
    flow.browser = flow.session();
    assert_eq!(offered(&flow), ["team@acme", "team@other"]);
    let (operators, spent) = (connect(&flow), connect(&flow));
    flow.delete(&member).ok();
    flow.assert_ended(&tokens);
    flow.mcp(&own).ok();
    flow.mcp(&operators).ok();

    let revoke = json!({ "token": spent["refresh_token"] });
    flow.anonymous.call("POST", "/oauth/revoke").form(&revoke).ok();
    assert_eq!(
        flow.items("publishers/acme/audit")[0]["sentence"],
        "operator disconnected a client from the agent team@acme: Editor, at its own request."
    );
}

#[test]
fn it_outlives_its_session_and_not_the_token_that_opened_that() {
    let mut flow = Flow::new();
    let mut connect_with = |wanted| {
        let token = token_of(&flow, wanted);
        flow.browser = flow.holder_of(&token).session();
        let tokens = flow.connect();
        flow.browser.delete("session").ok();
        flow.mcp(&tokens).ok();
        (format!("tokens/{}", token["id"]), tokens)
    };
    let (leaked, of_leaked) = connect_with(json!({}));
    let (replaced, of_replaced) = connect_with(json!({}));
    let (_, of_brief) = connect_with(json!({ "expires_in": 600 }));

    assert_eq!(flow.person.items("tokens")[1]["ends"]["connections"], 1);
    flow.person.delete(leaked).ok();
    flow.assert_ended(&of_leaked);
    flow.person.delete(format!("{replaced}?keep=true")).ok();

    let refreshed = flow.refresh(&of_brief, json!({})).ok();
    assert!((590..=600).contains(&refreshed["expires_in"].number()), "{refreshed}");
    flow.advance(600);
    flow.assert_ended(&refreshed);
    flow.mcp(&of_replaced).ok();
}

#[test]
fn the_operators_ends_when_the_operators_token_changes() {
    let mut flow = Flow::new();
    flow.post("agents", json!({ "name": "bot" })).ok();
    flow.browser = flow.session();
    let tokens = flow.connect();
    flow.mcp(&tokens).ok();
    flow.restart(&[("SKILLPIN_ADMIN_TOKEN", "skp_another")]);
    flow.assert_ended(&tokens);
}

#[test]
fn an_agent_has_only_so_many() {
    let flow = Flow::new();
    for _ in 0..CONNECTIONS_PER_AGENT {
        flow.code(json!({}));
    }
    assert_eq!(flow.answer(json!({}), json!({ "agent": "bot" })).status, 409);
    flow.advance(5 * MINUTE);
    flow.connect();
}
