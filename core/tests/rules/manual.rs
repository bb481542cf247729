//! The manual is made from the rules' doc comments, and its examples are run.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use skillpin_core::{Level, Options, Rule, RuleSet, Skill};

use crate::example;
use crate::harness::{found_in_set, setting};

/// The bad and the good example of a rule's page.
fn examples(rule: &Rule) -> (Vec<Skill>, Vec<Skill>) {
    let source = rule.page_source();
    let labelled = |label: &str| example::read_all(&source.replace(&format!(" {label}\n"), "\n"));
    (labelled("bad"), labelled("good"))
}

#[test]
fn no_page_shows_the_notation_of_its_examples() {
    for rule in Rule::all() {
        let page = rule.page();
        for notation in [" times: ", "<LF>", "<CR>", "<U+", "<0x", "```files", " bytes)", " -> "] {
            let examples = page.split_once("## Reported\n").expect(&page).1;
            assert!(!examples.contains(notation), "{page}");
        }
    }
}

#[test]
fn each_rule_reports_its_bad_example() {
    for rule in Rule::all() {
        let mut findings = found_in_set(&examples(rule).0, &setting(rule.id(), Level::On)).concat();
        findings.retain(|finding| finding.rule == rule.id());
        assert!(!findings.is_empty(), "{rule:?}");
        for finding in findings {
            assert_eq!(finding.severity, rule.severity(), "{finding:?}");
            assert!(!finding.help.is_empty(), "{finding:?}");
        }
    }
}

#[test]
fn no_rule_objects_to_a_good_example() {
    for rule in Rule::all() {
        let findings = found_in_set(&examples(rule).1, &setting(rule.id(), Level::On)).concat();
        assert!(findings.is_empty(), "{rule:?}: {findings:?}");
    }
}

#[test]
fn a_fix_turns_the_bad_example_into_the_good_one() {
    let main = |skill: &Skill| {
        let main = skill.main_file().unwrap();
        (main.path.to_owned(), String::from_utf8_lossy(main.bytes).into_owned())
    };
    for rule in Rule::all() {
        let (bad, good) = examples(rule);
        let fixed = bad[0].fix(&Options::default()).map(|fix| main(&fix.skill));
        assert_eq!(fixed, rule.has_fix().then(|| main(&good[0])), "{rule:?}");
    }
}

#[test]
fn names_are_distinct() {
    let mut names: Vec<_> = Rule::all().iter().map(Rule::id).collect();
    names.extend(RuleSet::ALL.iter().map(|set| set.id()));
    let count = names.len();
    names.sort_unstable();
    names.dedup();
    assert_eq!(names.len(), count);
}

fn index() -> String {
    let mut index = String::from(
        "# The rules\n\n[Checking and fixing](../checking.md) says how to turn them on and off. \
         Each example is a skill in a folder named `draft-notes`. These pages are generated from the rules' source.\n",
    );
    for &set in RuleSet::ALL {
        index += &format!("\n## {}\n\nSet `{}`. {}\n\n", set.title(), set.id(), set.summary());
        index += "| Rule | Severity | Fix | Finds |\n|---|---|---|---|\n";
        for rule in Rule::all().iter().filter(|rule| rule.set() == set) {
            let (id, fix) = (rule.id(), if rule.has_fix() { "yes" } else { "" });
            let (severity, summary) = (rule.severity().id(), rule.summary());
            index += &format!("| [{id}]({id}.md) | {severity} | {fix} | {summary} |\n");
        }
    }
    index
}

#[test]
fn the_pages_in_docs_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/rules");
    let pages = Rule::all().iter().map(|rule| (format!("{}.md", rule.id()), rule.page()));
    let pages: BTreeMap<_, _> = pages.chain([("README.md".into(), index())]).collect();
    if std::env::var_os("SKILLPIN_BLESS").is_some() {
        fs::remove_dir_all(&folder).ok();
        fs::create_dir_all(&folder).unwrap();
        pages.iter().for_each(|(name, page)| fs::write(folder.join(name), page).unwrap());
    }
    let remedy = "run `SKILLPIN_BLESS=1 cargo test -p skillpin-core --test rules manual`";
    for (name, page) in &pages {
        let saved = fs::read_to_string(folder.join(name)).unwrap_or_default();
        assert!(saved.lines().eq(page.lines()), "docs/rules/{name} is out of date: {remedy}");
    }
    let is_page = |entry: &fs::DirEntry| entry.path().extension() == Some("md".as_ref());
    let saved = fs::read_dir(&folder).unwrap().flatten().filter(is_page).count();
    assert_eq!(saved, pages.len(), "docs/rules has a page of no rule: {remedy}");
}
