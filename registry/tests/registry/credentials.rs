//! What a token makes ends with it.

use crate::support::*;

const ALL: [&str; 3] = ["read", "publish", "manage"];
const EVERYTHING: [&str; 4] = ["token", "agent", "link", "session"];
const NOTHING: [&str; 0] = [];

/// A registry, and an owner of its publisher @acme.
fn with_owner() -> (App, Client) {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    let owner = app.member("acme", "owner");
    (app, owner)
}

fn new_token(maker: &Client, scopes: &[&str], expires_in: Option<u32>) -> Value {
    maker.post("tokens", json!({ "name": "made", "scopes": scopes, "expires_in": expires_in })).ok()
}

/// One of everything that a token can make.
struct Made<'a> {
    app: &'a App,
    token: Value,
    agent: Value,
    link: Value,
    session: Client,
}

impl<'a> Made<'a> {
    fn by(app: &'a App, maker: &Client) -> Self {
        let made = Self {
            app,
            token: new_token(maker, &ALL, None),
            agent: maker.post("agents", json!({ "name": unique("agent") })).ok(),
            link: maker.post("invitations", json!({ "publisher": "acme" })).ok(),
            session: maker.session(),
        };
        assert_eq!(made.working(), EVERYTHING);
        made
    }

    /// Which of them still work.
    fn working(&self) -> Vec<&'static str> {
        let ping = json!({ "jsonrpc": "2.0", "id": 1, "method": "prompts/list" });
        let replies = together([
            self.app.holder_of(&self.token).get("me"),
            self.app.holder_of(&self.agent).post("/mcp", ping),
            self.app.anonymous.get(self.link["url"].str()),
            self.session.get("me"),
        ]);
        let named = EVERYTHING.into_iter().zip(replies);
        named.filter(|(_, reply)| reply.status == 200).map(|(name, _)| name).collect()
    }
}

#[test]
fn nothing_outlives_the_token_that_made_it() {
    let (app, owner) = with_owner();
    let hour = new_token(&owner, &ALL, Some(HOUR));
    let made = Made::by(&app, &app.holder_of(&hour));
    let by_session = new_token(&made.session, &["read"], Some(999_999));
    for it in [&made.token, &made.agent, &made.link, &by_session] {
        assert_eq!(it["expires_at"], hour["expires_at"].str());
    }
    app.advance(HOUR);
    app.holder_of(&made.agent).post("/mcp", json!({})).refused(401, "invalid_token");
    assert_eq!(made.working(), NOTHING);
}

#[test]
fn no_link_outranks_the_token_that_made_it() {
    let (app, owner) = with_owner();
    let invite = |maker: &Client, scopes: &[&str], json| {
        let narrow = app.holder_of(&new_token(maker, scopes, None));
        narrow.post("invitations", json).refused(403, "missing_scope");
    };
    invite(&owner, &["manage"], json!({ "publisher": "acme" }));
    invite(&owner, &["read", "manage"], json!({ "publisher": "acme", "role": "publisher" }));
    invite(&app, &["read", "manage"], json!({ "account": owner.name }));
}

#[test]
fn revoking_a_token_ends_what_it_made_unless_it_is_only_being_replaced() {
    let (app, owner) = with_owner();
    let [leaked, old] = [(); 2].map(|()| new_token(&owner, &ALL, None));
    let [of_leaked, of_old] = [&leaked, &old].map(|it| Made::by(&app, &app.holder_of(it)));
    let last = (0..30).fold(leaked.clone(), |it, _| new_token(&app.holder_of(&it), &ALL, None));

    let tokens = owner.items("tokens?limit=100");
    let listed = tokens.list().iter().find(|it| it["id"] == leaked["id"]).unwrap();
    assert_like!(listed["ends"], {
        "sessions": 1, "tokens": vec!["made"; 31],
        "agents": [of_leaked.agent["name"]], "invitations": 1,
    });
    owner.delete(format!("tokens/{}", leaked["id"])).ok();
    assert_eq!(of_leaked.working(), NOTHING);
    app.holder_of(&last).get("me").refused(401, "invalid_token");
    owner.call("POST", format!("agents/{}/token", of_leaked.agent["name"].str())).ok();

    owner.delete(format!("tokens/{}?keep=true", old["id"])).ok();
    assert_eq!(of_old.working(), ["token", "agent", "link"]);
}

#[test]
fn people_end_their_sessions_and_are_stopped_before_their_last_way_in_goes() {
    let app = App::new();
    let person = app.account();
    let browser = person.session();
    let made = new_token(&browser, &ALL, None);
    let session = &person.items("sessions")[0];
    assert_eq!(session["token"], "first sign-in");
    let route = format!("sessions/{}", session["id"]);
    app.account().delete(&route).refused(404, "not_found");
    person.delete(&route).ok();
    browser.get("me").refused(401, "unauthorized");

    let first = person.items("tokens").each("id").pop().unwrap();
    person.delete(format!("tokens/{first}")).refused(409, "last_way_in");
    person.delete(format!("tokens/{first}?keep=true")).ok();
    let person = app.holder_of(&made);
    new_token(&person, &ALL, Some(HOUR));
    new_token(&person, &["manage"], None);
    let revoke = |query| person.delete(format!("tokens/{}?{query}", made["id"]));
    revoke("keep=true").refused(409, "last_way_in");
    assert_eq!(revoke("lock_out=true").status(), 204);
}

#[test]
fn recovering_an_account_or_disabling_it_ends_all_that_it_held() {
    let (app, owner) = with_owner();
    let invite = || app.post("invitations", json!({ "account": owner.name }));
    let join = |link: Value| app.anonymous.post("join", json!({ "invitation": link["url"] }));
    let (lost, spare) = (Made::by(&app, &owner), invite().ok());
    let recovered = app.holder_of(&join(invite().ok()).ok());
    assert_eq!(lost.working(), NOTHING);
    join(spare).refused(404, "invalid_invitation");

    let (held, pending) = (Made::by(&app, &recovered), invite().ok());
    let disable =
        |it| app.patch(format!("accounts/{}", owner.name), json!({ "disabled": it })).ok();
    disable(true);
    assert_eq!(recovered.get("me").status(), 401);
    join(pending).refused(404, "invalid_invitation");
    assert_contains(invite().refused(409, "account_disabled")["detail"].str(), "is disabled");
    disable(false);
    assert_eq!(held.working(), NOTHING);
    let back = app.holder_of(&join(invite().ok()).ok());
    assert_json!(back.get("me").ok()["publishers"], ["acme"]);
}

#[test]
fn the_operators_links_end_with_the_operators_token() {
    let app = App::new();
    let link = app.post("invitations", json!({ "account": app.account().name })).ok();
    app.restart(&[("SKILLPIN_ADMIN_TOKEN", "another")]);
    let join = app.anonymous.post("join", json!({ "invitation": link["url"] }));
    join.refused(404, "invalid_invitation");
}
