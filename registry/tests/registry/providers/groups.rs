//! Roles that come from groups.

use super::support::*;

const ROLES: (&str, &str) = (
    "SKILLPIN_OIDC_ROLES",
    "All Staff=@acme:reader, platform = acme:Owner\nplatform=@later:reader",
);

fn company() -> Company {
    let company = Company::with(&[BY_DOMAIN, ROLES]);
    company.post("publishers", json!({ "name": "acme" })).ok();
    company
}

/// The person's memberships, an hour after their groups have become these.
fn with_groups(company: &Company, browser: &Client, groups: &[&str]) -> Value {
    company.hire("ada", json!({ "groups": groups }));
    company.advance(HOUR);
    browser.get("me").ok()["memberships"].take()
}

#[test]
fn roles_follow_the_groups() {
    let company = company();
    let ada = company.join("ada", json!({ "groups": ["All Staff", "platform"] }));
    assert_json!(ada.get("me").ok()["memberships"], [{ "publisher": "acme", "role": "owner" }]);
    ada.post("invitations", json!({ "publisher": "acme" })).ok();

    assert_like!(with_groups(&company, &ada, &["All Staff"]), [{ "role": "reader" }]);
    assert_json!(company.items("invitations?publisher=acme"), []);
    assert_json!(with_groups(&company, &ada, &["all staff"]), []);
    company.post("publishers", json!({ "name": "later" })).ok();
    assert_eq!(with_groups(&company, &ada, &["platform"]).list().len(), 2);
    let log = company.items("publishers/acme/audit").each("action");
    assert_eq!(log.iter().filter(|it| *it == "member.groups").count(), 4);
}

#[test]
fn an_owner_may_give_more_than_the_groups_do_and_not_less() {
    let company = company();
    let ada = company.join("ada", json!({ "groups": ["All Staff"] }));
    let route = "publishers/acme/members/ada";
    company.delete(route).refused(409, "group_role");
    company.patch(route, json!({ "role": "publisher" })).ok();
    assert_like!(with_groups(&company, &ada, &["platform"]), [{ "role": "owner" }]);
    company.patch(route, json!({ "role": "reader" })).refused(409, "group_role");
    assert_like!(with_groups(&company, &ada, &[]), [{ "role": "publisher" }]);

    assert_like!(with_groups(&company, &ada, &["All Staff"]), [{ "role": "publisher" }]);
    company.patch(route, json!({ "role": "reader" })).ok();
    assert_json!(with_groups(&company, &ada, &[]), []);
}

#[test]
fn groups_may_lie_deep_in_the_id_token() {
    let company = Company::with(&[
        ("SKILLPIN_OIDC_GROUPS", "ops"),
        ("SKILLPIN_OIDC_GROUPS_CLAIM", "/realm/roles"),
    ]);
    company.directory.lock().flaw = json!({ "realm": { "roles": ["ops"] } });
    company.join("ada", json!({})).get("me").ok();
}
