//! An MCP client that signs in, and the person at its browser.

use std::ops::Deref;

use url::Url;

pub use crate::support::*;

pub const REDIRECT: &str = "https://app.example/callback";
/// The example in RFC 7636.
pub const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

/// A registry on which a person has the agent `bot`, and a client has registered.
pub struct Flow {
    app: App,
    pub person: Client,
    pub browser: Client,
    pub client_id: String,
}

impl Deref for Flow {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Flow {
    pub fn new() -> Self {
        Self::on(App::new())
    }

    pub fn on(app: App) -> Self {
        let person = app.account();
        Self::of(app, person.session(), person)
    }

    pub fn of(app: App, browser: Client, person: Client) -> Self {
        person.post("agents", json!({ "name": "bot" })).ok();
        let client_id = register(&app, &[REDIRECT]).ok()["client_id"].str().into();
        Self { app, person, browser, client_id }
    }

    /// The address of a valid request, with `changes`. A null leaves a parameter out.
    pub fn request(&self, changes: Value) -> String {
        let usual = json!({
            "response_type": "code", "client_id": self.client_id, "redirect_uri": REDIRECT,
            "code_challenge": CHALLENGE, "code_challenge_method": "S256", "state": "s",
            "resource": format!("{ORIGIN}/mcp"),
        });
        let query = serde_urlencoded::to_string(changed(usual, changes)).unwrap();
        format!("/oauth/authorize?{query}")
    }

    pub fn page(&self, changes: Value) -> Reply {
        self.browser.get(self.request(changes)).send()
    }

    pub fn answer(&self, changes: Value, form: Value) -> Reply {
        self.browser.call("POST", self.request(changes)).form(&form).send()
    }

    /// Approves a request for `bot`, and returns the code.
    #[track_caller]
    pub fn code(&self, changes: Value) -> Value {
        sent_back(&self.answer(changes, json!({ "agent": "bot" })))["code"].take()
    }

    pub fn redeem(&self, code: &Value, changes: Value) -> Call {
        let usual = json!({
            "grant_type": "authorization_code", "client_id": self.client_id, "code": code,
            "code_verifier": VERIFIER, "redirect_uri": REDIRECT, "resource": format!("{ORIGIN}/mcp"),
        });
        self.anonymous.call("POST", "/oauth/token").form(&changed(usual, changes))
    }

    /// Goes through the whole flow, and returns the tokens.
    #[track_caller]
    pub fn connect(&self) -> Value {
        self.redeem(&self.code(json!({})), json!({})).ok()
    }

    pub fn refresh(&self, tokens: &Value, changes: Value) -> Call {
        let usual = json!({
            "grant_type": "refresh_token", "client_id": self.client_id,
            "refresh_token": tokens["refresh_token"],
        });
        self.anonymous.call("POST", "/oauth/token").form(&changed(usual, changes))
    }

    /// Calls the tool `list_skills` with the access token.
    pub fn mcp(&self, tokens: &Value) -> Call {
        let params = json!({ "name": "list_skills" });
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        self.with_token(tokens["access_token"].str()).post("/mcp", call)
    }

    pub fn connections(&self) -> Value {
        self.person.items("agents/bot/connections")
    }

    /// Asserts that neither token works.
    #[track_caller]
    pub fn assert_ended(&self, tokens: &Value) {
        self.mcp(tokens).refused(401, "invalid_token");
        fails(self.refresh(tokens, json!({})), "invalid_grant");
    }
}

pub fn register(app: &App, redirect_uris: &[&str]) -> Call {
    let metadata = json!({ "client_name": "Editor", "redirect_uris": redirect_uris });
    app.anonymous.post("/oauth/register", metadata)
}

pub fn changed(mut fields: Value, changes: Value) -> Value {
    let object = fields.as_object_mut().unwrap();
    object.extend(changes.as_object().unwrap().clone());
    object.retain(|_, value| !value.is_null());
    fields
}

/// The query of the address that a reply redirects to.
#[track_caller]
pub fn sent_back(reply: &Reply) -> Value {
    assert_eq!(reply.status, 303, "{}", reply.text());
    query_of(reply.header("Location").unwrap())
}

pub fn query_of(address: &str) -> Value {
    Url::parse(address).unwrap().query_pairs().into_owned().collect()
}

/// Asserts that an OAuth endpoint answers with this error, and returns its description.
#[track_caller]
pub fn fails(call: Call, error: &str) -> String {
    let reply = call.send();
    assert_eq!(
        (reply.status, reply.json()["error"].as_str()),
        (400, Some(error)),
        "{}",
        reply.text()
    );
    assert_eq!(reply.header("Content-Type"), Some("application/json"));
    reply.json()["error_description"].str().into()
}
