use crate::PackedFile;
use crate::base::path::has_extension;
use crate::document::markdown::{count_items, section};
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// The skill has fewer than three evaluation scenarios.
    ///
    /// A scenario is a request and its expected result. Without scenarios, nobody can tell whether
    /// an edit or a new model made the procedure worse.
    ///
    /// The rule counts the subheadings, list items or table rows under a heading such as
    /// "Evaluation scenarios". It also counts them in each file whose path has a word that starts
    /// with `eval` or `scenario`. In JSON or YAML, each `prompt` or `query` key is one scenario.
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
