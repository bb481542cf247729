//! Yanking, deleting and closing.

use crate::support::*;

const NOTES: &str = "skills/acme/notes";

fn notes(description: &str) -> Skill {
    skill("notes").description(description)
}

/// @acme/notes with two versions, whose descriptions are "First." and "Second.".
fn two_versions(access: &str) -> (App, [Value; 2]) {
    let (app, query) = (App::new(), format!("replace=true&access={access}"));
    let versions = ["First.", "Second."].map(|it| app.publish("acme", notes(it), &query));
    (app, versions)
}

/// The version numbers of the listings that a search finds.
fn found(app: &App, q: &str) -> Vec<Value> {
    app.get(format!("skills?publisher=acme&q={q}")).ok()["skills"].each("version")
}

#[test]
fn a_yanked_version_is_not_the_latest_and_its_pin_still_fetches() {
    let (app, [_, second]) = two_versions("open");
    let yank =
        |n, reason| app.put(format!("{NOTES}/versions/{n}/yank"), json!({ "reason": reason }));
    yank(2, "Wrong.").ok();
    assert_like!(app.get(NOTES).ok(), {
        "version": 1, "versions": [{ "version": 2, "yanked": "Wrong." }, { "yanked": null }],
    });
    assert_json!([found(&app, "first"), found(&app, "second")], [[1], []]);
    assert_eq!(app.anonymous.fetch_status(&second), 200);

    yank(1, "Wrong.").ok();
    assert_like!(app.get(NOTES).ok(), { "version": 2, "yanked": "Wrong." });
    assert_json!(found(&app, ""), []);
    app.delete(format!("{NOTES}/versions/2/yank")).ok();
    assert_eq!(found(&app, "second"), [2]);
    yank(2, " ").refused(400, "bad_request");
}

#[test]
fn a_deleted_version_is_410_to_its_readers_nothing_to_others_and_keeps_its_number() {
    let (app, [_, second]) = two_versions("listed");
    let (reader, stranger) = (app.member("acme", "reader"), app.account());
    assert_eq!(reader.fetch_status(&second), 200);
    app.delete(format!("{NOTES}/versions/2")).ok();

    for route in [
        package_url(&second),
        file_url(&second, "SKILL.md"),
        format!("{NOTES}/versions/2"),
        format!("{NOTES}/diff?from=1&to=2"),
    ] {
        reader.get(&route).refused(410, "deleted");
        stranger.get(&route).refused(404, "not_found");
    }
    app.anonymous.get(package_url(&second)).refused(401, "unauthorized");
    assert_lacks(&app.objects().concat(), hex_of(&second));
    assert_json!([found(&app, "first"), found(&app, "second")], [[1], []]);
    assert_like!(app.get(format!("{NOTES}/versions/1")).ok(), { "versions": [{ "version": 1 }] });

    let again = app.publish("acme", notes("Second."), "replace=true&allow_withdrawn=true");
    assert_like!(again, { "version": 3 });
    assert_eq!(reader.fetch_status(&second), 200);
}

#[test]
fn bytes_that_another_version_shares_outlive_a_delete_for_that_ones_readers_alone() {
    let (app, [first, _]) = two_versions("listed");
    app.publish("copy", notes("First."), "access=private");
    let (reader, other) = (app.member("acme", "reader"), app.member("copy", "reader"));
    app.delete(NOTES).ok();
    assert_eq!(other.fetch_status(&first), 200);
    reader.get(package_url(&first)).refused(410, "deleted");
    reader.get(NOTES).refused(410, "deleted");
    app.anonymous.get(NOTES).refused(404, "not_found");
}

#[test]
fn a_new_skill_under_a_deleted_ones_name_is_not_open_and_has_no_grants() {
    let (app, _) = two_versions("open");
    let buyer = app.account();
    app.post(format!("{NOTES}/grants"), json!({ "to": { "account": buyer.name } })).ok();
    app.delete(NOTES).ok();
    let again = app.publish("acme", notes("First."), "allow_withdrawn=true");
    assert_like!(again, { "version": 3, "access": "listed" });
    buyer.get(package_url(&again)).refused(404, "not_found");
}

#[test]
fn closing_or_deleting_an_open_skill_ends_its_warm_downloads() {
    let (app, versions) = two_versions("open");
    let status = |index: usize| app.anonymous.fetch_status(&versions[index]);
    assert_eq!([0, 0, 1, 1].map(status), [200; 4]);
    app.delete(format!("{NOTES}/versions/1")).ok();
    assert_eq!([0, 1].map(status), [410, 200]);
    app.patch(format!("{NOTES}/settings"), json!({ "access": "listed" })).ok();
    assert_eq!(status(1), 401);
}

#[test]
fn a_closing_that_another_process_made_holds_before_the_minute_is_over() {
    let (app, [first, _]) = two_versions("open");
    assert_eq!(app.anonymous.fetch_status(&first), 200);
    app.sql("UPDATE skills SET access = 'listed'");
    // A shared cache may add the 50 seconds of `max-age`.
    app.advance(10);
    assert_eq!(app.anonymous.fetch_status(&first), 401);
}
