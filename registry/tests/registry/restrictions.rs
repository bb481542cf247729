//! Who may make publishers and show skills to the world, and names that look alike.

use crate::support::*;

fn make(client: &Client, name: &str) -> Call {
    client.post("publishers", json!({ "name": name }))
}

#[test]
fn a_setting_says_who_makes_publishers() {
    let app = App::with(&[("SKILLPIN_WHO_MAKES_PUBLISHERS", "@platform:owner")]);
    make(&app, "platform").ok();
    let (owner, reader) = (app.member("platform", "owner"), app.member("platform", "reader"));
    make(&owner, "payments").ok();
    let problem = make(&reader, "acme-platform").refused(403, "restricted");
    assert_contains(problem["detail"].str(), "an owner of @platform");
    assert_contains(&owner.session().get("/account").send().text(), "Make the publisher");
    assert_lacks(&reader.session().get("/account").send().text(), "Make the publisher");

    app.restart(&[("SKILLPIN_WHO_MAKES_PUBLISHERS", "operator")]);
    make(&owner, "billing").refused(403, "restricted");
    make(&app, "billing").ok();
}

#[test]
fn nobody_gets_a_right_by_making_the_publisher_that_a_setting_names() {
    let app = App::with(&[("SKILLPIN_WHO_OPENS", "@legal")]);
    make(&app.account(), "legal").refused(409, "handle_taken");
}

#[test]
fn no_path_widens_a_skill_for_someone_whom_the_settings_leave_out() {
    let app = App::in_use();
    let owner = app.member("acme", "owner");
    app.publish("acme", skill("notes"), "access=private");
    app.publish("acme", skill("held"), "access=private");
    app.publish("acme", skill("held").body("Two."), "access=open&replace=true");
    app.publish("acme", skill("gone"), "access=open");
    app.delete("skills/acme/gone").ok();
    app.patch("publishers/acme/settings", json!({ "default_access": "open" })).ok();
    app.restart(&[("SKILLPIN_WHO_OPENS", "operator")]);

    let upload = |skill: Skill, query: &str| {
        owner.call("POST", format!("publishers/acme/skills?{query}")).body(skill)
    };
    for level in ["listed", "open"] {
        for call in [
            upload(any_skill(), &format!("access={level}")),
            upload(any_skill(), &format!("default_access={level}")),
            upload(skill("gone").body("Again."), &format!("access={level}")),
            upload(skill("notes"), &format!("access={level}")),
            upload(skill("notes").body("Two."), &format!("access={level}&replace=true")),
            owner.patch("skills/acme/notes/settings", json!({ "access": level })),
            owner.patch("skills/acme/held/settings", json!({ "access": level, "versions": [1] })),
            owner.patch("publishers/acme/settings", json!({ "default_access": level })),
        ] {
            call.refused(403, "restricted");
        }
    }
    assert_eq!(upload(any_skill(), "").ok()["access"], "private");
    let page = owner.session().get("/@acme/notes/settings").send().text();
    assert_contains(&page, "only some people");
    assert_lacks(&page, r#"value="open""#);

    // The version that was held back is the latest again, and naming the level does not release it.
    owner.put("skills/acme/held/versions/2/yank", json!({ "reason": "Wrong." })).ok();
    upload(skill("held"), "access=open").ok();
    owner.patch("skills/acme/held/settings", json!({ "access": "open" })).ok();
    app.anonymous.get("skills/acme/held/versions/1").refused(404, "not_found");

    assert_eq!(
        upload(skill("held").body("Three."), "replace=true&access=open").ok()["access"],
        "open"
    );
    owner.patch("skills/acme/held/settings", json!({ "access": "listed" })).ok();
    app.patch("skills/acme/notes/settings", json!({ "access": "open" })).ok();
}

#[test]
fn listing_and_opening_can_be_given_to_different_people() {
    let app = App::with(&[("SKILLPIN_WHO_LISTS", "anyone"), ("SKILLPIN_WHO_OPENS", "@acme:owner")]);
    make(&app, "acme").ok();
    let ada = app.member("acme", "publisher");
    assert_like!(ada.get("me").ok(), { "widest_access": "listed", "makes_publishers": true });
    ada.publish("acme", any_skill(), "access=listed");
    ada.upload("acme", any_skill(), "access=open").refused(403, "restricted");
    app.member("acme", "owner").publish("acme", any_skill(), "access=open");
}

#[test]
fn a_name_that_only_looks_like_anothers_is_the_operators_to_make() {
    let app = App::in_use();
    make(&app, "willow").ok();
    let (ada, other) = (app.account(), app.account());
    for name in ["acrne", "ac-me", "acm3", "4cme", "a-c-r-n-3", "vvillow", "w1ll0w", "wlliovv"] {
        assert_contains(
            make(&ada, name).refused(409, "look_alike")["detail"].str(),
            "the publisher @",
        );
    }
    make(&ada, "acme-").refused(400, "bad_request");
    make(&ada, "0perator").refused(409, "look_alike");
    let problem = make(&ada, &other.name.replace('-', "")).refused(409, "look_alike");
    assert_lacks(problem["detail"].str(), &other.name);
    for name in [&*ada.name, "acme-2", "acne"] {
        make(&ada, name).ok();
    }
    make(&app, "acrne").ok();
}

#[test]
fn of_two_names_that_look_alike_and_come_at_once_one_is_made() {
    let app = App::new();
    let replies = together([make(&app.account(), "modern"), make(&app.account(), "modem")]);
    assert_eq!(sorted(statuses(&replies)), [201, 409]);
}
