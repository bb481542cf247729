//! Storage that fails at each step in turn.

use std::collections::BTreeSet;

use futures_executor::block_on;
use skillpin_registry::ports::DatabaseError;

use crate::support::*;

/// Gives `trial` each mishap at each call, until the calls that it returns are too few to reach it.
/// Returns the names of the calls that met a mishap.
fn each_mishap(trial: impl Fn(Fault, When) -> Vec<&'static str>) -> BTreeSet<&'static str> {
    let mishaps: [(_, fn(_) -> _); _] =
        [(Fault::Fail, When::At), (Fault::LoseReply, When::At), (Fault::Fail, When::From)];
    let mut met = BTreeSet::new();
    for (fault, when) in mishaps {
        met.extend((0..).map_while(|index| {
            println!("{fault:?} {:?}", when(index));
            trial(fault.clone(), when(index)).get(index).copied()
        }));
    }
    met
}

/// A member of @acme whose token has been used, since a first use makes one call more.
fn publisher(app: &App) -> Client {
    let member = app.member("acme", "publisher");
    member.get("me").ok();
    member
}

fn publishing_is_whole_or_absent(size: usize, replace: bool) {
    let app = App::in_use();
    let member = publisher(&app);
    let (before, after) = if replace { (vec![1], vec![2, 1]) } else { (vec![], vec![1]) };
    let met = each_mishap(|fault, when| {
        let first = any_skill();
        if replace {
            app.publish("acme", &first, "");
        }
        let archive = Vec::from(first.clone().file("assets/data", random_bytes(size)));
        let upload = || member.upload("acme", &*archive, &format!("replace={replace}")).status();

        let (status, calls) = app.with_fault(fault, when, upload);
        let versions = app.sound_versions(&first.name);
        match status {
            201 => assert_eq!(versions, after),
            503 => assert!(versions == before || versions == after, "{versions:?}"),
            _ => panic!("{status}"),
        }
        assert!([200, 201].contains(&upload()));
        assert_eq!(app.sound_versions(&first.name), after);
        calls
    });
    assert!(met.contains("db.batch") && met.contains("blobs.put"), "{met:?}");
    app.assert_stores_just_what_is_listed();
}

#[test]
fn whichever_call_fails_a_new_skill_is_whole_or_absent_and_a_retry_is_safe() {
    publishing_is_whole_or_absent(10, false);
}

#[test]
fn whichever_call_fails_a_large_replacement_is_whole_or_absent_and_a_retry_is_safe() {
    publishing_is_whole_or_absent(600_000, true);
}

#[test]
fn whichever_call_fails_a_publish_that_is_never_retried_leaves_nothing_behind() {
    let app = App::in_use();
    let upload = || app.upload("acme", any_skill(), "").status();
    each_mishap(|fault, when| app.with_fault(fault, when, upload).1);
    app.assert_stores_just_what_is_listed();
}

#[test]
fn whichever_call_fails_a_delete_is_whole_or_absent_and_its_bytes_go_in_the_end() {
    let app = App::in_use();
    let met = each_mishap(|fault, when| {
        let name = unique("skill");
        app.publish("acme", skill(&name), "");
        let delete = || app.delete(format!("skills/acme/{name}")).status();
        let (status, calls) = app.with_fault(fault, when, delete);
        let outcome = (status, &*app.sound_versions(&name));
        assert!(matches!(outcome, (204, []) | (503, [] | [1])), "{outcome:?}");
        assert!([204, 410].contains(&delete()));
        app.assert_stores_just_what_is_listed();
        calls
    });
    assert!(met.contains("blobs.remove"), "{met:?}");
}

#[test]
fn whichever_call_fails_the_next_upkeep_finishes_the_work() {
    let app = App::in_use();
    let met = each_mishap(|fault, when| {
        app.abandon(&any_skill());
        let (_, calls) = app.with_fault(fault, when, || block_on(app.upkeep_much_later()));
        app.assert_stores_just_what_is_listed();
        calls
    });
    assert!(met.contains("blobs.remove"), "{met:?}");
}

#[test]
fn whichever_call_fails_a_fetch_gives_the_package_or_an_error_and_never_other_bytes() {
    let app = App::in_use();
    let member = publisher(&app);
    let met = each_mishap(|fault, when| {
        let version = app.publish("acme", any_skill(), "");
        let (reply, calls) =
            app.with_fault(fault, when, || member.get(package_url(&version)).send());
        if reply.status != 503 {
            assert_eq!((reply.status, &*digest_of(reply.bytes)), (200, version["digest"].str()));
        }
        member.assert_fetches(&version);
        calls
    });
    assert!(met.contains("blobs.get"), "{met:?}");
}

#[track_caller]
fn assert_unavailable(call: Call) {
    let reply = call.send();
    assert!(reply.retry_after().is_some());
    reply.refused(503, "storage_unavailable");
}

#[test]
fn a_fault_of_the_database_costs_a_read_nothing_if_it_passes_and_gives_503_if_not() {
    let app = App::new();
    let reader = app.account();
    reader.get("me").ok();
    for (client, route) in [(&app.anonymous, "skills"), (&reader, "me")] {
        let read = || client.get(route);
        assert_eq!(app.with_fault(Fault::Fail, When::At(0), || read().status()).0, 200);
        let (_, calls) = app.with_fault(Fault::Fail, When::From(0), || assert_unavailable(read()));
        assert_eq!(calls.len(), 3);

        let overloaded = Fault::FailWith(DatabaseError::Unavailable("overloaded".into()));
        let (_, calls) = app.with_fault(overloaded, When::At(0), || assert_unavailable(read()));
        assert_eq!(calls.len(), 1);
        let broken = Fault::FailWith(DatabaseError::Other("no such table".into()));
        app.with_fault(broken, When::At(0), || read().refused(500, "internal_error"));
    }
}

#[test]
fn a_lost_reply_never_makes_a_write_twice() {
    let app = App::new();
    app.with_fault(Fault::LoseReply, When::Named("db.batch"), || {
        assert_unavailable(app.post("invitations", json!({})));
    });
    assert_eq!(app.sql("SELECT * FROM invitations").list().len(), 1);
}
