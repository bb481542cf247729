//! What a search makes of the words that people type.

use crate::catalog::{catalog, find};
use crate::support::*;

fn store() -> App {
    catalog(&[
        ("pdf-tools", "Merging and splitting a PDF file."),
        ("writing-plans", "Use when you have a spec, before touching code."),
        ("code-review", "Reviews pull requests for faults."),
        ("dotnet-tests", "Writes tests in C# for ASP.NET."),
        ("modern-cpp", "Idioms of C++20."),
        ("embedded", "Firmware in C, see doc#3."),
        ("routing", "Routes in Next.js, for the person on-call."),
        ("bundles", "Trims a nextjs bundle."),
        ("zh", "把文档转换为表格"),
        ("headlines", "Today's news, with its configuration."),
        ("fresh", "Deployment of a new site to draw.io."),
        ("create-agentsmd", "Instructions for iOS machine learning."),
    ])
}

#[test]
fn forms_fillers_slips_and_symbols_lead_to_the_skill() {
    let app = store();
    for (q, names) in [
        ("merge pdfs", &["pdf-tools"][..]),
        ("qa", &["dotnet-tests"]),
        ("how do I review my pull request?", &["code-review"]),
        ("reveiw", &["code-review"]),
        ("girmware", &["embedded"]),
        ("c#", &["dotnet-tests"]),
        ("CSharp", &["dotnet-tests"]),
        (".net", &["dotnet-tests"]),
        ("c++", &["modern-cpp"]),
        ("Next.js", &["bundles", "routing"]),
        ("nextjs", &["bundles", "routing"]),
        ("oncall", &["routing"]),
        ("帮我转换文档", &["zh"]),
        ("spreadsheet", &["zh"]),
        ("新闻", &["headlines"]),
        ("news", &["headlines"]),
        ("ios", &["create-agentsmd"]),
        ("deploy", &["fresh"]),
        ("configurat", &["headlines"]),
        ("AGENTS.md", &["create-agentsmd"]),
        ("ml", &["create-agentsmd"]),
        ("prs", &["code-review"]),
        ("rewiews", &["code-review"]),
        ("routhing", &["routing"]),
        ("filling", &[]),
        ("zebra", &[]),
    ] {
        assert_eq!(sorted(find(&app.anonymous, json!({ "q": q }))), names, "{q}");
    }
    for (q, first) in [
        ("help me write a plan", "writing-plans"),
        ("code reviews", "code-review"),
        ("c", "embedded"),
        ("split huge pdfs", "pdf-tools"),
    ] {
        assert_eq!(find(&app.anonymous, json!({ "q": q }))[0], first, "{q}");
    }
}

#[test]
fn the_reply_and_the_page_say_what_was_searched_for_and_mark_it() {
    let app = store();
    let summary = |q| app.anonymous.get("skills").query(&json!({ "q": q })).ok()["search"].take();
    assert_json!(summary("split pdf"), {
        "count": 1, "more": false, "has_every_word": true, "corrections": [],
    });
    assert_like!(summary("pdf zebra"), { "count": 1, "has_every_word": false });
    assert_like!(summary("firmwear idioms"), { "has_every_word": false });
    assert_like!(summary("firmwre"), { "corrections": [{ "typed": "firmwre", "meant": "firmware" }] });

    app.publish(
        "acme",
        skill("odd").description(format!("{}<b>merges</b> 文档", "Words. ".repeat(30))),
        "",
    );
    let page =
        |q| app.anonymous.get("/").query(&json!({ "q": q })).send().text().replace("<!>", "");
    assert_contains(&page("merge"), "2 results for “merge”");
    assert_regex(
        &page("merge"),
        r#"… (Words\. ){1,6}&lt;b&gt;<mark class="match">merges</mark>&lt;/b&gt;"#,
    );
    assert_contains(&page("转换"), r#"把文档<mark class="match">转换</mark>为表格"#);
    assert_contains(&page("firmwre"), "Searched for “firmware” instead");
}

#[test]
fn a_private_listing_changes_nothing_for_those_who_cannot_see_it() {
    let replies =
        ["Zebrafish merging, merging and firmware.", "Nothing alike."].map(|description| {
            let app = store();
            for _ in 0..5 {
                app.publish("acme", any_skill().description(description), "access=private");
            }
            ["zebrafish", "zebrafsh", "zebra", "merge firmware", "pdf zebrafish"].map(|q| {
                let found = app.anonymous.get("skills").query(&json!({ "q": q })).ok();
                (found["skills"].each("name"), found["search"].clone())
            })
        });
    assert_eq!(replies[0], replies[1]);
}

#[test]
fn among_many_matches_an_old_name_comes_first_and_each_is_on_one_page() {
    let app =
        catalog(&[("drafts", "Old."), ("drafting-tips", "Older advice."), ("ancient", "Drafts.")]);
    for number in 0..210 {
        app.publish("acme", skill(&format!("s{number}")), "");
    }
    assert_like!(app.get("skills?q=drafts").ok()["search"], { "count": 200, "more": true });
    let found = find(&app.anonymous, json!({ "q": "drafts", "limit": 37 }));
    assert_eq!([&found[0], &found[1], &found[212]], ["drafts", "drafting-tips", "ancient"]);
    for sort in ["name", "newest"] {
        let other = find(&app.anonymous, json!({ "q": "drafts", "limit": 100, "sort": sort }));
        assert_eq!(sorted(other), sorted(found.clone()));
    }

    let first = app.get("skills?q=drafts&limit=2").ok();
    app.publish("acme", skill("drafts-too"), "");
    assert_eq!(
        find(
            &app.anonymous,
            json!({ "q": "drafts", "limit": 100, "cursor": first["next_cursor"] })
        ),
        found[2..]
    );
}

#[test]
fn the_previous_page_is_the_one_before() {
    let app = store();
    let follow = |path: &str, relation: &str| {
        let page = app.anonymous.get(path).send().text();
        let link =
            regex(&format!(r#"<a [^>]*href="([^"]*)"[^>]*rel="{relation}""#)).captures(&page);
        link.map(|it| it[1].replace("&amp;", "&"))
    };
    let first = "/?sort=name&limit=2";
    let second = follow(first, "next").unwrap();
    let third = follow(&second, "next").unwrap();
    assert_eq!(follow(&third, "prev").as_ref(), Some(&second));
    assert_eq!(follow(&second, "prev").as_deref(), Some(first));
    assert_eq!(follow(first, "prev"), None);
}
