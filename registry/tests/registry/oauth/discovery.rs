//! How a client finds its way from `/mcp`, also from another site's page.

use super::support::*;

#[test]
fn the_address_alone_leads_to_every_endpoint_even_where_sign_in_is_required() {
    let app = App::with(&[("SKILLPIN_REQUIRE_SIGN_IN", "true")]);
    for (client, path, reason) in [
        (app.anonymous.clone(), "/mcp", ""),
        (app.with_token("sko_old"), "/mcp?skills=a,b", r#"error="invalid_token", "#),
    ] {
        let reply = client.post(path, json!({})).send();
        let address = format!("{ORIGIN}/.well-known/oauth-protected-resource{path}");
        let challenge = format!(r#"Bearer {reason}resource_metadata="{address}", scope="read""#);
        assert_eq!((reply.status, reply.header("WWW-Authenticate")), (401, Some(&*challenge)));
        assert_like!(app.anonymous.get(address).ok(), {
            "resource": format!("{ORIGIN}{path}"), "authorization_servers": [ORIGIN],
        });
    }
    let server = app.anonymous.get("/.well-known/oauth-authorization-server").ok();
    assert_like!(server, {
        "issuer": ORIGIN, "code_challenge_methods_supported": ["S256"],
        "authorization_response_iss_parameter_supported": true,
        "client_id_metadata_document_supported": true,
    });
    for name in ["token", "device_authorization", "revocation"] {
        fails(
            app.anonymous.call("POST", server[format!("{name}_endpoint")].str()),
            "invalid_request",
        );
    }
    let registration = server["registration_endpoint"].str();
    fails(app.anonymous.post(registration, json!({})), "invalid_client_metadata");
    let flow = Flow::on(app);
    flow.mcp(&flow.connect()).ok();
}

#[test]
fn a_query_cannot_break_out_of_the_challenge() {
    let reply = App::new().anonymous.post(r#"/mcp?skills=", x="\"#, json!({})).send();
    assert_regex(
        reply.header("WWW-Authenticate").unwrap(),
        r#"^Bearer resource_metadata="[^"\\ ]+", scope="read"$"#,
    );
}

#[test]
fn another_site_can_do_all_that_a_client_does_and_nothing_with_the_cookie() {
    let flow = Flow::new();
    let foreign = |call: Call| {
        let call = call.header("Origin", "https://app.example");
        let reply = call.header("Sec-Fetch-Site", "cross-site").send();
        (reply.status, reply.header("Access-Control-Allow-Origin") == Some("*"))
    };
    for path in
        ["/mcp", "/oauth/token", "/oauth/register", "/.well-known/oauth-authorization-server"]
    {
        assert_eq!(foreign(flow.anonymous.call("OPTIONS", path)), (204, true), "{path}");
    }
    assert_eq!(foreign(register(&flow, &[REDIRECT])), (201, true));
    assert_eq!(foreign(flow.redeem(&flow.code(json!({})), json!({}))), (200, true));
    assert_eq!(foreign(flow.mcp(&flow.connect())), (200, true));
    assert_eq!(foreign(flow.anonymous.get("/mcp")), (405, true));
    assert_eq!(foreign(flow.browser.post("/mcp", json!({}))), (401, true));
    assert_eq!(foreign(flow.person.post("/mcp", json!({}))), (403, true));

    for path in [&*flow.request(json!({})), "/device", "/api/v1/tokens"] {
        assert_eq!(foreign(flow.anonymous.call("OPTIONS", path)), (405, false), "{path}");
        let post = flow.browser.call("POST", path).form(&json!({ "agent": "bot" }));
        assert_eq!(foreign(post), (403, false), "{path}");
    }
}
