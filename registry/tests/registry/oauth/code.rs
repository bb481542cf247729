//! The approval, the code and the refresh token.

use super::support::*;

#[test]
fn a_client_gets_the_skills_of_the_agent_that_was_picked_and_nothing_else() {
    let flow = Flow::new();
    for name in ["notes", "other"] {
        flow.publish("acme", skill(name), "access=open");
    }
    let notes = json!([{ "skill": "@acme/notes" }]);
    flow.person.post("agents", json!({ "name": "writer", "skills": notes })).ok();
    assert_regex(
        &flow.page(json!({})).text(),
        r#"(?s)value="bot".*0 skills.*value="writer".*1 skill"#,
    );

    let back = sent_back(&flow.answer(json!({ "scope": "manage" }), json!({ "agent": "writer" })));
    let tokens = flow.redeem(&back["code"], json!({})).ok();
    assert_like!(tokens, { "token_type": "Bearer", "scope": "read", "expires_in": HOUR });
    let listed = flow.mcp(&tokens).ok();
    assert_json!(listed["result"]["structuredContent"]["skills"].each("name"), ["notes"]);
    flow.with_token(tokens["access_token"].str()).get("me").refused(403, "agent_token");
    for secret in [&tokens["refresh_token"], &back["code"]] {
        flow.mcp(&json!({ "access_token": secret })).refused(401, "invalid_token");
    }
    let sign_in = json!({ "token": tokens["access_token"] });
    flow.anonymous.post("session", sign_in).refused(401, "invalid_token");
}

#[test]
fn a_visitor_signs_in_and_makes_a_first_agent() {
    let mut flow = Flow::new();
    let (newcomer, request) = (flow.account(), flow.request(json!({})));
    let page = flow.anonymous.get(&request).send();
    let action =
        &regex(r#"action="(/sign-in[^"]*)""#).captures(&page.text()).unwrap()[1].to_owned();
    let signed_in =
        flow.anonymous.call("POST", action).form(&json!({ "token": newcomer.token })).send();
    assert_eq!(signed_in.header("Location"), Some(&*request));

    flow.browser = flow.with_cookie_of(&signed_in);
    assert_contains(&flow.page(json!({})).text(), "Name your first agent");
    assert_eq!(flow.answer(json!({}), json!({ "agent": "bot" })).status, 404);
    assert_eq!(flow.answer(json!({}), json!({})).status, 400);
    let misnamed = flow.answer(json!({}), json!({ "name": "my bot" }));
    assert_eq!(misnamed.status, 400);
    assert_contains(&misnamed.text(), r#"value="my bot""#);
    assert_lacks(misnamed.header("Content-Security-Policy").unwrap(), "form-action");
    assert_eq!(flow.answer(json!({ "code_challenge": null }), json!({ "name": "no" })).status, 400);

    let back = sent_back(&flow.answer(json!({}), json!({ "name": "first" })));
    flow.mcp(&flow.redeem(&back["code"], json!({})).ok()).ok();
    assert_json!(newcomer.items("agents").each("name"), ["first"]);
}

#[test]
fn every_answer_has_the_state_as_it_was_sent_and_the_issuer() {
    let flow = Flow::new();
    let state = "a b&code=c#d\"<é>%41+\r\n";
    let approved = sent_back(&flow.answer(json!({ "state": state }), json!({ "agent": "bot" })));
    assert_like!(approved, { "state": state, "iss": ORIGIN });
    let denied =
        sent_back(&flow.answer(json!({ "state": state }), json!({ "deny": true, "agent": "bot" })));
    assert_like!(denied, { "error": "access_denied", "state": state, "iss": ORIGIN });
    assert_eq!(denied.get("code"), None);

    let least = json!({ "state": null, "redirect_uri": null, "resource": null });
    let bare = sent_back(&flow.answer(least.clone(), json!({ "agent": "bot" })));
    assert_eq!(bare.get("state"), None);
    flow.redeem(&bare["code"], least).ok();
}

#[test]
fn a_wrong_request_is_explained_and_leads_back_only_by_a_click() {
    let flow = Flow::new();
    for (changes, error) in [
        (json!({ "response_type": "token" }), "unsupported_response_type"),
        (json!({ "response_type": null }), "invalid_request"),
        (json!({ "code_challenge": null }), "invalid_request"),
        (json!({ "code_challenge": "short" }), "invalid_request"),
        (json!({ "code_challenge_method": "plain" }), "invalid_request"),
        (json!({ "code_challenge_method": null }), "invalid_request"),
        (json!({ "resource": "https://other.example/mcp" }), "invalid_target"),
        (json!({ "resource": format!("{ORIGIN}/api/v1") }), "invalid_target"),
        (json!({ "resource": format!("{ORIGIN}.example/mcp") }), "invalid_target"),
    ] {
        for reply in [flow.page(changes.clone()), flow.answer(changes, json!({ "agent": "bot" }))] {
            assert_eq!((reply.status, reply.header("Location")), (400, None));
            let page = reply.text().replace("&amp;", "&");
            let back = regex(r#"href="(https://app.example[^"]*)""#).captures(&page).unwrap();
            assert_like!(query_of(&back[1]), { "error": error, "state": "s", "iss": ORIGIN });
        }
    }
    let twice = format!("{}&redirect_uri=https://other.example", flow.request(json!({})));
    assert_eq!(flow.browser.get(twice).status(), 400);
    assert_json!(flow.connections(), []);
}

#[test]
fn a_code_needs_its_verifier_its_redirect_uri_its_resource_and_its_client() {
    let flow = Flow::new();
    let (code, other) = (flow.code(json!({})), register(&flow, &[REDIRECT]).ok());
    for (changes, error) in [
        (json!({ "code_verifier": VERIFIER.replace('d', "e") }), "invalid_grant"),
        (json!({ "code_verifier": null }), "invalid_request"),
        (json!({ "redirect_uri": "https://app.example/other" }), "invalid_grant"),
        (json!({ "resource": "https://other.example/mcp" }), "invalid_target"),
        (json!({ "client_id": other["client_id"] }), "invalid_grant"),
        (json!({ "client_id": "https://other.example/client.json" }), "invalid_grant"),
        (json!({ "client_id": "nobody" }), "invalid_client"),
        (json!({ "client_id": null }), "invalid_request"),
        (json!({ "code": "skc_wrong" }), "invalid_grant"),
        (json!({ "grant_type": "refresh_token", "refresh_token": code }), "invalid_grant"),
        (json!({ "grant_type": "password" }), "unsupported_grant_type"),
    ] {
        fails(flow.redeem(&code, changes), error);
    }
    // None of that takes the code from its client.
    flow.redeem(&code, json!({ "resource": format!("{ORIGIN}/mcp?skills=a") })).ok();

    // The hash of "a", which anyone could find from the challenge.
    let weak =
        flow.code(json!({ "code_challenge": "ypeBEsobvcr6wjGzmiPcTaeG7_gUfE5yuYB3ha_uSLs" }));
    fails(flow.redeem(&weak, json!({ "code_verifier": "a" })), "invalid_grant");
}

#[test]
fn a_code_expires() {
    let flow = Flow::new();
    let code = flow.code(json!({}));
    flow.advance(5 * MINUTE);
    assert_contains(&fails(flow.redeem(&code, json!({})), "invalid_grant"), "expired");
    assert_json!(flow.connections(), []);
    flow.upkeep();
    assert_json!(flow.sql("SELECT id FROM connections"), []);
}

#[test]
fn a_replayed_code_ends_its_connection() {
    let flow = Flow::new();
    let code = flow.code(json!({}));
    let tokens = flow.redeem(&code, json!({})).ok();
    // Someone who has only seen the code, as in a browser's history, can do no harm.
    fails(flow.redeem(&code, json!({ "code_verifier": "x".repeat(43) })), "invalid_grant");
    flow.mcp(&tokens).ok();
    assert_contains(&fails(flow.redeem(&code, json!({})), "invalid_grant"), "used before");
    flow.assert_ended(&tokens);

    let code = flow.code(json!({}));
    let both = together([(); 2].map(|()| flow.redeem(&code, json!({}))));
    assert_eq!(sorted(statuses(&both)), [200, 400]);
}

#[test]
fn a_refresh_replaces_both_tokens_until_the_connection_is_left_unused() {
    let flow = Flow::new();
    let mut tokens = flow.connect();
    flow.advance(HOUR);
    flow.mcp(&tokens).refused(401, "invalid_token");
    for days in [29, 0, 29, 0] {
        flow.advance(days * DAY);
        let fresh = flow.refresh(&tokens, json!({})).ok();
        assert_ne!(fresh["refresh_token"], tokens["refresh_token"]);
        flow.mcp(&tokens).refused(401, "invalid_token");
        flow.mcp(&fresh).ok();
        tokens = fresh;
    }
    let other = register(&flow, &[REDIRECT]).ok();
    fails(flow.refresh(&tokens, json!({ "client_id": other["client_id"] })), "invalid_grant");
    fails(flow.refresh(&tokens, json!({ "resource": "https://other.example/" })), "invalid_target");
    fails(
        flow.refresh(&tokens, json!({ "refresh_token": tokens["access_token"] })),
        "invalid_grant",
    );
    flow.mcp(&tokens).ok();
    flow.advance(30 * DAY);
    flow.assert_ended(&tokens);
}

#[test]
fn a_replayed_refresh_token_of_any_age_ends_the_connection() {
    let flow = Flow::new();
    let bystander = flow.connect();
    for refreshes in [1, 3] {
        let first = flow.connect();
        let last = (0..refreshes).fold(first.clone(), |it, _| flow.refresh(&it, json!({})).ok());
        assert_contains(&fails(flow.refresh(&first, json!({})), "invalid_grant"), "used before");
        flow.assert_ended(&last);
        assert_like!(flow.person.items("audit")[0], {
            "action": "agent.disconnect", "detail": "Editor, since its refresh token was used twice",
        });
    }
    flow.mcp(&bystander).ok();
}

#[test]
fn refreshes_that_overlap_share_one_answer() {
    let flow = Flow::new();
    let old = flow.connect();
    let replies = together([(); 3].map(|()| flow.refresh(&old, json!({}))));
    let fresh = replies[0].ok();
    assert_eq!([replies[1].ok(), replies[2].ok()], [fresh.clone(), fresh.clone()]);
    flow.mcp(&fresh).ok();

    let stored = ["connections", "tickets"].map(|table| flow.sql(format!("SELECT * FROM {table}")));
    let stored = format!("{stored:?}{}", flow.log());
    for part in
        ["access_token", "refresh_token"].iter().flat_map(|it| fresh[it].str().split('_').skip(1))
    {
        assert_lacks(&stored, part);
    }
}
