use crate::PackedFile;
use crate::base::path::has_extension;
use crate::document::markdown::{count_items, section};
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// The skill has fewer than three evaluation scenarios.
    ///
    /// A scenario is a request and what should come of it. Without some, nobody can tell whether a
    /// change to the procedure, or a new model, made it worse.
    ///
    /// The rule counts the subheadings, list items or table rows under a heading such as "Evaluation
    /// scenarios". It adds those of each file with `eval` or `scenario` at the start of a word in its
    /// path; in JSON or YAML, each `prompt` or `query` key is one.
    ///
    /// ```markdown bad
    /// ## Evaluation scenarios
    /// - Three changes were merged: the notes have three lines.
    /// ```
    ///
    /// ```markdown good
    /// ## Evaluation scenarios
    /// - Three changes were merged: the notes have three lines.
    /// - Nothing was merged: the agent says so, and writes no notes.
    /// - There is no tag: the agent stops and asks.
    /// ```
    "procedure-scenarios", Warning, Check::Skill(check)
}

const FEWEST: usize = 3;
const NAMES: [&str; 4] = ["eval", "evaluation", "scenario", "test cases"];
const REQUEST_KEYS: [&str; 4] = ["\"prompt\"", "\"query\"", " prompt:", " query:"];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let found = section(document.text(), document.body.start, &NAMES);
    let in_body = found.as_ref().map_or(0, |section| count_items(section.content));
    let count = in_body + subject.skill.resources().map(in_file).sum::<usize>();
    if count < FEWEST {
        findings.add(
            found.map_or(At::File(document.source.path), |section| document.at(section.heading)),
            format!("a procedure has at least {FEWEST} evaluation scenarios, and this has {count}"),
            "under `## Evaluation scenarios`, list requests and what should come of each",
        );
    }
}

fn in_file(file: PackedFile<'_>) -> usize {
    let path = file.path.to_ascii_lowercase();
    let is_named = |word: &str| NAMES.iter().any(|name| word.starts_with(name));
    if !path.split(['/', '-', '_']).any(is_named) {
        return 0;
    }
    let text = simdutf8::basic::from_utf8(file.bytes).unwrap_or_default();
    if has_extension(&path, "md txt") {
        count_items(text).max(1)
    } else if has_extension(&path, "json jsonl yaml yml") {
        REQUEST_KEYS.iter().map(|key| text.matches(key).count()).sum::<usize>().max(1)
    } else {
        0
    }
}
