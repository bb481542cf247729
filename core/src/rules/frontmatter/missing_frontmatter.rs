use crate::base::text::{BOM, lines};
use crate::document::Document;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// `SKILL.md` does not start with frontmatter.
    ///
    /// An agent chooses a skill by the `name` and `description` between two `---` lines at the very
    /// top of the file.
    ///
    /// The fix moves frontmatter up from under a title, takes it out of a code block, and corrects
    /// mistyped `---` lines. It never writes a description.
    ///
    /// ```text bad
    /// # Draft notes
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// # Draft notes
    /// List the changes.
    /// ```
    "missing-frontmatter", Error, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    if document.fences.is_some() || document.is_garbled() {
        return;
    }
    let text = document.text();
    let first = lines(text).next().map_or(0..0, |line| line.span());
    let start = text.trim_start_matches(BOM).trim_start();
    let has_fields = lines(text).take(40).any(|line| line.text.starts_with("name:"));
    let (message, help) = match start.chars().next() {
        None => ("the file is empty", "start it with `---`, a `name`, a `description` and `---`"),
        Some('`' | '~') if has_fields => (
            "the frontmatter is inside a code block",
            "remove the lines that open and close the code block",
        ),
        Some('-' | '–' | '—' | '+' | '*' | '_' | '=') if has_fields => {
            ("the first line is not `---`", "type exactly three hyphens, on a line of their own")
        }
        _ if has_fields => (
            "the frontmatter is not at the top of the file, between `---` lines",
            "make `---` the first line, and put it after the last field too",
        ),
        _ => (
            "the file has no frontmatter",
            "start it with `---`, a `name`, a `description` and `---`",
        ),
    };
    findings.add(document.at(first), message, help).fix(Repair::open_frontmatter(document));
}
