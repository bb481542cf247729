//! Signing in with GitHub.

use std::sync::Arc;

use parking_lot::Mutex;

use super::support::*;
use crate::support::network::answer;

const GITHUB: [(&str, &str); 4] = [
    ("SKILLPIN_GITHUB_CLIENT_ID", "app"),
    ("SKILLPIN_GITHUB_CLIENT_SECRET", "app-secret"),
    ("SKILLPIN_GITHUB_GROUPS", "Acme-Inc"),
    ("SKILLPIN_GITHUB_ROLES", "acme-inc/Platform=@acme:publisher"),
];

/// Serves one user, whose organizations a test can change. With none, their token is revoked.
fn github(app: &App, organizations: &[&str]) -> Arc<Mutex<Vec<Value>>> {
    let named = |login: &&str| json!({ "id": 1, "login": login });
    let organizations = Arc::new(Mutex::new(organizations.iter().map(named).collect::<Vec<_>>()));
    app.memory.network.serve("github.com", |request| {
        let form = fields(request.body());
        assert_eq!(form["client_secret"], "app-secret");
        match form["code"].as_str() {
            "wrong" => answer(200, &json!({ "error": "bad_verification_code" })),
            _ => answer(
                200,
                &json!({ "access_token": "gho", "token_type": "bearer", "scope": "a,b" }),
            ),
        }
    });
    let shared = organizations.clone();
    app.memory.network.serve("api.github.com", move |request| {
        let all = shared.lock();
        let query = fields(request.uri().query().unwrap_or_default().as_bytes());
        let body = match request.uri().path() {
            _ if all.is_empty() => return answer(401, &json!({})),
            "/user" => json!({ "id": 42, "login": "Ada" }),
            "/user/orgs" => json!(all.chunks(100).nth(query["page"].parse::<usize>().unwrap() - 1).unwrap_or_default()),
            "/user/teams" => json!([{ "slug": "platform", "organization": all.last() }]),
            _ => json!([{ "email": "a@acme.test", "verified": false }, { "email": "a@home.test", "verified": true }]),
        };
        answer(200, &body)
    });
    organizations
}

#[test]
fn organizations_admit_and_teams_give_roles_for_as_long_as_they_last() {
    let app = App::with(&GITHUB);
    app.post("publishers", json!({ "name": "acme" })).ok();
    let organizations = github(&app, &[vec!["other"; 120], vec!["ACME-inc"]].concat());
    let begin = || Trip::begin(&app.anonymous, "github");
    assert_eq!(begin().asked["scope"], "read:org");
    assert_turned_away(
        &Trip { code: "wrong".into(), ..begin() }.callback().send(),
        400,
        "used up or wrong",
    );

    let ada = app.anonymous.with_cookie_of(&begin().settle(json!({ "name": "ada" })));
    app.advance(HOUR);
    assert_like!(ada.get("me").ok(), { "memberships": [{ "publisher": "acme", "role": "publisher" }] });
    organizations.lock().pop();
    app.advance(HOUR);
    assert_eq!(ada.get("me").status(), 401);
    assert_turned_away(&begin().callback().send(), 403, "not in a domain or a group");
}

#[test]
fn only_a_verified_address_counts() {
    for (domain, status) in [("acme.test", 403), ("home.test", 303)] {
        let app = App::with(&[GITHUB[0], GITHUB[1], ("SKILLPIN_GITHUB_DOMAINS", domain)]);
        github(&app, &["other"]);
        assert_eq!(Trip::begin(&app.anonymous, "github").callback().status(), status);
    }
}

#[test]
fn a_second_identity_does_not_outlive_the_first() {
    let company = Company::with(&[BY_DOMAIN, GITHUB[0], GITHUB[1]]);
    github(&company, &["other"]);
    let ada = company.join("ada", json!({}));
    assert_eq!(Trip::begin(&ada, "github").settle(json!({})).status, 303);
    company.drop_person("ada");
    company.advance(HOUR);
    assert_turned_away(
        &Trip::begin(&company.anonymous, "github").callback().send(),
        400,
        "Acme ID",
    );
}
