//! The transparency log: what enters it, who can open it, and that it has no gap or double.

use futures_executor::block_on;
use skillpin_log::{Checkpoint, Claim, Edge, Head, Proved, Root, Tile, unbundle};

use crate::support::*;

const TDD: &str = "skills/acme/tdd";

fn next(client: &Client, query: &str) -> Value {
    client.publish("acme", skill("tdd").body(unique("Step")), &format!("replace=true&{query}"))
}

/// The changes of @acme, oldest first, such as `yank tdd@1`.
fn changes(app: &App) -> Vec<String> {
    let entries = app.items("publishers/acme/log");
    let line =
        |it: &Value| format!("{} {}@{}", it["action"].str(), it["name"].str(), it["version"]);
    entries.list().iter().rev().map(line).collect()
}

fn proofs(client: &Client, versions: &str) -> Call {
    client.get("/log/proofs").query(&json!({ "versions": versions }))
}

/// Checks a version of @acme as the command would.
#[track_caller]
fn proved(client: &Client, published: &Value) -> Proved {
    let claim = Claim {
        publisher: "acme".into(),
        name: published["name"].str().parse().unwrap(),
        version: published["version"].number() as u32,
        digest: published["digest"].str().parse().unwrap(),
    };
    let answer = serde_json::from_value(proofs(client, &claim.to_string()).ok()).unwrap();
    Head::new(answer).unwrap().includes(0, &claim).unwrap()
}

/// The checkpoint, after checking that it is that of the entries which are served.
#[track_caller]
fn root(client: &Client) -> Root {
    let [key, note] = ["/log/key", "/log/checkpoint"].map(|route| client.get(route).send().text());
    let root = Checkpoint { key: key.trim().into(), note }.open().unwrap();
    let mut edge = Edge::default();
    for tile in Tile::bundles(0..root.size) {
        let bytes = client.get(format!("/log/tile/{tile}")).send().bytes;
        unbundle(&bytes).unwrap().into_iter().for_each(|leaf| drop(edge.push(leaf)));
    }
    assert_eq!(edge.root(), root);
    root
}

/// Adds versions of the first skill by SQL.
fn add_versions(app: &App, count: u32) {
    app.sql(format!(
        "WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < {count})
         INSERT INTO versions (skill_id, number, digest, package_id, size, description,
           instructions_only, capabilities, tokens, hosts, published_by, published_at)
         SELECT skill_id, number + n, digest, package_id, size, description, instructions_only,
           capabilities, tokens, hosts, published_by, published_at FROM n, versions WHERE id = 1"
    ));
}

/// Leaves the data as the migration leaves that of an earlier Skillpin.
fn forget_log(app: &App) {
    app.sql("DELETE FROM log_entries WHERE name IS NOT NULL");
    app.sql("DELETE FROM log_tree");
    app.sql("INSERT INTO log_backlog VALUES (1, 0)");
}

#[test]
fn each_change_of_a_version_is_one_entry_and_nothing_else_is() {
    let app = App::new();
    assert_eq!(root(&app.anonymous).size, 0);
    let first = skill("tdd");
    app.publish("acme", &first, "");
    app.publish("acme", &first, "replace=true&access=open");
    next(&app, "dry_run=true");
    next(&app, "");
    app.publish("acme", &first, "replace=true");
    let yank = |version: u32, block: bool| {
        app.put(
            format!("{TDD}/versions/{version}/yank"),
            json!({ "reason": unique("why"), "block": block }),
        )
        .ok()
    };
    yank(2, false);
    yank(2, false);
    app.delete(format!("{TDD}/versions/2/yank")).ok();
    // Versions 1 and 3 have the same digest.
    yank(1, true);
    yank(1, false);
    app.delete(format!("{TDD}/versions/1/yank")).ok();
    app.delete(format!("{TDD}/versions/2")).ok();
    app.delete(TDD).ok();
    let expected = "publish 1,publish 2,publish 3,yank 2,unyank 2,block 1,block 3,unyank 1,yank 3,\
        delete 2,delete 1,delete 3";
    let mut all = changes(&app);
    // One statement changes twins in any order.
    [5..7, 10..12].into_iter().for_each(|twins| all[twins].sort());
    all[7..9].sort();
    assert_eq!(all.join(",").replace("tdd@", ""), expected);
    assert_eq!(root(&app.anonymous).size, 13);
}

#[test]
fn an_upload_for_review_enters_when_it_is_approved() {
    let app = App::new();
    app.post("publishers", json!({ "name": "acme" })).ok();
    app.patch("publishers/acme/settings", json!({ "require_review": true })).ok();
    let waiting = next(&app.member("acme", "publisher"), "");
    assert!(changes(&app).is_empty());
    let approval = json!({ "digest": waiting["digest"] });
    app.member("acme", "owner")
        .post(format!("reviews/{}/approve", waiting["review"]), approval)
        .ok();
    assert_eq!(changes(&app), ["publish tdd@1"]);
}

#[test]
fn an_entry_binds_only_a_proved_repository_and_outlasts_a_deletion() {
    let (app, commit) = (App::new(), "f".repeat(40));
    let repository = "https://git.test/acme/skills";
    let stated = next(&app, &format!("source_repository={repository}&source_commit={commit}"));
    assert_eq!(proved(&app, &stated).change.repository, None);
    let from_ci = next(&app.job("acme", repository, &commit), "");
    app.delete(format!("{TDD}/versions/2")).ok();
    let change = proved(&app, &from_ci).change;
    assert_eq!((change.repository.as_deref(), change.commit), (Some(repository), Some(commit)));
    assert_like!(app.items("publishers/acme/log")[0], { "action": "delete", "repository": repository });
}

#[test]
fn an_opening_goes_to_just_those_who_may_download_the_version() {
    let app = App::new();
    let (private, stranger, buyer) = (next(&app, "access=private"), app.account(), app.account());
    let (listed, open) = (next(&app, "access=listed"), next(&app, "access=open"));
    app.post(format!("{TDD}/grants"), json!({ "to": { "account": buyer.name }, "version": 2 }))
        .ok();
    for client in [&app.anonymous, &stranger, &buyer, &app.member("acme", "reader")] {
        for version in [&private, &listed, &open] {
            let number = &version["version"];
            let page = client.get(format!("/@acme/tdd@{number}")).send().text();
            if client.fetch_status(version) == 200 {
                assert_contains(&page, &format!("Entry {}", proved(client, version).position));
            } else {
                let reply =
                    |name| proofs(client, &format!("@acme/{name}@{number}")).send().transcript();
                assert_eq!(reply("tdd"), reply("none"));
                assert_lacks(&page, "Entry ");
            }
        }
    }
    assert_eq!([&buyer, &stranger].map(|it| it.fetch_status(&listed)), [200, 404]);
    assert_contains(&stranger.get("/@acme/tdd@2").send().text(), "see its entry");
}

#[test]
fn the_same_changes_in_two_registries_have_no_word_of_their_entries_in_common() {
    let words = || {
        let app = App::new();
        app.publish("acme", skill("tdd"), "access=open");
        app.put(format!("{TDD}/versions/1/yank"), json!({ "reason": "No." })).ok();
        let bytes = app.anonymous.get("/log/tile/entries/000.p/3").send().bytes;
        let leaves = unbundle(&bytes).unwrap();
        assert_eq!(leaves[1].len(), leaves[2].len());
        let text = String::from_utf8(leaves[1..].concat()).unwrap();
        Vec::from_iter(text.split_whitespace().filter(|it| *it != "change").map(String::from))
    };
    let mut all = sorted([words(), words()].concat());
    all.dedup();
    assert_eq!(all.len(), 12);
}

#[test]
fn a_registry_that_requires_sign_in_requires_it_for_the_log() {
    let app = App::with(&[("SKILLPIN_REQUIRE_SIGN_IN", "true")]);
    next(&app, "");
    for route in ["key", "checkpoint", "proofs", "tile/0/000.p/1", "tile/entries/000.p/1"] {
        app.anonymous.get(format!("/log/{route}")).refused(401, "unauthorized");
        assert_eq!(app.account().get(format!("/log/{route}")).status(), 200);
    }
}

#[test]
fn a_wrong_query_or_tile_is_refused() {
    let app = App::in_use();
    for versions in ["acme/tdd", "@acme/tdd@x", "@acme@1", ",", &["@a/b@1"; 101].join(",")] {
        proofs(&app, versions).refused(400, "bad_request");
    }
    for since in ["-1", "1e3", "18446744073709551616", &["1"; 201].join(",")] {
        app.get("/log/proofs").query(&json!({ "since": since })).refused(400, "bad_request");
    }
    let beyond = app.get("/log/proofs?since=0,3,18446744073709551615").ok();
    assert_json!(beyond["consistency"], { "0": [] });
    for tile in ["0/000", "0/000.p/3", "entries/001.p/1", "1/000.p/1", "0/0", "99/000", "x"] {
        app.get(format!("/log/tile/{tile}")).refused(404, "not_found");
    }
}

#[test]
fn instances_that_race_make_one_key_and_one_tree() {
    let app = App::new();
    let uploads =
        (0..20).map(|n| app.upload("acme", skill("tdd").body(format!("{n}")), "replace=true"));
    app.publish("acme", skill("tdd"), "");
    let replies = together(uploads.flat_map(|upload| [upload, app.get("/log/proofs")]));
    let key = app.get("/log/key").send().text();
    for pair in replies.chunks(2) {
        assert_eq!(pair[1].ok()["key"], key.trim());
        proved(&app, &pair[0].ok());
    }
    assert_eq!(changes(&app), Vec::from_iter((1..=21).map(|n| format!("publish tdd@{n}"))));
    assert_eq!(root(&app).size, 22);
}

#[test]
fn a_reader_that_is_overtaken_at_any_step_signs_a_part_of_the_same_log() {
    let app = App::in_use();
    let steps = (0..).take_while(|at| {
        next(&app, "");
        let overtaking = async {
            app.upload("acme", any_skill(), "").await.ok();
            app.get("/log/proofs").await.ok();
        };
        let Some((slow, ())) = app.interleaved(*at, app.get("/log/proofs"), overtaking) else {
            return false;
        };
        let earlier = Head::new(serde_json::from_value(slow.ok()).unwrap()).unwrap();
        let now = app.get(format!("/log/proofs?since={}", earlier.root.size)).ok();
        let now = Head::new(serde_json::from_value(now).unwrap()).unwrap();
        assert_eq!(now.extends(&earlier.checkpoint.key, earlier.root), Ok(()));
        assert_eq!(root(&app), now.root);
        true
    });
    assert!(steps.count() > 3);
}

#[test]
fn whichever_call_fails_the_log_has_just_the_versions_that_exist() {
    let app = App::new();
    next(&app, "");
    for (fault, at) in
        [Fault::Fail, Fault::LoseReply].iter().flat_map(|it| (0..12).map(move |at| (it, at)))
    {
        app.with_fault(fault.clone(), When::At(at), || {
            app.upload("acme", skill("tdd").body(unique("Step")), "replace=true").status();
            app.get("/log/checkpoint").status()
        });
        let versions = app.sound_versions("tdd");
        let expected = versions.iter().rev().map(|n| format!("publish tdd@{n}"));
        assert_eq!(changes(&app), Vec::from_iter(expected));
        assert_eq!(root(&app).size, versions.len() as u64 + 1);
    }
}

#[test]
fn earlier_versions_enter_once_however_the_work_is_interrupted() {
    let app = App::new();
    let first = next(&app, "");
    add_versions(&app, 599);
    app.put(format!("{TDD}/versions/2/yank"), json!({ "reason": "No." })).ok();
    app.delete(format!("{TDD}/versions/3")).ok();
    forget_log(&app);

    // A version that is asked for or changed does not wait for its turn.
    let mut late = first.clone();
    late["version"] = json!(500);
    assert_eq!(proved(&app, &late).position, 1);
    app.put(format!("{TDD}/versions/400/yank"), json!({ "reason": "No." })).ok();
    assert_eq!(root(&app).size, 4);

    let upkeep = || block_on(app.upkeep_much_later()).is_ok();
    let failures =
        (0..).take_while(|at| !app.with_fault(Fault::LoseReply, When::From(*at), upkeep).0);
    assert!(failures.count() > 5);
    assert_eq!(root(&app).size, 1 + 600 + 3);
    assert_json!(app.sql("SELECT * FROM log_backlog"), []);
    assert_json!(app.sql("SELECT id FROM logged_versions WHERE state IS NOT logged"), []);
    assert_eq!(proved(&app, &late).position, 1);
    proved(&app, &first);
}

#[test]
fn a_page_and_an_audit_do_not_wait_for_the_earlier_versions() {
    let app = App::new();
    next(&app, "");
    next(&app, "");
    forget_log(&app);
    assert_contains(&app.get("/@acme/tdd").send().text(), "Entry 1");
    app.get("publishers/acme/log/secret").ok();
    assert_eq!(changes(&app), ["publish tdd@2", "publish tdd@1"]);
}

#[test]
fn fsck_finds_and_enters_a_change_that_the_log_lacks() {
    let app = App::new();
    next(&app, "");
    app.sql("DROP TRIGGER log_changed_version");
    app.put(format!("{TDD}/versions/1/yank"), json!({ "reason": "No." })).ok();
    let fsck = |repair: bool| {
        let step = |cursor: &Value| {
            app.post("admin/fsck", json!({ "cursor": cursor, "repair": repair })).ok()
        };
        let more =
            |page: &Value| page["next_cursor"].is_string().then(|| step(&page["next_cursor"]));
        let pages = std::iter::successors(Some(step(&Value::Null)), more);
        json!(Vec::from_iter(pages.flat_map(|page| page["items"].list().to_vec())))
    };
    assert_like!(fsck(false), [{ "code": "unlogged_version", "subject": "@acme/tdd@1" }]);
    assert_like!(fsck(true), [{ "state": "repaired" }]);
    assert_json!(fsck(false), []);
    assert_eq!(changes(&app), ["publish tdd@1", "yank tdd@1"]);
}

#[test]
fn a_tree_that_is_behind_is_never_passed_off_as_the_log() {
    let app = App::new();
    let first = next(&app, "");
    add_versions(&app, 6500);
    let behind = app.get("/log/checkpoint").send();
    behind.refused(503, "log_behind");
    assert_eq!(behind.retry_after(), Some(1));
    app.get("/log/proofs?versions=@acme/tdd@1&since=6502").refused(503, "log_behind");
    proved(&app, &first);
    assert_eq!(root(&app).size, 6502);
}

#[test]
fn a_replaced_or_lost_key_leaves_the_entries_as_they_are() {
    let app = App::in_use();
    let key = || app.get("/log/key").send().text();
    let (before, first) = (root(&app), key());
    let second = app.post("admin/log/key", json!(null)).send().text();
    assert_eq!((root(&app), key()), (before, second.clone()));
    assert_like!(app.items("registry/audit")[0], { "action": "log.key", "detail": second.trim() });
    app.sql("DELETE FROM log_key");
    assert_eq!(root(&app), before);
    assert!(first != second && ![first, second].contains(&key()));
}
