//! Requests that meet at each step in turn.

use futures_util::future::LocalBoxFuture;

use crate::support::*;

/// Gives `trial` each call number in turn, until it returns false because there was no such call.
fn each_step(trial: impl Fn(usize) -> bool) {
    let steps = (0..).inspect(|at| println!("held before call {at}")).take_while(|at| trial(*at));
    assert!(steps.count() > 1);
}

type Work<'a> = LocalBoxFuture<'a, ()>;

/// Stores the skill's package, and returns a delete that would remove it.
fn delete<'a>(app: &'a App, skill: &Skill) -> Work<'a> {
    app.publish("other", skill, "");
    let delete = app.delete(format!("skills/other/{}", skill.name));
    Box::pin(async { assert_eq!(delete.await.status, 204) })
}

/// Stores the skill's package, and returns a run of upkeep that would remove it.
fn clean_up<'a>(app: &'a App, skill: &Skill) -> Work<'a> {
    app.abandon(skill);
    Box::pin(async { app.upkeep_much_later().await.unwrap() })
}

/// Which of the two is held while the other runs.
#[derive(Clone, Copy)]
enum Held {
    Publish,
    Removal,
}

/// Publishes a package while the same bytes are being removed.
fn loses_nothing(removal: for<'a> fn(&'a App, &Skill) -> Work<'a>, held: Held) {
    let app = App::in_use();
    each_step(|at| {
        let skill = any_skill();
        let removal = removal(&app, &skill);
        let publish = async { drop(app.upload("acme", &skill, "").await.ok()) };
        let met = match held {
            Held::Publish => app.interleaved(at, publish, removal).is_some(),
            Held::Removal => app.interleaved(at, removal, publish).is_some(),
        };
        if met {
            app.assert_stores_just_what_is_listed();
            assert_eq!(app.sound_versions(&skill.name), [1]);
        }
        met
    });
}

#[test]
fn a_delete_at_each_step_of_a_publish_with_one_digest_loses_nothing() {
    loses_nothing(delete, Held::Publish);
}

#[test]
fn a_publish_at_each_step_of_a_delete_with_one_digest_loses_nothing() {
    loses_nothing(delete, Held::Removal);
}

#[test]
fn the_clean_up_of_orphans_at_each_step_of_a_publish_with_one_digest_loses_nothing() {
    loses_nothing(clean_up, Held::Publish);
}

#[test]
fn a_publish_at_each_step_of_the_clean_up_of_orphans_with_one_digest_loses_nothing() {
    loses_nothing(clean_up, Held::Removal);
}

#[test]
fn a_delete_at_each_step_of_a_read_gives_410() {
    for route in [
        "/packages/HEX.zip",
        "/packages/HEX/SKILL.md",
        "skills/acme/NAME/versions/1/contents",
        "skills/acme/NAME/versions/1/package.tar.gz",
    ] {
        let app = App::in_use();
        each_step(|at| {
            let version = app.publish("acme", any_skill(), "");
            let name = version["name"].str();
            let read = app.get(route.replace("HEX", hex_of(&version)).replace("NAME", name));
            let replies = app.interleaved(at, read, app.delete(format!("skills/acme/{name}")));
            let Some((read, delete)) = replies else { return false };
            assert_eq!([read.status, delete.status], [410, 204], "{route}");
            true
        });
    }
}
