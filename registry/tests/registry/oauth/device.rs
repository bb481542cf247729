//! The device flow.

use skillpin_registry::limits::{TOKENS_PER_ACCOUNT, USER_CODES_PER_MINUTE};

use super::support::*;

struct Login<'a> {
    app: &'a App,
    codes: Value,
}

fn starting(app: &App, changes: Value) -> Call {
    let usual = json!({ "client_id": "skillpin", "device_name": "laptop\n" });
    app.anonymous.call("POST", "/oauth/device").form(&changed(usual, changes))
}

impl<'a> Login<'a> {
    fn start(app: &'a App, changes: Value) -> Self {
        Self { app, codes: starting(app, changes).ok() }
    }

    fn page(&self) -> &str {
        self.codes["verification_uri_complete"].str()
    }

    fn answer(&self, browser: &Client, form: &str) -> Call {
        browser.call("POST", self.page()).body(form)
    }

    fn approval(&self, browser: &Client) -> Call {
        self.answer(browser, "confirmed=true&scope=read&scope=publish&scope=manage")
    }

    #[track_caller]
    fn approve(&self, browser: &Client) {
        assert_eq!(self.approval(browser).status(), 303);
    }

    fn poll(&self) -> Call {
        self.app.anonymous.call("POST", "/oauth/token").form(&json!({
            "grant_type": "urn:ietf:params:oauth:grant-type:device_code", "client_id": "skillpin",
            "device_code": self.codes["device_code"],
        }))
    }

    #[track_caller]
    fn collect(&self) -> Client {
        self.app.with_token(self.poll().ok()["access_token"].str())
    }
}

#[test]
fn a_confirmed_code_gives_an_ordinary_token_once() {
    let app = App::new();
    let person = app.account();
    let (browser, login) = (person.session(), Login::start(&app, json!({})));
    let code = login.codes["user_code"].str();
    assert_regex(code, "^[B-Z]{4}-[B-Z]{4}$");
    let stored = app.sql("SELECT * FROM device_logins").to_string();
    for secret in [code, &code.replace('-', ""), login.codes["device_code"].str()] {
        assert_lacks(&stored, secret);
    }

    assert_eq!(app.anonymous.get(login.page()).status(), 401);
    let typed = json!({ "user_code": format!(" {} ", code.to_lowercase().replace('-', " ")) });
    let page = browser.get(login.codes["verification_uri"].str()).query(&typed).send().text();
    for shown in [code, "skillpin login on laptop", "127.0.0.1", &person.name, "Manage"] {
        assert_contains(&page, shown);
    }
    assert_lacks(&page, "another address");
    assert_eq!(login.answer(&browser, "scope=read").status(), 400);
    assert_eq!(login.answer(&browser, "confirmed=true").status(), 400);
    fails(login.poll(), "authorization_pending");

    login.approve(&browser);
    assert_eq!(login.approval(&app.account().session()).status(), 404);
    let both = together([login.poll(), login.poll()]);
    assert_eq!(statuses(&both), [200, 400]);
    fails(login.poll(), "invalid_grant");
    assert_like!(both[0].ok(), { "token_type": "Bearer", "scope": "read publish manage" });
    let command = app.with_token(both[0].ok()["access_token"].str());
    assert_eq!(command.get("me").ok()["name"], person.name);
    assert_eq!(command.items("tokens")[0]["name"], "skillpin login on laptop");
    assert_eq!(command.items("audit")[0]["action"], "token.create");
}

#[test]
fn the_page_warns_of_a_request_from_elsewhere_and_the_person_can_deny_it() {
    let app = App::new();
    let person = app.account();
    let (browser, login) = (person.session(), Login::start(&app, json!({ "device_name": "<b>" })));
    app.sql("UPDATE device_logins SET address = '192.0.2.7'");
    let page = browser.get(login.page()).send().text();
    for shown in ["another address", "192.0.2.7", "on &lt;b&gt;"] {
        assert_contains(&page, shown);
    }
    assert_eq!(login.answer(&browser, "deny=true&confirmed=true&scope=read").status(), 303);
    assert_eq!(login.approval(&browser).status(), 404);
    fails(login.poll(), "access_denied");
    assert_eq!(person.items("tokens").list().len(), 1);
}

#[test]
fn polling_too_fast_or_too_long_is_refused() {
    let app = App::new();
    let login = Login::start(&app, json!({}));
    fails(login.poll(), "authorization_pending");
    fails(login.poll(), "slow_down");
    app.advance(login.codes["interval"].number() as u32);
    fails(login.poll(), "authorization_pending");
    app.advance(login.codes["expires_in"].number() as u32);
    assert_eq!(login.approval(&app.session()).status(), 404);
    fails(login.poll(), "expired_token");
}

#[test]
fn a_token_that_nobody_collects_is_removed() {
    let app = App::new();
    let person = app.account();
    let (left, taken) = (Login::start(&app, json!({})), Login::start(&app, json!({})));
    left.approve(&person.session());
    taken.approve(&person.session());
    let command = taken.collect();
    app.advance(HOUR);
    fails(left.poll(), "expired_token");
    app.upkeep();
    assert_eq!(command.items("tokens").list().len(), 2);
    assert_json!(app.sql("SELECT * FROM device_logins"), []);
}

#[test]
fn the_token_has_only_scopes_that_were_asked_for_ticked_and_held() {
    let app = App::new();
    let person = app.account();
    let session = |scopes: Value| {
        app.holder_of(&person.post("tokens", json!({ "name": "a", "scopes": scopes })).ok())
            .session()
    };
    let (whole, all) = (person.session(), "scope=read&scope=publish&scope=manage");
    for (asked, browser, ticked, granted) in [
        ("read", &whole, all, "read"),
        ("", &whole, "scope=publish", "publish"),
        ("manage publish read", &session(json!(["read", "manage"])), all, "read manage"),
    ] {
        let login = Login::start(&app, json!({ "scope": asked }));
        assert_eq!(login.answer(browser, &format!("confirmed=true&{ticked}")).status(), 303);
        assert_eq!(login.poll().ok()["scope"], granted);
    }
    assert_eq!(Login::start(&app, json!({})).approval(&session(json!(["read"]))).status(), 403);
    fails(starting(&app, json!({ "scope": "read root" })), "invalid_scope");
    let registered = register(&app, &[REDIRECT]).ok();
    fails(starting(&app, json!({ "client_id": registered["client_id"] })), "invalid_client");
}

#[test]
fn the_token_expires_and_is_revoked_with_the_token_of_its_session() {
    let app = App::new();
    let person = app.account();
    let approved = |browser: &Client| {
        let login = Login::start(&app, json!({}));
        login.approve(browser);
        login
    };
    let leaked = person.post("tokens", json!({ "name": "a", "scopes": ["manage"] })).ok();
    let thief = app.holder_of(&leaked).session();
    let (collected, waiting) = (approved(&thief).collect(), approved(&thief));
    person.delete(format!("tokens/{}", leaked["id"])).ok();
    collected.get("me").refused(401, "invalid_token");
    fails(waiting.poll(), "invalid_grant");

    let brief = json!({ "name": "b", "scopes": ["manage"], "expires_in": DAY });
    let browser = app.holder_of(&person.post("tokens", brief).ok()).session();
    let lasting = approved(&person.session()).collect();
    let granted = approved(&browser).poll().ok();
    assert!(
        (u64::from(DAY) - 9..=DAY.into()).contains(&granted["expires_in"].number()),
        "{granted}"
    );
    let command = app.with_token(granted["access_token"].str());
    command.get("me").ok();
    app.advance(DAY);
    command.get("me").refused(401, "invalid_token");
    app.advance(40 * DAY);
    lasting.get("me").ok();
}

#[test]
fn guessing_codes_and_starting_logins_are_limited() {
    let app = App::new();
    let (browser, login) = (app.account().session(), Login::start(&app, json!({})));
    for _ in 0..USER_CODES_PER_MINUTE {
        assert_eq!(browser.get("/device?user_code=AAAA-é").status(), 404);
    }
    assert_eq!(browser.get(login.page()).status(), 429);
    assert_eq!(login.approval(&browser).status(), 429);
    app.restart(&[("SKILLPIN_SIGN_INS_PER_MINUTE", "1")]);
    assert_eq!(starting(&app, json!({})).status(), 429);
}

#[test]
fn of_two_people_who_approve_at_once_one_does() {
    let app = App::new();
    let login = Login::start(&app, json!({}));
    let people = [app.account(), app.account()];
    let approvals = people.each_ref().map(|person| login.approval(&person.session()));
    assert_eq!(statuses(&together(approvals)), [303, 404]);
    assert_eq!(login.collect().get("me").ok()["name"], people[0].name);
    assert_eq!(people[1].items("tokens").list().len(), 1);
}

#[test]
fn an_account_with_all_its_tokens_is_told_so_and_keeps_the_code() {
    let app = App::new();
    let (person, login) = (app.account(), Login::start(&app, json!({})));
    for _ in 1..TOKENS_PER_ACCOUNT {
        person.post("tokens", json!({ "name": "a", "scopes": ["read"] })).ok();
    }
    assert_contains(&login.approval(&person.session()).send().text(), "limit of 200 tokens");
    fails(login.poll(), "authorization_pending");
}
