//! Small skills in a folder named `draft-notes`, and what the rules find in them.

use skillpin_core::{
    Entry, Finding, Level, Options, Origin, Skill, SkillSet, read_entries, read_files,
};

pub const FOLDER: &str = "draft-notes";
const FIELDS: [&str; 2] = ["name: draft-notes\n", "description: Drafts release notes.\n"];
pub const BODY: &str = "List the changes.\n";

/// A `SKILL.md` with these lines of YAML, after a name and a description if they have none.
pub fn with_fields(yaml: &str) -> String {
    skill_md(yaml, BODY)
}

pub fn with_body(body: &str) -> String {
    skill_md("", body)
}

pub fn skill_md(yaml: &str, body: &str) -> String {
    let is_given = |field: &&str| yaml.lines().any(|line| line.get(..4) == field.get(..4));
    let usual: String = FIELDS.into_iter().filter(|field| !is_given(field)).collect();
    let end = if yaml.is_empty() || yaml.ends_with('\n') { "" } else { "\n" };
    format!("---\n{usual}{yaml}{end}---\n{body}")
}

pub fn skill(main: impl AsRef<[u8]>) -> Skill {
    skill_with(main, &[])
}

pub fn skill_with(main: impl AsRef<[u8]>, others: &[(&str, &str)]) -> Skill {
    let mut files = vec![("SKILL.md", main.as_ref())];
    files.extend(others.iter().map(|(path, text)| (*path, text.as_bytes())));
    read_files(&Origin::folder(FOLDER, FOLDER), &files).remove(0)
}

/// A skill whose entries need not all be files. `content` is given the index of each file.
pub fn skill_of<'a>(entries: &[Entry], content: impl Fn(usize) -> &'a [u8]) -> Skill {
    read_entries(&Origin::folder(FOLDER, FOLDER), entries.to_vec(), content).next().unwrap()
}

pub fn setting(name: &str, level: Level) -> Options {
    let mut options = Options::default();
    options.rules.set(name, level).unwrap();
    options
}

/// The findings of one rule, which is turned on.
pub fn found(skill: &Skill, rule: &str) -> Vec<Finding> {
    let findings = skill.check(&setting(rule, Level::On)).findings;
    findings.into_iter().filter(|finding| finding.rule == rule).collect()
}

/// The findings under the default options, each as `severity rule line:column`.
pub fn outline(skill: &Skill) -> Vec<String> {
    let line = |Finding { severity, rule, place, .. }| {
        let at = place.line.zip(place.column).map(|(line, column)| format!(" {line}:{column}"));
        format!("{} {rule}{}", severity.id(), at.unwrap_or_default())
    };
    skill.check(&Options::default()).findings.into_iter().map(line).collect()
}

/// Compares what `work` makes of each input with what is expected, and shows every difference.
#[track_caller]
pub fn assert_each<'a>(
    cases: impl IntoIterator<Item = (&'a str, impl AsRef<str>)>,
    work: impl Fn(&str) -> String,
) {
    let differences: Vec<_> = cases
        .into_iter()
        .filter_map(|(input, expected)| {
            let (got, expected) = (work(input), expected.as_ref());
            (got != expected).then(|| format!("{input:?}\n  gives {got:?}\n    not {expected:?}"))
        })
        .collect();
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

/// Asserts that `rule` has one finding for each of `reported`, and none for each of `passed`.
#[track_caller]
pub fn assert_tells(rule: &str, make: impl Fn(&str) -> Skill, reported: &[&str], passed: &[&str]) {
    let reported = reported.iter().map(|text| (*text, "1"));
    let cases = reported.chain(passed.iter().map(|text| (*text, "0")));
    assert_each(cases, |text| found(&make(text), rule).len().to_string());
}

/// The findings of each skill, with the skills compared as a set.
pub fn found_in_set(skills: &[Skill], options: &Options) -> Vec<Vec<Finding>> {
    let mut set = SkillSet::default();
    let check = |(index, skill): (usize, &Skill)| {
        let mut report = skill.check(options);
        set.add(index, skill, &mut report, options);
        report.findings
    };
    skills.iter().enumerate().map(check).collect()
}
