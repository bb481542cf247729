//! The registry as a whole: restarts, the operator's token and upkeep.

use crate::support::*;

#[test]
fn nothing_that_matters_is_kept_only_in_memory() {
    let app = App::new();
    let version = app.publish("acme", any_skill().description("Counts zebras."), "");
    let reader = app.member("acme", "reader");
    app.restart(&[]);
    assert_like!(app.get("skills?q=zebra").ok()["skills"], [{ "digest": version["digest"] }]);
    reader.assert_fetches(&version);
}

#[test]
fn without_the_operators_token_nothing_is_written_and_a_new_one_ends_the_old_ones_rights() {
    let app = App::new();
    app.publish("acme", any_skill(), "");
    let member = app.member("acme", "owner");
    let made = app.post("tokens", json!({ "name": "ci", "scopes": ["read"] })).ok();
    let old = [&*app, &app.holder_of(&made), &app.session()];
    let statuses = || old.map(|client: &Client| client.get("me").status());
    assert_eq!(statuses(), [200; 3]);

    app.restart(&[("SKILLPIN_ADMIN_TOKEN", "")]);
    for client in [&app.anonymous, &app, &member] {
        client.upload("acme", any_skill(), "").refused(403, "read_only");
    }
    assert_eq!(app.anonymous.get("skills").ok()["skills"].list().len(), 1);
    app.restart(&[("SKILLPIN_ADMIN_TOKEN", "another")]);
    assert_eq!(statuses(), [401; 3]);
}

#[test]
fn upkeep_removes_what_has_expired_or_was_abandoned_and_nothing_else() {
    let app = App::new();
    app.publish("acme", any_skill(), "");
    let kept = app.objects().remove(0);
    app.session();
    app.advance(30 * DAY);
    let link = app.post("invitations", json!({})).ok();
    let claim = |id: u32, at: &str| {
        let digest = digest_of(id.to_string());
        let key = format!("packages/{}/{id}.zip", &digest["sha256:".len()..]);
        app.sql(format!("INSERT INTO packages VALUES ({id}, '{digest}', '{at}')"));
        app.memory.blobs.lock().insert(key.clone(), id.to_string().into());
        key
    };
    claim(100, "2020");
    let recent = claim(101, link["created_at"].str());

    app.upkeep();
    assert_eq!(app.objects(), sorted([kept, recent]));
    assert_json!(app.sql("SELECT * FROM credentials"), []);
    assert_eq!(app.sql("SELECT * FROM invitations").list().len(), 1);
}
