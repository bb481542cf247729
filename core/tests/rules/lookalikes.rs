//! Skills that are described almost alike.

use skillpin_core::described_alike;

const NOTES: &str =
    "Drafts release notes from merged changes. Use when a release is being prepared.";

fn are_alike(first: (&str, &str), second: (&str, &str)) -> bool {
    described_alike([first, second]) == [None, Some(0)]
}

#[test]
fn small_changes_of_wording_are_alike() {
    for other in [
        NOTES,
        "Writes release notes from merged changes. Use when a release is being prepared.",
        "Draft the release notes from MERGED changes; use when preparing a release",
    ] {
        assert!(are_alike(("draft-notes", NOTES), ("write-notes", other)), "{other}");
    }
    let chinese = "根据已合并的更改起草发布说明。在准备发布时使用。";
    assert!(are_alike(("a", chinese), ("b", &chinese.replace("起草", "编写"))));
}

#[test]
fn another_subject_is_not_alike() {
    let tags = "Tags a release and pushes the tag. Use when a release is being prepared.";
    assert!(!are_alike(("draft-notes", NOTES), ("tag-release", tags)));
    let about =
        |it| format!("Creates a Spring Boot project in {it}, with tests, Docker and a CI job.");
    assert!(!are_alike(("spring-java", &about("Java")), ("spring-kotlin", &about("Kotlin"))));
    let plan = |verb| format!("{verb} a plan for new features, refactoring, upgrades and design.");
    assert!(!are_alike(("create-plan", &plan("Creates")), ("update-plan", &plan("Updates"))));
    let convert = |it, other| format!("Converts {it} files to Markdown. Not for {other} files.");
    assert!(!are_alike(
        ("from-pdf", &convert("PDF", "Word")),
        ("from-word", &convert("Word", "PDF"))
    ));
    assert!(!are_alike(("a", "Formats C++."), ("b", "Formats C#.")));
    assert!(!are_alike(("a", "获取当前天气。"), ("b", "获取股票价格。")));
    assert!(!are_alike(("a", ""), ("b", "")));
}

#[test]
fn copies_of_a_skill_count_once() {
    let set = ["a", "a", "b", "a", "b"].map(|name| (name, NOTES));
    assert_eq!(described_alike(set), [None, None, Some(0), None, None]);
}

#[test]
fn pairs_are_found_in_a_large_set() {
    let about =
        |n: usize| format!("Reviews changes to w{n}a, w{n}b, w{n}c and w{n}d for a release.");
    let firsts = (0..1000).map(|n| (format!("a{n}"), about(n)));
    let seconds = (0..1000).map(|n| (format!("b{n}"), about(n) + " Quickly."));
    let set: Vec<_> = firsts.chain(seconds).collect();
    let found = described_alike(set.iter().map(|(name, about)| (&**name, &**about)));
    let expected: Vec<_> = (0..2000_usize).map(|n| n.checked_sub(1000)).collect();
    assert_eq!(found, expected);
}
