//! The audit log: its sentences, filters, exports and retention.

use crate::support::*;

const LOG: &str = "publishers/acme/audit";
const NOTES: &str = "skills/acme/notes";

fn found(client: &Client, filters: &Value) -> Vec<Value> {
    client.get(LOG).query(filters).ok()["items"].each("subject")
}

#[test]
fn each_change_says_what_the_value_was() {
    let app = App::new();
    app.publish("acme", skill("notes"), "access=private");
    app.publish("acme", skill("notes").body("Two."), "replace=true");
    let ada = app.member("acme", "reader").name;
    let (settings, yank) = (format!("{NOTES}/settings"), format!("{NOTES}/versions/1/yank"));
    let (member, set) = (format!("publishers/acme/members/{ada}"), "publishers/acme/sets");
    let pin = |version| json!([{ "skill": "@acme/notes", "version": version }]);
    app.post(set, json!({ "name": "all", "skills": pin(1) })).ok();
    app.patch(&settings, json!({ "store_description": "Old" })).ok();
    let role = format!("changed the role of {ada} in @acme from reader to owner");
    let (disabled, removed) = (
        format!("disabled the account {ada}"),
        format!("removed {ada} from @acme, whose role was owner"),
    );
    #[rustfmt::skip]
    let steps = [
        (app.patch(&settings, json!({ "access": "open" })), json!(["private", "open"]),
            "changed the access level of @acme/notes from private to open"),
        (app.patch(&settings, json!({ "versions": [1] })), json!(["private: 1", "open: 1"]),
            "changed the access level of versions of @acme/notes from (private: 1) to (open: 1)"),
        (app.patch(&settings, json!({ "store_description": "" })), json!(["Old", null]),
            "changed the store description of @acme/notes from \"Old\" to none"),
        (app.post(format!("{set}/all/skills"), json!({ "skills": pin(2) })), json!(["@acme/notes@1", "@acme/notes@2"]),
            "changed the set @acme/+all: it now pins @acme/notes@2, and had @acme/notes@1"),
        (app.put(&yank, json!({ "reason": "Bad", "block": true })), json!(["available", "blocked"]),
            "blocked @acme/notes@1, which was available, because \"Bad\""),
        (app.put(&yank, json!({ "reason": "Worse" })), json!(["blocked", "blocked"]),
            "yanked @acme/notes@1, which was blocked, because \"Worse\""),
        (app.delete(&yank), json!(["blocked", "available"]), "put back @acme/notes@1, which was blocked"),
        (app.patch("publishers/acme", json!({ "quota": 1 << 20 })), json!(["the default", "1 MiB"]),
            "changed the quota of @acme from the default to 1 MiB"),
        (app.patch("publishers/acme/settings", json!({ "default_access": "listed" })), json!(["private", "listed"]),
            "changed the level of new skills of @acme from private to listed"),
        (app.patch(&member, json!({ "role": "owner" })), json!(["reader", "owner"]), &role),
        (app.patch(format!("accounts/{ada}"), json!({ "disabled": true })), json!(["enabled", "disabled"]), &disabled),
        (app.delete(&member), json!(["owner", null]), &removed),
    ];
    for (call, values, sentence) in steps {
        call.ok();
        for log in [LOG, "audit", "registry/audit"] {
            let event = &app.items(log)[0];
            assert_json!([&event["before"], &event["after"]], values);
            assert_eq!(event["sentence"], format!("operator {sentence}."));
        }
    }
    assert_lacks(&app.items("registry/audit").to_string(), " did ");
}

#[test]
fn simultaneous_changes_each_record_the_value_that_they_replaced() {
    let app = App::new();
    app.publish("acme", skill("notes"), "access=private");
    let set = |level| app.patch(format!("{NOTES}/settings"), json!({ "access": level }));
    together([set("open"), set("listed")]);
    let log = app.items(LOG);
    assert_json!([&log[1]["before"], &log[0]["before"]], ["private", log[1]["after"]]);
}

#[test]
fn an_event_from_before_values_were_recorded_still_reads() {
    let app = App::new();
    app.sql(
        "INSERT INTO audit_events (at, actor_id, action, subject, detail)
         VALUES ('2025-01-01T00:00:00.000Z', 1, 'skill.access', '@acme/notes', 'open')",
    );
    let sentence = "operator changed the access level of @acme/notes to open.";
    assert_like!(app.items("audit"), [{ "before": null, "after": null, "sentence": sentence }]);
}

#[test]
fn filters_combine_and_respect_the_ends_of_names_and_days() {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    let ada = app.member("acme", "publisher");
    app.advance(3 * DAY);
    ada.publish("acme", skill("notes-too"), "");
    ada.put(format!("{NOTES}/versions/1/yank"), json!({ "reason": "Old" })).ok();
    app.advance(3 * DAY);
    app.publish("acme", skill("last"), "");
    let (notes, too, last) = ("@acme/notes@1", "@acme/notes-too@1", "@acme/last@1");
    for (filters, subjects) in [
        (json!({ "subject": "@Acme/notes" }), vec![notes, notes]),
        (json!({ "subject": "@acme", "action": "version" }), vec![last, notes, too, notes]),
        (json!({ "action": "version.yank" }), vec![notes]),
        (json!({ "action": "ver" }), vec![]),
        (json!({ "subject": "%" }), vec![]),
        (json!({ "actor": ada.name, "action": "version.publish" }), vec![too]),
        (json!({ "actor": "nobody" }), vec![]),
        (json!({ "since": "2026-01-04", "until": "2026-01-04" }), vec![notes, too]),
        (json!({ "since": "2026-01-07T01:00:00+02:00", "until": "9999-12-31" }), vec![last]),
        (json!({ "until": "2026-01-03", "action": "version", "actor": "" }), vec![notes]),
    ] {
        assert_eq!(found(&ada, &filters), subjects, "{filters}");
    }
    for wrong in ["since=yesterday", "until=2026-02-30", "export=xml"] {
        ada.get(format!("{LOG}?{wrong}")).refused(400, "bad_request");
    }
    let page = ada.get(format!("/{LOG}?action=version.yank")).send().text();
    assert_contains(&page, "yanked @acme/notes@1");
    assert_contains(&page, "/api/v1/publishers/acme/audit?action=version.yank&amp;export=csv");
    assert_lacks(&page, too);
    assert_contains(&ada.get(format!("/{LOG}?since=soon")).send().text(), "`soon` is not a day");
}

#[test]
fn a_filter_confirms_no_hidden_name() {
    let app = App::in_use();
    let (ada, bo) = (app.member("acme", "reader"), app.member("acme", "owner"));
    ada.post("agents", json!({ "name": "job-hunt" })).ok();
    assert_json!(found(&bo, &json!({ "subject": "job-hunt" })), []);
    assert_eq!(bo.items(LOG)[0]["sentence"], format!("{} created an agent.", ada.name));
    assert_lacks(&bo.get(format!("{LOG}?export=jsonl")).send().text(), "job-hunt");
    bo.get("registry/audit").refused(403, "operator_only");
    assert_eq!(app.items("registry/audit")[0]["subject"], "job-hunt");
}

#[test]
fn an_export_has_every_matching_event_once_and_no_formula() {
    let app = App::new();
    app.publish("acme", skill("notes"), "");
    app.sql(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200)
         INSERT INTO audit_events (at, actor_id, action, subject, detail)
         SELECT '2026-01-01T00:00:00.000Z', 1, iif(i % 2, 'set.create', 'set.delete'), i, '' FROM n",
    );
    let lines = app.get("audit?export=jsonl&action=set.create").send().text();
    let subject = |line| serde_json::from_str::<Value>(line).unwrap()["subject"].str().to_owned();
    let odd = (1..1200).step_by(2).rev().map(|number| number.to_string());
    assert!(lines.lines().map(subject).eq(odd));
    assert_eq!(app.get("audit?export=jsonl&actor=nobody").send().text(), "");

    app.put(format!("{NOTES}/versions/1/yank"), json!({ "reason": "=SUM(1,\"2\")\n+3" })).ok();
    let reply = app.get(format!("{LOG}?export=csv")).send();
    assert_eq!(reply.header("Content-Disposition"), Some("attachment; filename=\"audit.csv\""));
    let text = reply.text();
    assert_eq!(text.lines().count(), 3);
    assert_contains(
        &text,
        r#","'@acme/notes@1","'=SUM(1,""2"")\n+3","available","yanked","acme","#,
    );
}

#[test]
fn events_are_kept_for_ever_unless_a_setting_says_otherwise() {
    let app = App::new();
    app.publish("acme", skill("old"), "");
    app.advance(400 * DAY);
    app.publish("acme", skill("new"), "");
    app.upkeep();
    let newest = app.items(LOG)[0]["id"].number();
    assert_eq!(found(&app, &json!({})).len(), 2);

    app.restart(&[("SKILLPIN_AUDIT_DAYS", "365")]);
    app.upkeep();
    assert_eq!(found(&app, &json!({})), ["@acme/new@1"]);
    app.advance(366 * DAY);
    app.upkeep();
    assert_json!(app.items(LOG), []);
    assert_like!(app.items("registry/audit"), [{ "id": newest + 1, "action": "audit.expire" }]);
}
