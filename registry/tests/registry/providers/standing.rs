//! Losing access once the provider has dropped someone.

use skillpin_registry::ports::NetworkError;

use super::support::*;

fn ping(agent: &Client) -> Call {
    agent.post("/mcp", json!({ "jsonrpc": "2.0", "id": 1, "method": "ping" }))
}

#[test]
fn all_that_a_dropped_person_holds_stops_within_the_hour_and_resumes_if_they_return() {
    let company = Company::with(&[BY_DOMAIN]);
    let browser = company.join("ada", json!({}));
    let token = company.token_of(&browser);
    let agent = company.holder_of(&token.post("agents", json!({ "name": "helper" })).ok());
    token.post("publishers", json!({ "name": "acme" })).ok();
    let link = token.post("invitations", json!({ "publisher": "acme" })).ok()["url"].take();
    for _ in 0..3 {
        company.advance(HOUR);
        ping(&agent).ok();
    }

    company.drop_person("ada");
    company.advance(HOUR);
    let refusal = ping(&agent).refused(401, "sign_in_lapsed");
    assert_contains(refusal["detail"].str(), "Acme ID");
    token.get("me").refused(401, "sign_in_lapsed");
    browser.get("me").refused(401, "unauthorized");
    assert_eq!(browser.get("/sign-in").status(), 200);
    company
        .anonymous
        .post("session", json!({ "token": token.token }))
        .refused(401, "sign_in_lapsed");
    company
        .account()
        .post("join", json!({ "invitation": link }))
        .refused(404, "invalid_invitation");
    let log = company.items("publishers/acme/audit").each("action");
    assert_eq!(log.iter().filter(|it| *it == "identity.lapse").count(), 1);
    assert_eq!(company.directory.lock().refreshes, 4);

    company.hire("ada", json!({}));
    token.get("me").refused(401, "sign_in_lapsed");
    assert_eq!(company.begin(&browser, "ada").callback().status(), 303);
    token.get("me").ok();
}

#[test]
fn leaving_the_domain_counts_as_being_dropped() {
    let company = Company::with(&[BY_DOMAIN, ("SKILLPIN_RECHECK_MINUTES", "10")]);
    let token = company.token_of(&company.join("ada", json!({})));
    company.hire("ada", json!({ "email": "ada@else.test" }));
    company.advance(10 * MINUTE);
    token.get("me").refused(401, "sign_in_lapsed");
}

#[test]
fn requests_that_come_together_use_the_refresh_token_once() {
    let company = Company::with(&[BY_DOMAIN]);
    let token = company.token_of(&company.join("ada", json!({})));
    token.get("me").ok();
    for (round, wait) in [40 * MINUTE, DAY].into_iter().enumerate() {
        company.advance(wait);
        assert_eq!(statuses(&together((0..4).map(|_| token.get("me")))), [200; 4]);
        assert_eq!(company.directory.lock().refreshes as usize, round + 1);
    }
}

#[test]
fn an_outage_stops_nobody_until_the_hour_is_up_and_then_everybody() {
    let company = Company::with(&[BY_DOMAIN]);
    let token = company.token_of(&company.join("ada", json!({})));
    *company.issuer.fault.lock() = Some(NetworkError::TimedOut);
    company.advance(50 * MINUTE);
    token.get("me").ok();
    company.advance(10 * MINUTE);
    token.get("me").refused(503, "provider_unavailable");
    *company.issuer.fault.lock() = None;
    token.get("me").ok();
}

#[test]
fn with_no_way_to_ask_again_a_sign_in_lasts_for_the_hour() {
    for has_provider in [true, false] {
        let company = Company::with(&[BY_DOMAIN]);
        company.directory.lock().gives_no_refresh_tokens = has_provider;
        let token = company.token_of(&company.join("ada", json!({})));
        if !has_provider {
            company.restart(&[]);
        }
        company.advance(59 * MINUTE);
        token.get("me").ok();
        company.advance(MINUTE);
        token.get("me").refused(401, "sign_in_lapsed");
    }
}

#[test]
fn the_upkeep_asks_about_idle_people_and_unlinking_revives_nobody() {
    let company = Company::with(&[BY_DOMAIN]);
    let [ada, bo] = ["ada", "bo"].map(|name| company.token_of(&company.join(name, json!({}))));
    company.drop_person("bo");
    company.advance(2 * DAY);
    company.upkeep();
    let identities = company.items("accounts").each("identities");
    assert_like!(identities[0], [{ "label": "bo@acme.test", "confirmed_at": null }]);
    assert_contains(identities[1][0]["confirmed_at"].str(), "2026-01-03");

    for identity in identities {
        let route = format!("identities/{}", identity[0]["id"]);
        ada.delete(&route).refused(403, "operator_only");
        company.delete(&route).ok();
    }
    assert_json!(ada.items("identities"), []);
    bo.get("me").refused(401, "invalid_token");
}

#[test]
fn an_identity_is_a_way_in_so_the_last_token_may_go() {
    let company = Company::with(&[BY_DOMAIN]);
    let browser = company.join("ada", json!({}));
    company.token_of(&browser);
    browser.delete(format!("tokens/{}", browser.items("tokens")[0]["id"])).ok();
}
