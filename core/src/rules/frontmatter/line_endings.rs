use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// The lines of `SKILL.md` end in a carriage return alone.
    ///
    /// Most agents take such a file for one long line. LF and CRLF both work everywhere.
    "line-endings", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = &document.fences else { return };
    if &document.text()[fences.open.end..fences.inside.start] == "\r" {
        let message = "lines end in a carriage return (CR) without a line feed";
        findings.add(
            document.at(fences.open.clone()),
            message,
            "save the file with LF or CRLF line endings",
        );
    }
}
