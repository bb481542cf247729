use crate::document::Document;
use crate::document::markdown::{Section, is_numbered, prose_lines, section};
use crate::rules::{At, Check, Findings};

rule! {
    /// The body lacks one of a procedure's six sections, or its steps are not numbered.
    ///
    /// These sections tell an agent whether the procedure applies, what it needs, what to do, how
    /// to tell that it worked, when to stop and ask, and what to say at the end. Each is a heading
    /// of any level. Similar titles count, such as "Prerequisites", "Procedure", "Verification" and
    /// "Output".
    ///
    /// ```markdown bad
    /// List the merged changes and write them up.
    /// ```
    ///
    /// ```markdown good
    /// ## When to use
    /// A release is near.
    /// ## Inputs
    /// The last release's tag.
    /// ## Steps
    /// 1. List the changes since the tag.
    /// 2. Write one line for each.
    /// ## Checks
    /// Every change has a line.
    /// ## Escalation
    /// If there is no tag, stop and ask.
    /// ## Report
    /// Give the notes, and the number of changes.
    /// ```
    "procedure-sections", Warning, Check::Document(check)
}

const STEPS: &str = "Steps";
/// Each section's usual title, the prefixes of accepted titles, and a description of its content.
const SECTIONS: [(&str, &[&str], &str); 6] = [
    ("When to use", &["when to use", "use when", "when this applies"], "where it applies"),
    ("Inputs", &["input", "prerequisite"], "what the agent needs before it starts"),
    (STEPS, &["step", "procedure", "instructions", "workflow"], "a numbered list of what to do"),
    ("Checks", &["check", "verif", "validation"], "how to tell that the work is right"),
    (
        "Escalation",
        &["escalat", "when to escalate", "when to stop"],
        "when to stop, and whom to ask",
    ),
    ("Report", &["report", "output", "what to report"], "what to say at the end"),
];

fn check(document: &Document<'_>, findings: &mut Findings) {
    for (title, names, holds) in SECTIONS {
        let (at, fault) = match section(document.text(), document.body.start, names) {
            None => (At::File(document.source.path), "is missing"),
            Some(found) if title == STEPS && !has_numbers(&found) => {
                (document.at(found.heading), "has no numbered steps")
            }
            Some(found) if found.content.trim().is_empty() && !is_numbered(found.title) => {
                (document.at(found.heading), "is empty")
            }
            Some(_) => continue,
        };
        let message = format!("the procedure's section \"{title}\" {fault}");
        findings.add(at, message, format!("under `## {title}`, write {holds}"));
    }
}

fn has_numbers(steps: &Section<'_>) -> bool {
    let is_first_step = is_numbered(steps.title) && steps.title.starts_with(['S', 's']);
    is_first_step || prose_lines(steps.content, 0).any(|line| is_numbered(line.text))
}
