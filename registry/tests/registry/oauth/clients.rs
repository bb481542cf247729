//! Registration, metadata documents and redirect URIs.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use skillpin_registry::limits::{CLIENT_DOCUMENTS_PER_MINUTE, NEW_CLIENTS};
use skillpin_registry::ports::NetworkError;

use super::support::*;
use crate::support::network::answer;

const DOCUMENT: &str = "https://editor.example/client.json";

/// Asserts that neither the page nor its form leads anywhere, and returns the page.
#[track_caller]
fn stopped(flow: &Flow, changes: Value) -> String {
    let (page, form) =
        (flow.page(changes.clone()), flow.answer(changes, json!({ "agent": "bot" })));
    for reply in [&page, &form] {
        assert_eq!((reply.status, reply.header("Location")), (400, None), "{}", reply.text());
        assert!(!regex(r#"href="[^/\x23]"#).is_match(&reply.text()), "{}", reply.text());
    }
    page.text()
}

#[test]
fn a_client_is_registered_without_a_secret_and_under_a_harmless_name() {
    let flow = Flow::new();
    let registered = flow
        .anonymous
        .post(
            "/oauth/register",
            json!({
                "client_name": format!("<b>Edi\u{202e}tor</b>\n\u{1b}[2J{}", "x".repeat(999)),
                "redirect_uris": [REDIRECT], "token_endpoint_auth_method": "client_secret_post",
                "logo_uri": "https://app.example/logo.png",
            }),
        )
        .ok();
    assert_eq!(registered["token_endpoint_auth_method"], "none");
    assert_eq!(registered.get("client_secret"), None);
    assert_eq!(registered["client_name"], format!("<b>Editor</b> [2J{}", "x".repeat(43)));
    let page = flow.page(json!({ "client_id": registered["client_id"] })).text();
    assert_contains(&page, "&lt;b&gt;Editor");
    assert_contains(&page, "Whoever runs app.example");
}

#[test]
fn only_addresses_that_are_safe_to_visit_are_registered() {
    let app = App::new();
    let cursor = [
        "cursor://anysphere.cursor-mcp/oauth/callback",
        "https://www.cursor.com/agents/mcp/oauth/callback",
        "http://localhost:8787/callback",
    ];
    register(&app, &cursor).ok();
    register(&app, &["http://[::1]/", "vscode://a.b/c?d=e", "com.example.app:/callback"]).ok();
    let long = format!("{REDIRECT}/{}", "a".repeat(512));
    for wrong in [
        "",
        "/callback",
        "javascript:alert(1)",
        "JavaScript://a.example/%0aalert(1)",
        "data:text/html,a",
        "file:///etc/passwd",
        "ms-msdt:/id",
        "blob:https://app.example/a",
        "http://app.example/",
        "http://localhost.app.example/",
        "http://127.0.0.1@app.example/",
        "https://a@app.example/",
        "https://app.example/#a",
        "https://app.example/a\nb",
        " https://app.example/",
        &long,
    ] {
        fails(register(&app, &[REDIRECT, wrong]), "invalid_redirect_uri");
    }
    fails(register(&app, &[]), "invalid_client_metadata");
    fails(register(&app, &[REDIRECT; 11]), "invalid_client_metadata");
    fails(app.anonymous.call("POST", "/oauth/register").body("{"), "invalid_request");
}

#[test]
fn a_redirect_uri_matches_exactly_but_for_a_port_on_loopback() {
    let mut flow = Flow::new();
    let registered = [REDIRECT, "http://127.0.0.1:1/cb?a=b", "http://[::1]/cb", "cursor://app/cb"];
    flow.client_id = register(&flow, &registered).ok()["client_id"].str().into();
    for right in ["http://127.0.0.1:54321/cb?a=b", "http://[::1]:9/cb", "cursor://app/cb"] {
        let changes = json!({ "redirect_uri": right });
        let reply = flow.answer(changes.clone(), json!({ "agent": "bot" }));
        assert!(reply.header("Location").unwrap().starts_with(right), "{}", reply.transcript());
        flow.redeem(&sent_back(&reply)["code"], changes).ok();
    }
    for foreign in [
        "https://other.example/callback",
        "https://app.example:8443/callback",
        "https://app.example/callback/",
        "https://app.example/callback/../other",
        "https://app.example/callback?next=a",
        "https://app.example.other.example/callback",
        "http://app.example/callback",
        "http://127.0.0.1:1/cb",
        "http://localhost:1/cb?a=b",
        "cursor://app:1/cb",
        "javascript:alert(1)",
        "",
    ] {
        assert_contains(&stopped(&flow, json!({ "redirect_uri": foreign })), "redirect");
        // Nor is a denial or another error sent there.
        stopped(&flow, json!({ "redirect_uri": foreign, "response_type": "token" }));
        let denial = flow.answer(json!({ "redirect_uri": foreign }), json!({ "deny": true }));
        assert_eq!(denial.status, 400);
    }
    assert_eq!(flow.connections().list().len(), 3);
}

#[test]
fn a_registration_expires_unless_it_is_used() {
    let mut flow = Flow::new();
    let unused = json!({ "client_id": register(&flow, &[REDIRECT]).ok()["client_id"] });
    let tokens = flow.connect();
    flow.advance(31 * DAY);
    flow.browser = flow.person.session();
    assert_contains(&stopped(&flow, unused), "expired");
    stopped(&flow, json!({ "client_id": null }));
    flow.upkeep();
    assert_json!(flow.sql("SELECT client_id FROM oauth_clients"), [{ "client_id": flow.client_id }]);
    assert_eq!(flow.page(json!({})).status, 200);

    flow.advance(365 * DAY);
    fails(flow.refresh(&tokens, json!({})), "invalid_client");
}

#[test]
fn registrations_are_limited_in_rate_and_in_number() {
    let flow = Flow::new();
    flow.connect();
    let oldest = register(&flow, &[REDIRECT]).ok();
    flow.sql(format!(
        "UPDATE sqlite_sequence SET seq = seq + {NEW_CLIENTS} WHERE name = 'oauth_clients'"
    ));
    let newest = register(&flow, &[REDIRECT]).ok();
    let kept = flow.sql("SELECT client_id FROM oauth_clients ORDER BY id").each("client_id");
    assert_json!(kept, [flow.client_id, newest["client_id"]]);
    stopped(&flow, json!({ "client_id": oldest["client_id"] }));

    flow.restart(&[("SKILLPIN_SIGN_INS_PER_MINUTE", "3")]);
    let reply = register(&flow, &[REDIRECT]).send();
    assert_eq!((reply.status, reply.retry_after().is_some()), (429, true));
}

fn serve(flow: &Flow, changes: Value) -> Arc<AtomicU32> {
    let usual =
        json!({ "client_id": DOCUMENT, "client_name": "Editor", "redirect_uris": [REDIRECT] });
    let (document, fetches) = (changed(usual, changes), Arc::new(AtomicU32::new(0)));
    let counted = fetches.clone();
    flow.memory.network.serve("editor.example", move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        answer(200, &document)
    });
    fetches
}

#[test]
fn a_client_may_be_described_by_a_document_which_only_a_person_can_have_fetched() {
    let mut flow = Flow::new();
    flow.client_id = DOCUMENT.into();
    let fetches = serve(
        &flow,
        json!({
            "token_endpoint_auth_method": "private_key_jwt",
            "token_endpoint_auth_methods_supported": ["private_key_jwt", "none"],
        }),
    );
    assert_eq!(flow.anonymous.get(flow.request(json!({}))).status(), 401);
    assert_eq!(fetches.load(Ordering::Relaxed), 0);

    assert_regex(&flow.page(json!({})).text(), "comes from</dt><dd>editor.example");
    flow.mcp(&flow.refresh(&flow.connect(), json!({})).ok()).ok();
    assert_like!(flow.connections(), [{ "client_id": DOCUMENT, "client_name": "Editor" }]);
    assert_eq!(fetches.load(Ordering::Relaxed), 2);

    let pages: Vec<_> = (0..CLIENT_DOCUMENTS_PER_MINUTE).map(|_| flow.page(json!({}))).collect();
    assert_eq!(statuses(&pages).last(), Some(&429));
    assert_eq!(fetches.load(Ordering::Relaxed), CLIENT_DOCUMENTS_PER_MINUTE);
}

#[test]
fn a_wrong_document_lets_nobody_in() {
    let flow = Flow::new();
    let why = |id: &str| {
        flow.advance(MINUTE);
        stopped(&flow, json!({ "client_id": id }))
    };
    assert_contains(&why(DOCUMENT), "cannot be reached");
    for (changes, reason) in [
        (json!({ "client_id": "https://other.example/client.json" }), "another client"),
        (json!({ "redirect_uris": ["https://other.example/"] }), "not one that it registered"),
        (json!({ "redirect_uris": "secret-words" }), "does not describe a client"),
        (json!({ "token_endpoint_auth_method": "client_secret_post" }), "authentication"),
    ] {
        serve(&flow, changes);
        let page = why(DOCUMENT);
        assert_contains(&page, reason);
        assert_lacks(&page, "secret-words");
    }
    flow.memory.network.serve("editor.example", |_| answer(302, &json!({})));
    assert_contains(&why(DOCUMENT), "answered 302");
    flow.memory.network.serve("editor.example", |_| Err(NetworkError::TimedOut));
    assert_contains(&why(DOCUMENT), "in time");

    for host in ["editor.example", "localhost", "10.0.0.1"] {
        flow.memory.network.serve(host, |request| panic!("{} was fetched", request.uri()));
    }
    for odd in ["", "/", "/a/../client.json", "/client.json#a", "@editor.example/client.json"] {
        assert_contains(&why(&format!("https://editor.example{odd}")), "not a plain URL");
    }
    assert_contains(&why("http://editor.example/client.json"), "not registered");
    for private in ["https://localhost/client.json", "https://10.0.0.1/client.json"] {
        assert_contains(&why(private), "private");
    }

    flow.restart(&[("SKILLPIN_CLIENT_DOCUMENTS", "false")]);
    assert_contains(&why(DOCUMENT), "must register");
    let server = flow.anonymous.get("/.well-known/oauth-authorization-server").ok();
    assert_eq!(server["client_id_metadata_document_supported"], false);
    assert_json!(flow.connections(), []);
}
