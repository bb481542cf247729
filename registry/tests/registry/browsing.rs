//! Tags, versions' notes, use, and a publisher's page.

use crate::catalog::{catalog, find};
use crate::support::*;

#[test]
fn a_tag_filters_exactly_and_is_found_as_a_word_until_its_skill_is_deleted() {
    let app = catalog(&[("a", "Ants."), ("b", "About data science."), ("c", "Seas.")]);
    let tag = |name: &str, tags: Value| {
        app.patch(format!("skills/acme/{name}/settings"), json!({ "tags": tags }))
    };
    assert_json!(
        tag("a", json!(["#Data Science", " git", "git", ""])).ok()["tags"],
        ["data-science", "git"]
    );
    tag("c", json!(["data-science-extra", "git"])).ok();
    for wrong in [json!(["a\"b"]), json!(["x".repeat(33)]), json!("a,b,c,d,e,f,g,h,i")] {
        tag("a", wrong).refused(400, "bad_request");
    }
    let find = |query| find(&app.anonymous, query);
    for sort in ["newest", "use", "name"] {
        assert_eq!(find(json!({ "tag": "Data-Science", "sort": sort })), ["a"]);
        assert_eq!(sorted(find(json!({ "tag": "git", "sort": sort, "limit": 1 }))), ["a", "c"]);
    }
    assert_eq!(find(json!({ "tag": "git", "q": "ants" })), ["a"]);
    assert_eq!(sorted(find(json!({ "q": "git" }))), ["a", "c"]);
    for page in ["/", "/@acme/a"] {
        assert_contains(&app.anonymous.get(page).send().text(), r#"href="/?tag=git""#);
    }
    assert_json!(app.post("admin/fsck", json!({})).ok()["items"], []);

    app.delete("skills/acme/a").ok();
    app.publish("acme", skill("a").body("Another."), "");
    assert_eq!(find(json!({ "tag": "git" })), ["c"]);
}

#[test]
fn a_note_is_for_those_who_may_read_its_version_and_waits_with_it() {
    let app = catalog(&[("notes", "Writes.")]);
    app.patch("publishers/acme/settings", json!({ "require_review": true })).ok();
    let author = app.member("acme", "publisher");
    let upload = |note: &str| {
        author.upload("acme", skill("notes"), "replace=true").query(&json!({ "note": note }))
    };
    upload(&"x".repeat(1001)).refused(400, "bad_request");
    let waiting = upload("Fixes <b>dates.").ok();
    let review = format!("reviews/{}", waiting["review"]);
    assert_eq!(app.get(&review).ok()["note"], "Fixes <b>dates.");
    app.post(format!("{review}/approve"), json!({ "digest": waiting["digest"] })).ok();

    assert_json!(
        author.get("skills/acme/notes").ok()["versions"].each("note"),
        ["Fixes <b>dates.", null]
    );
    assert_contains(&author.get("/@acme/notes").send().text(), "Fixes &lt;b&gt;dates.");
    for route in ["skills/acme/notes", "skills", "/@acme/notes"] {
        assert_lacks(&app.anonymous.get(route).send().text(), "dates.");
    }
}

#[test]
fn use_counts_each_reader_once_and_orders_pages_of_any_size() {
    let app = catalog(&[("a", "Ants here."), ("b", "Bees here."), ("c", "Seas here.")]);
    let readers = [(); 2].map(|()| app.member("acme", "reader"));
    for (reader, name) in [(0, "a"), (1, "a"), (0, "b"), (0, "b"), (0, "b")] {
        assert_eq!(readers[reader].fetch_status(&app.get(format!("skills/acme/{name}")).ok()), 200);
    }
    app.advance(MINUTE);
    app.settle();
    for (q, limit) in [("", 1), ("", 9), ("here", 1)] {
        assert_eq!(
            find(&app.anonymous, json!({ "q": q, "sort": "use", "limit": limit })),
            ["a", "b", "c"]
        );
    }
}

#[test]
fn a_publishers_page_has_its_description_and_the_sets_that_the_visitor_may_see() {
    let app = catalog(&[("a", "Ants.")]);
    let describe =
        |text| app.patch("publishers/acme/settings", json!({ "description": text })).ok();
    describe("We <3 ants.");
    app.post(
        "publishers/acme/sets",
        json!({ "name": "starter", "skills": [{ "skill": "@acme/a" }] }),
    )
    .ok();
    app.post("publishers/acme/sets", json!({ "name": "unready" })).ok();
    let page = app.anonymous.get("/@acme").send().text();
    assert_contains(&page, "We &lt;3 ants.");
    assert_contains(&page, "/@acme/+starter");
    assert_lacks(&page, "unready");
    assert_eq!(describe(" ")["description"], Value::Null);
}

#[test]
fn the_question_before_a_delete_says_what_it_does_to_this_version() {
    let app = catalog(&[("notes", "A.")]);
    let page = || app.get("/@acme/notes/settings").send().text();
    assert_contains(&page(), "It is the only version");
    for description in ["B.", "A."] {
        app.publish("acme", skill("notes").description(description), "replace=true");
    }
    let buyer = app.account().name;
    app.post("skills/acme/notes/grants", json!({ "to": { "account": buyer }, "version": 1 })).ok();
    assert_contains(&page(), &format!("for this version alone end: {buyer}."));
    assert_contains(&page(), "Version 3 has the same bytes");
    assert_eq!(page().matches("pins of it stop fetching").count(), 1);
}
