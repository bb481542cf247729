use crate::document::Document;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// The lines of `SKILL.md` end in a carriage return alone.
    ///
    /// Most agents read such a file as one long line. LF and CRLF both work everywhere.
    ///
    /// ```text bad
    /// ---<CR>name: draft-notes<CR>description: Drafts release notes.<CR>---<CR>List the changes.
    /// ```
    ///
    /// ```text good
    /// ---
    /// name: draft-notes
    /// description: Drafts release notes.
    /// ---
    /// List the changes.
    /// ```
    "line-endings", Error, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = &document.fences else { return };
    let text = document.text();
    if &text[fences.open.end..fences.inside.start] == "\r" {
        let message = "lines end in a carriage return (CR) without a line feed";
        findings
            .add(
                document.at(fences.open.clone()),
                message,
                "save the file with LF or CRLF line endings",
            )
            .fix(Repair::replace(0..text.len(), text.replace("\r\n", "\n").replace('\r', "\n")));
    }
}
