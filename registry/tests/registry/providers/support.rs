//! A company with an OpenID provider, and a browser's steps through a sign-in.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::Arc;

use parking_lot::Mutex;
use url::{Url, form_urlencoded};

use crate::support::issuer::{Issuer, merged};
use crate::support::network::{Answer, answer};
pub use crate::support::*;

pub const OIDC: [(&str, &str); 4] = [
    ("SKILLPIN_OIDC_ISSUER", "https://idp.test/"),
    ("SKILLPIN_OIDC_CLIENT_ID", "registry"),
    ("SKILLPIN_OIDC_CLIENT_SECRET", "the-client-secret"),
    ("SKILLPIN_OIDC_NAME", "Acme ID"),
];
pub const BY_DOMAIN: (&str, &str) = ("SKILLPIN_OIDC_DOMAINS", "@Acme.test");

#[derive(Default)]
pub struct Directory {
    /// Each subject's claims.
    pub people: BTreeMap<String, Value>,
    /// The codes and refresh tokens that are still unused, each with its subject and nonce.
    grants: BTreeMap<String, (String, Value)>,
    /// Replaces claims of the ID tokens.
    pub flaw: Value,
    pub gives_no_refresh_tokens: bool,
    pub refreshes: u32,
}

pub struct Company {
    pub app: App,
    pub issuer: Issuer,
    pub directory: Arc<Mutex<Directory>>,
}

impl Deref for Company {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Company {
    pub fn with(variables: &[(&str, &str)]) -> Self {
        let app = App::with(&[variables, &OIDC].concat());
        let directory = Arc::<Mutex<Directory>>::default();
        let shared = directory.clone();
        let issuer =
            Issuer::serve(&app, "idp.test", move |it, request| shared.lock().answer(it, request));
        Self { app, issuer, directory }
    }

    /// Adds or changes a person, who by default has a verified address at `acme.test`.
    pub fn hire(&self, subject: &str, claims: Value) {
        let usual = json!({ "sub": subject, "email": format!("{subject}@acme.test"), "email_verified": true });
        self.directory.lock().people.insert(subject.into(), merged(&[&usual, &claims]));
    }

    pub fn drop_person(&self, subject: &str) {
        self.directory.lock().people.remove(subject);
    }

    /// Takes `browser` to the provider, where `subject` signs in.
    pub fn begin(&self, browser: &Client, subject: &str) -> Trip {
        let trip = Trip::begin(browser, "oidc");
        let grant = (subject.into(), json!(trip.asked["nonce"]));
        self.directory.lock().grants.insert(trip.code.clone(), grant);
        trip
    }

    /// The browser of a new account with the subject's name.
    pub fn join(&self, subject: &str, claims: Value) -> Client {
        self.hire(subject, claims);
        let reply = self.begin(&self.anonymous, subject).settle(json!({ "name": subject }));
        assert_eq!(reply.status, 303, "{}", reply.text());
        self.anonymous.with_cookie_of(&reply)
    }

    /// A client with a new token of the browser's account.
    pub fn token_of(&self, browser: &Client) -> Client {
        let wanted = json!({ "name": "laptop", "scopes": ["read", "publish", "manage"] });
        self.holder_of(&browser.post("tokens", wanted).ok())
    }
}

impl Directory {
    fn answer(&mut self, issuer: &Issuer, request: &http::Request<Vec<u8>>) -> Answer {
        if request.uri().path() == "/me" {
            let token = request.headers()["Authorization"].to_str().unwrap();
            let person = self.people.get(token.trim_start_matches("Bearer for-"));
            return person.map_or(answer(401, &json!({})), |claims| answer(200, claims));
        }
        let form = fields(request.body());
        self.refreshes += u32::from(form.contains_key("refresh_token"));
        let grant = self.grants.remove(form.get("refresh_token").unwrap_or_else(|| &form["code"]));
        let Some((subject, nonce)) = grant.filter(|it| self.people.contains_key(&it.0)) else {
            return answer(400, &json!({ "error": "invalid_grant" }));
        };
        let refresh = (!self.gives_no_refresh_tokens).then(|| unique("refresh-secret"));
        self.grants.extend(refresh.clone().map(|token| (token, (subject.clone(), Value::Null))));
        let claims = json!({ "sub": subject, "aud": "registry", "nonce": nonce });
        let tokens = json!({
            "token_type": "Bearer", "access_token": format!("for-{subject}"),
            "refresh_token": refresh, "id_token": issuer.sign(&[&claims, &self.flaw]),
        });
        answer(200, &tokens)
    }
}

/// A browser that the provider is about to send back.
pub struct Trip {
    pub browser: Client,
    /// The query of the authorization request.
    pub asked: BTreeMap<String, String>,
    pub code: String,
}

impl Trip {
    pub fn begin(browser: &Client, provider: &str) -> Self {
        let reply = browser.get(format!("/sign-in/{provider}?next=/agents")).send();
        assert_eq!(reply.status, 303, "{}", reply.text());
        let url = Url::parse(reply.header("Location").unwrap()).unwrap();
        let mut sent = browser.with_cookie_of(&reply);
        sent.cookie = format!("{}; {}", sent.cookie, browser.cookie);
        Self { browser: sent, asked: fields(url.query().unwrap().as_bytes()), code: unique("code") }
    }

    pub fn callback(&self) -> Call {
        let query = json!({ "state": self.asked["state"], "code": self.code });
        self.browser.get(&self.asked["redirect_uri"]).query(&query)
    }

    /// Comes back as a newcomer, and sends the form.
    #[track_caller]
    pub fn settle(&self, form: Value) -> Reply {
        let reply = self.callback().send();
        let page = reply.header("Location").unwrap_or_else(|| panic!("{}", reply.text()));
        assert_contains(page, "/new?state=");
        self.browser.call("POST", page).form(&form).send()
    }
}

pub fn fields(query: &[u8]) -> BTreeMap<String, String> {
    form_urlencoded::parse(query).into_owned().collect()
}

/// Asserts that the page says this, and signs nobody in.
#[track_caller]
pub fn assert_turned_away(reply: &Reply, status: u16, words: &str) {
    assert_contains(&reply.text(), words);
    assert_eq!((reply.status, reply.header("Set-Cookie")), (status, None));
}
