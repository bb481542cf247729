//! Who gets in, and into which account.

use skillpin_registry::Settings;
use skillpin_registry::ports::NetworkError;

use super::support::*;

#[test]
fn a_newcomer_chooses_a_name_once_and_is_then_known_by_subject_alone() {
    let company = Company::with(&[BY_DOMAIN]);
    company.hire("7", json!({ "email": "Ada.Lovelace@ACME.test" }));
    let trip = company.begin(&company.anonymous, "7");
    assert_like!(trip.asked, { "code_challenge_method": "S256", "scope": "openid email profile offline_access" });
    let page = trip.callback().send().header("Location").unwrap().to_owned();
    assert_contains(&trip.browser.get(&page).send().text(), r#"value="ada-lovelace""#);
    assert_turned_away(&company.anonymous.get(&page).send(), 400, "not begun in this browser");

    let choose =
        |name: &str| trip.browser.call("POST", &page).form(&json!({ "name": name })).send();
    assert_turned_away(&choose(&company.account().name), 409, "is in use");
    assert_eq!(choose("ada").header("Location"), Some("/agents"));
    assert_eq!(choose("ada-again").status, 400);

    company.hire("7", json!({ "email": "countess@acme.test" }));
    let again = company.begin(&company.anonymous, "7").callback().send();
    let ada = company.anonymous.with_cookie_of(&again);
    assert_eq!(ada.get("me").ok()["name"], "ada");
    assert_like!(ada.items("identities"), [{ "issuer": "https://idp.test", "label": "countess@acme.test" }]);
    assert_lacks(&company.sql("SELECT * FROM identities").to_string(), "refresh-secret");

    company.hire("8", json!({ "email": "countess@acme.test" }));
    let namesake = company.begin(&company.anonymous, "8").settle(json!({ "name": "ada" }));
    assert_turned_away(&namesake, 409, "is in use");
}

#[test]
fn only_a_verified_domain_or_a_listed_group_lets_someone_join() {
    let company = Company::with(&[BY_DOMAIN, ("SKILLPIN_OIDC_GROUPS", "Skill Authors, ops")]);
    for claims in [
        json!({ "email_verified": false }),
        json!({ "email_verified": null }),
        json!({ "email": "eve@acme.test.evil.test" }),
        json!({ "email": "eve@notacme.test" }),
        json!({ "email": "acme.test@evil.test", "groups": ["Skill", "devops"] }),
    ] {
        company.hire("eve", claims);
        let reply = company.begin(&company.anonymous, "eve").callback().send();
        assert_turned_away(&reply, 403, "not in a domain or a group");
    }
    company.join("guest", json!({ "email": "guest@else.test", "groups": ["Skill Authors"] }));
    company.join("ada", json!({ "email_verified": "true", "groups": "other" }));
}

#[test]
fn without_rules_an_identity_only_links_and_only_to_a_full_and_lasting_sign_in() {
    let company = Company::with(&[]);
    company.hire("ada", json!({}));
    let settle = |browser: &Client, form| company.begin(browser, "ada").settle(form);
    assert_eq!(settle(&company.anonymous, json!({ "name": "ada" })).status, 403);
    assert_eq!(settle(&company.anonymous, json!({})).status, 401);
    assert_turned_away(&settle(&company.session(), json!({})), 400, "SKILLPIN_ADMIN_TOKEN");

    let ada = company.account();
    let weaker = |token| company.holder_of(&ada.post("tokens", token).ok()).session();
    let narrow = weaker(json!({ "name": "a", "scopes": ["read", "manage"] }));
    assert_turned_away(&settle(&narrow, json!({})), 403, "publish");
    let brief =
        weaker(json!({ "name": "b", "scopes": ["read", "publish", "manage"], "expires_in": 99 }));
    assert_turned_away(&settle(&brief, json!({})), 400, "does not expire");

    assert_eq!(settle(&ada.session(), json!({})).status, 303);
    let again = company.begin(&company.anonymous, "ada").callback().send();
    assert_eq!(company.anonymous.with_cookie_of(&again).get("me").ok()["name"], ada.name);
    company.hire("other", json!({}));
    assert_turned_away(
        &company.begin(&ada.session(), "other").settle(json!({})),
        400,
        "one identity",
    );
}

#[test]
fn a_flawed_id_token_is_named_and_lets_nobody_in() {
    let company = Company::with(&[BY_DOMAIN]);
    company.join("ada", json!({}));
    let more = [
        (json!({ "nonce": "another" }), "nonce"),
        (json!({ "nonce": null }), "nonce"),
        (json!({ "aud": ["registry", "other"] }), "another audience"),
        (json!({ "sub": "eve" }), "not all about one person"),
    ];
    for (flaw, words) in company.issuer.flaws().into_iter().chain(more) {
        company.directory.lock().flaw = flaw;
        assert_turned_away(&company.begin(&company.anonymous, "ada").callback().send(), 400, words);
    }
    company.directory.lock().flaw = json!({ "aud": ["registry", "other"], "azp": "registry" });
    *company.issuer.key.lock() = 9;
    assert!(
        company.begin(&company.anonymous, "ada").callback().send().header("Set-Cookie").is_some()
    );
}

#[test]
fn an_answer_counts_once_and_only_in_the_browser_that_asked() {
    let company = Company::with(&[BY_DOMAIN]);
    company.join("ada", json!({}));
    let begin = || company.begin(&company.anonymous, "ada");
    let unknown =
        |trip: Trip| assert_turned_away(&trip.callback().send(), 400, "not begun in this browser");
    unknown(Trip { browser: company.anonymous.clone(), ..begin() });
    unknown(Trip { browser: begin().browser, ..begin() });
    let mut forged = begin();
    forged.asked.insert("state".into(), "guessed".into());
    unknown(forged);
    let late = begin();
    company.advance(31 * MINUTE);
    unknown(late);

    let first = begin();
    let other_tab = company.begin(&first.browser, "ada");
    assert_eq!(sorted(statuses(&together([first.callback(), first.callback()]))), [303, 400]);
    assert_eq!(other_tab.callback().status(), 303);
    assert_turned_away(&Trip { code: first.code, ..begin() }.callback().send(), 400, "used up");
    let with = |query| begin().callback().query(&query).send();
    assert_turned_away(&with(json!({ "iss": "https://other.test" })), 400, "another issuer");
    assert_turned_away(&with(json!({ "error": "<b>denied" })), 400, "&lt;b&gt;denied");
}

#[test]
fn a_provider_that_is_down_is_named_at_either_step() {
    let company = Company::with(&[BY_DOMAIN]);
    company.hire("ada", json!({}));
    let trip = company.begin(&company.anonymous, "ada");
    *company.issuer.fault.lock() = Some(NetworkError::Unreachable);
    assert_turned_away(&trip.callback().send(), 503, "could not ask Acme ID");
    assert_turned_away(&company.anonymous.get("/sign-in/oidc").send(), 503, "cannot be reached");
    assert_eq!(company.anonymous.get("/sign-in/github").status(), 404);
}

#[test]
fn where_a_provider_decides_who_joins_only_the_operators_links_make_accounts() {
    let company = Company::with(&[BY_DOMAIN]);
    let ada = company.join("ada", json!({}));
    ada.post("publishers", json!({ "name": "acme" })).ok();
    let link = ada.post("invitations", json!({ "publisher": "acme" })).ok()["url"].take();
    let stranger = json!({ "invitation": link, "name": "eve" });
    company.anonymous.post("join", stranger).refused(403, "not_admitted");
    company.join("bo", json!({})).post("join", json!({ "invitation": link })).ok();
    company.member("acme", "reader").get("me").ok();
}

#[test]
fn a_disabled_account_stays_out_and_a_recovery_drops_a_linked_identity() {
    let company = Company::with(&[BY_DOMAIN]);
    company.join("ada", json!({}));
    let bo = company.account();
    company.hire("thief", json!({}));
    assert_eq!(company.begin(&bo.session(), "thief").settle(json!({})).status, 303);
    for (account, identities) in [("ada", 1), (&bo.name, 0)] {
        let link = company.post("invitations", json!({ "account": account })).ok();
        let joined = company.anonymous.post("join", json!({ "invitation": link["url"] })).ok();
        assert_eq!(company.holder_of(&joined).items("identities").list().len(), identities);
    }
    company.patch("accounts/ada", json!({ "disabled": true })).ok();
    assert_turned_away(
        &company.begin(&company.anonymous, "ada").callback().send(),
        403,
        "disabled",
    );
}

#[test]
fn where_sign_in_is_required_an_anonymous_caller_can_only_sign_in() {
    let company = Company::with(&[BY_DOMAIN, ("SKILLPIN_REQUIRE_SIGN_IN", "true")]);
    let published = company.publish("acme", skill("notes"), "access=open");
    let package = format!("/packages/{}.zip", &published["digest"].str()["sha256:".len()..]);
    let ada = company.join("ada", json!({}));
    for route in ["/", "/@acme/notes", "skills", "publishers/acme", &package] {
        let reply = ada.get(route).send();
        assert_eq!(reply.status, 200, "{route}");
        assert_contains(reply.header("Cache-Control").unwrap(), "private");
        assert_eq!(company.anonymous.get(route).status(), 401, "{route}");
    }
    assert_contains(&ada.get("/@acme/notes").send().text(), "skillpin login");
    ada.post("publishers", json!({ "name": "adas-own" })).refused(403, "restricted");
    let document = company.anonymous.get("openapi.json").ok();
    let api = document["paths"].as_object().unwrap().keys().map(String::as_str);
    let site =
        document["x-site-routes"].list().iter().filter_map(|it| it.str().strip_prefix("GET "));
    for path in api.chain(site) {
        let path = path.replace("{publisher}", "acme").replace("{name}", "notes");
        let reply = company.anonymous.get(regex(r"\{\w+\}").replace_all(&path, "1")).send();
        assert_lacks(&reply.text(), "Drafts release notes");
    }
}

#[test]
fn a_wrong_setting_is_named() {
    for (name, value) in [
        ("SKILLPIN_OIDC_ISSUER", "http://idp.test"),
        ("SKILLPIN_OIDC_CLIENT_ID", " "),
        ("SKILLPIN_OIDC_DOMAINS", "*.acme.test"),
        ("SKILLPIN_OIDC_ROLES", "ops=@acme:admin"),
        ("SKILLPIN_GITLAB_URL", "gitlab.test"),
    ] {
        let given = |asked: &str| {
            [(name, value)].iter().chain(&OIDC).find(|it| it.0 == asked).map(|it| it.1.into())
        };
        assert_contains(&Settings::read(given).err().unwrap().problem().detail, name);
    }
}
