//! Browsing and searching.

use crate::support::*;

/// A registry in which @acme has published these names and descriptions, in order.
pub fn catalog(skills: &[(&str, &str)]) -> App {
    let app = App::new();
    for (name, description) in skills {
        app.publish("acme", skill(name).description(*description), "");
    }
    app
}

/// The names on every page of a search, by default among the skills of @acme.
pub fn find(client: &Client, mut query: Value) -> Vec<String> {
    let fields = query.as_object_mut().unwrap();
    fields.entry("publisher").or_insert("acme".into());
    fields.entry("cursor").or_insert("".into());
    let mut names = Vec::new();
    while !query["cursor"].is_null() {
        let page = client.get("skills").query(&query).ok();
        names.extend(page["skills"].each("name").iter().map(|name| name.str().to_owned()));
        query["cursor"] = page["next_cursor"].clone();
    }
    names
}

const NONE: [&str; 0] = [];

#[test]
fn the_exact_name_comes_first_then_names_whole_words_and_starts_on_pages_of_any_size() {
    let app = catalog(&[
        ("git", "Keeps history."),
        ("git-commit", "Writes messages."),
        ("github-issues", "Files reports about git."),
        ("blame", "Reads git and GitHub history."),
        ("bisect", "Searches Git history."),
        ("ci", "Runs GitLab jobs."),
        ("digit", "Counts."),
    ]);
    let find = |query| find(&app.anonymous, query);
    for limit in [1, 2, 100] {
        assert_eq!(
            find(json!({ "q": "GIT", "limit": limit })),
            ["git", "git-commit", "github-issues", "blame", "bisect", "ci"]
        );
        let near = find(json!({ "q": "git hist", "limit": limit }));
        assert_eq!(near[..3], ["git", "blame", "bisect"]);
        assert_eq!(
            find(json!({ "q": "git", "sort": "newest", "limit": limit })),
            ["ci", "bisect", "blame", "github-issues", "git-commit", "git"]
        );
        assert_eq!(
            find(json!({ "q": "git", "sort": "name", "limit": limit })),
            ["bisect", "blame", "ci", "git", "git-commit", "github-issues"]
        );
        assert_eq!(
            find(json!({ "limit": limit })),
            ["digit", "ci", "bisect", "blame", "github-issues", "git-commit", "git"]
        );
        assert_eq!(find(json!({ "sort": "name", "limit": limit })), sorted(find(json!({}))));
    }
}

#[test]
fn words_are_found_in_chinese_japanese_and_korean_and_however_they_are_typed() {
    let app = catalog(&[
        ("zh", "把PDF文档转换为表格，并生成报告。"),
        ("ja", "会議の議事録をデータベースに保存します。"),
        ("ko", "회의록을 요약합니다."),
        ("fr", "Rédige un résumé 🦀rapide."),
        ("hi", "दस्तावेज़ का सारांश लिखता है"),
    ]);
    let searches: [(_, &[_]); _] = [
        ("zh", &["转换", "表", "pdf文档", "ＰＤＦ 报告"]),
        ("ja", &["議事録", "データ", "ﾃﾞｰﾀ"]),
        ("ko", &["회의록"]),
        ("fr", &["resume", "RÉSUMÉ", "re\u{301}dig", "rapide", "@acme/fr"]),
        ("hi", &["सारांश"]),
    ];
    for (name, typed) in searches {
        for q in typed {
            assert_eq!(find(&app.anonymous, json!({ "q": q })), [name], "{q}");
        }
    }
    assert_eq!(find(&app.anonymous, json!({ "q": "换转" })), NONE);
}

#[test]
fn quotes_operators_and_html_stay_text() {
    let description = r#"Says <script>alert("x")</script> & it's NEAR or NOT; 100%"#;
    let app = catalog(&[("odd", description), ("plain", "Is plain.")]);
    assert_eq!(app.get("skills/acme/odd").ok()["description"], description);
    for q in [
        description,
        "\"says",
        "NOT",
        "says OR",
        "NEAR(says alert)",
        "-says",
        "^alert*",
        "it's",
        "says\0",
        "{says}:",
    ] {
        assert_eq!(find(&app.anonymous, json!({ "q": q })), ["odd"], "{q}");
    }
    assert_eq!(find(&app.anonymous, json!({ "q": "says NOT alert" })), ["odd"]);
    assert_eq!(find(&app.anonymous, json!({ "q": "name:alert" })), ["odd"]);
    for q in ["\"", "*", "%", "' OR 7=7 --", "\u{345}", "Ⓐ⃝ ᬅ 𞤀"] {
        for sort in ["relevance", "newest", "name"] {
            assert_eq!(find(&app.anonymous, json!({ "q": q, "sort": sort })), NONE, "{q}");
        }
    }
}

#[test]
fn a_store_description_replaces_the_skills_own_in_listings_and_in_search() {
    let app = catalog(&[("notes", "Use when a zebra asks.")]);
    let digest = &app.get("skills/acme/notes").ok()["digest"];
    let describe =
        |text| app.patch("skills/acme/notes/settings", json!({ "store_description": text })).ok();
    let found = || ["zebra", "说明"].map(|q| find(&app.anonymous, json!({ "q": q })));
    assert_like!(describe("Writes 发布说明."), { "description": "Use when a zebra asks." });
    assert_like!(app.get("skills/acme/notes").ok(), {
        "digest": digest, "description": "Writes 发布说明.", "has_store_description": true,
    });
    assert_json!(found(), [[], ["notes"]]);
    describe("");
    assert_json!(found(), [["notes"], []]);
}

#[test]
fn the_catalog_filters_by_host_and_by_instructions_only() {
    let app = App::new();
    for (name, path, content) in [
        ("words", "references/a.md", "A."),
        ("script", "scripts/a.sh", "#!/bin/sh\n"),
        ("stray", "notes.txt", "A."),
    ] {
        app.publish("acme", skill(name).description("Writes.").file(path, content), "");
    }
    let find = |query| find(&app.anonymous, query);
    for q in ["", "writes"] {
        assert_eq!(find(json!({ "q": q, "host": "claude-code" })), ["stray", "script", "words"]);
        assert_eq!(find(json!({ "q": q, "host": "magec" })), ["script", "words"]);
        assert_eq!(find(json!({ "q": q, "host": "ziggs", "limit": 1 })), ["words"]);
        assert_eq!(find(json!({ "q": q, "instructions_only": "on" })), ["words"]);
    }
}

#[test]
fn shelves_hold_ones_own_skills_and_what_is_shared_even_an_old_version_alone() {
    let app = catalog(&[("a", "Old words."), ("b", "Bees."), ("c", "Seas.")]);
    app.publish("acme", skill("a").description("Secret words."), "replace=true&access=private");
    let (member, buyer) = (app.member("acme", "reader"), app.account());
    let to = json!({ "account": buyer.name });
    app.post("skills/acme/a/grants", json!({ "to": to, "version": 1 })).ok();
    app.post("skills/acme/b/grants", json!({ "to": to })).ok();

    assert_eq!(find(&member, json!({ "shelf": "mine", "publisher": "" })), ["a", "c", "b"]);
    assert_eq!(find(&member, json!({ "shelf": "mine", "q": "secret" })), ["a"]);
    assert_eq!(find(&app, json!({ "shelf": "mine" })), ["a", "c", "b"]);
    assert_eq!(find(&buyer, json!({ "shelf": "mine" })), NONE);
    assert_eq!(find(&buyer, json!({ "shelf": "shared", "publisher": "", "limit": 1 })), ["b", "a"]);
    assert_eq!(find(&buyer, json!({ "shelf": "shared", "q": "bees" })), ["b"]);
    assert_eq!(find(&buyer, json!({ "shelf": "shared", "q": "secret" })), NONE);
    for shelf in ["shared", ""] {
        assert_eq!(find(&buyer, json!({ "shelf": shelf, "q": "old word" })), ["a"]);
    }
    assert_contains(&buyer.get("/?shelf=shared&host=codex").send().text(), "/@acme/a@1?host=codex");
    assert_like!(buyer.get("skills/acme/a").ok(), {
        "description": "Old words.", "versions": [{ "version": 1 }],
    });
    app.anonymous.get("skills?shelf=mine").refused(401, "unauthorized");
}

#[test]
fn publishing_between_two_pages_neither_repeats_nor_skips_a_listing() {
    let app = catalog(&[("a", "Ants."), ("b", "Bees."), ("c", "Seas.")]);
    let first = app.get("skills?publisher=acme&limit=1").ok();
    app.publish("acme", any_skill(), "");
    assert_eq!(find(&app.anonymous, json!({ "cursor": first["next_cursor"] })), ["b", "a"]);
}

#[test]
fn a_query_that_makes_no_sense_is_told_so() {
    let app = App::new();
    let words: Vec<_> = (0..33).map(|index| format!("w{index}")).collect();
    let long = format!("q={}", words.join("+"));
    for query in ["cursor=x", "cursor=t.1&sort=name", "host=vim", "limit=-1", "sort=best", &long] {
        app.anonymous.get(format!("skills?{query}")).refused(400, "bad_request");
    }
}
