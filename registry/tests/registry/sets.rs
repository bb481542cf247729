//! A publisher's sets, and grants for a set or a whole publisher.

use crate::support::*;

const SETS: &str = "publishers/acme/sets";
const SET: &str = "publishers/acme/sets/starter";
const GRANTS: &str = "publishers/acme/grants";

fn following(skills: &[&str]) -> Value {
    skills.iter().map(|skill| json!({ "skill": skill, "follow": true })).collect()
}

fn make(app: &App, skills: Value) -> Value {
    app.post(SETS, json!({ "name": "starter", "skills": skills })).ok()
}

fn link(client: &Client, skills: Value) -> Call {
    client.post(format!("{SET}/skills"), json!({ "skills": skills }))
}

fn private(app: &App, publisher: &str, name: &str, body: &str) -> Value {
    app.publish(publisher, skill(name).body(body), "access=private&replace=true")
}

fn grant(app: &App, to: &Client, set: Option<&str>) -> String {
    let made = app.post(GRANTS, json!({ "to": { "account": to.name }, "set": set })).ok();
    format!("{GRANTS}/{}", made["id"])
}

fn shared(client: &Client) -> Vec<String> {
    let found = client.get("skills?shelf=shared&sort=name").ok();
    found["skills"].list().iter().map(|it| it["name"].str().into()).collect()
}

#[test]
fn a_set_shows_only_what_the_caller_may_see() {
    let app = App::new();
    private(&app, "acme", "zqxsecret", "One.");
    let listed = app.publish("acme", skill("notes"), "");
    make(&app, following(&["@acme/zqxsecret"]));
    let outsiders = [app.anonymous.clone(), app.account()];
    for client in &outsiders {
        for route in [SET, "/@acme/+starter"] {
            let [real, none] =
                [route, &route.replace("starter", "nothing")].map(|it| client.get(it).send());
            assert_eq!(
                (real.status, real.text().replace("starter", "nothing")),
                (404, none.text())
            );
        }
        assert_json!(client.items(SETS), []);
    }

    link(&app, json!([{ "skill": "@acme/notes" }])).ok();
    for client in &outsiders {
        assert_like!(client.get(SET).ok()["skills"], [
            { "name": "notes", "pinned": 1, "release": null, "state": "no_access" },
        ]);
        for route in [SET, SETS, "/@acme/+starter", "/publishers/acme/sets"] {
            let reply = client.get(route).send().transcript();
            assert_contains(&reply, "notes");
            assert_lacks(&reply, "zqxsecret");
            assert_lacks(&reply, hex_of(&listed));
        }
    }
    let reader = app.member("acme", "reader");
    assert_eq!(reader.get(SET).ok()["skills"].each("state"), ["ready", "ready"]);
    link(&reader, following(&["@acme/notes"])).refused(403, "forbidden");
}

#[test]
fn a_grant_for_a_set_covers_what_is_in_it_for_as_long_as_it_is() {
    let app = App::new();
    let [a, b] = ["a", "b"].map(|name| private(&app, "acme", name, "One."));
    make(&app, following(&["@acme/a"]));
    let buyer = app.account();
    let granted = grant(&app, &buyer, Some("starter"));
    assert_eq!(granted, grant(&app, &buyer, Some("starter")));
    let statuses = || [buyer.fetch_status(&a), buyer.fetch_status(&b)];
    assert_eq!((statuses(), shared(&buyer)), ([200, 404], vec!["a".into()]));
    assert_eq!(app.items(format!("{GRANTS}?skill=a")).each("set"), ["starter"]);
    assert_json!(app.items(format!("{GRANTS}?skill=b")), []);
    assert_contains(&app.get("/@acme/a/access").send().text(), "@acme/+starter");

    link(&app, json!([{ "skill": "@acme/b" }])).ok();
    assert_eq!(statuses(), [200, 200]);
    let [later_a, later_b] = ["a", "b"].map(|name| private(&app, "acme", name, "Two."));
    assert_eq!([buyer.fetch_status(&later_a), buyer.fetch_status(&later_b)], [200, 404]);
    let agent = json!({ "name": "helper", "skills": following(&["@acme/a"]) });
    let agent = app.holder_of(&buyer.post("agents", agent).ok());
    assert_eq!(agent.fetch_status(&later_a), 200);

    app.delete(format!("{SET}/skills/a")).ok();
    assert_eq!((statuses(), agent.fetch_status(&later_a)), ([404, 200], 404));
    assert_eq!(app.delete(granted).status(), 204);
    assert_eq!((statuses(), shared(&buyer)), ([404, 404], vec![]));
    buyer.get(SET).refused(404, "not_found");
    let log = app.items("publishers/acme/audit");
    assert_like!(log[0], { "action": "grant.revoke", "subject": "@acme/+starter" });
    assert_like!(log[1], { "action": "set.skills", "detail": "drops @acme/a" });
}

#[test]
fn a_set_hands_out_no_skill_of_another_publisher() {
    let app = App::new();
    private(&app, "acme", "own", "One.");
    private(&app, "globex", "secret", "One.");
    let theirs = app.publish("globex", skill("theirs"), "");
    make(&app, following(&["@acme/own", "@globex/theirs"]));
    link(&app, following(&["@globex/secret"])).refused(404, "skill_unavailable");
    let buyer = app.account();
    grant(&app, &buyer, Some("starter"));
    grant(&app, &buyer, None);
    assert_eq!((buyer.fetch_status(&theirs), shared(&buyer)), (404, vec!["own".into()]));

    app.patch("skills/globex/theirs/settings", json!({ "access": "private" })).ok();
    let seller = app.member("acme", "publisher");
    assert_eq!(seller.get(SET).ok()["skills"].each("name"), ["own"]);
    private(&app, "acme", "theirs", "Ours.");
    assert_eq!(
        link(&seller, following(&["@acme/theirs"])).ok()["skills"].each("publisher"),
        ["acme"; 2]
    );
}

#[test]
fn a_grant_for_a_publisher_covers_later_skills_and_says_what_remains() {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    app.post("publishers", json!({ "name": "globex" })).ok();
    let buyer = app.member("globex", "reader");
    buyer.post("skills/acme/notes/requests", json!({})).ok();
    let wide = app.post(GRANTS, json!({ "to": { "publisher": "globex" } })).ok();
    assert_like!(buyer.items("requests"), [{ "status": "granted" }]);
    let later = private(&app, "acme", "later", "One.");
    assert_eq!((buyer.fetch_status(&later), shared(&buyer).len()), (200, 2));

    let own =
        || app.post("skills/acme/later/grants", json!({ "to": { "account": buyer.name } })).ok();
    assert_json!(app.delete(format!("skills/acme/later/grants/{}", own()["id"])).ok(), { "through": ["grant"] });
    own();
    app.member("globex", "owner")
        .delete(format!("publishers/globex/grants/{}", wide["id"]))
        .refused(404, "not_found");
    assert_json!(app.delete(format!("{GRANTS}/{}", wide["id"])).ok(), { "through": ["grant"] });
    assert_like!(buyer.items("requests"), [{ "status": "revoked" }]);
}

#[test]
fn nothing_inherits_a_place_in_a_set_or_a_grant() {
    let app = App::new();
    let first = private(&app, "acme", "notes", "One.");
    let (buyer, member) = (app.account(), app.member("acme", "reader"));
    let misspelt = json!({ "to": { "account": buyer.name }, "set": "starter" });
    app.post(GRANTS, misspelt).refused(404, "unknown_name");
    make(&app, following(&["@acme/notes"]));
    app.post(SETS, json!({ "name": "starter" })).refused(409, "handle_taken");
    grant(&app, &buyer, Some("starter"));
    app.delete(SET).ok();
    make(&app, following(&["@acme/notes"]));
    assert_eq!(buyer.fetch_status(&first), 404);

    grant(&app, &member, None);
    app.delete(format!("publishers/acme/members/{}", member.name)).ok();
    assert_eq!(member.fetch_status(&first), 404);

    grant(&app, &buyer, Some("starter"));
    app.delete("skills/acme/notes").ok();
    assert_eq!(buyer.fetch_status(&private(&app, "acme", "notes", "Other.")), 404);
    assert_json!(app.get(SET).ok()["skills"], []);
}
