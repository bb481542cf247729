use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// `SKILL.md` is not UTF-8.
    ///
    /// Agents read it as UTF-8 whatever it was saved as, so they skip it or get other characters than
    /// the author typed. PowerShell's `>` and Notepad's "Unicode" both write UTF-16.
    ///
    /// ```markdown bad
    /// List the caf<0xE9> changes.
    /// ```
    ///
    /// ```markdown good
    /// List the café changes.
    /// ```
    "not-utf8", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let (at, message) = match document.not_utf8_at {
        _ if document.is_garbled() => {
            (0, "the file is not UTF-8 text; it may be UTF-16, or not text at all")
        }
        Some(at) => (at, "the file is not UTF-8 from here on"),
        None => return,
    };
    findings.add(document.at(at..at), message, "save it again with the encoding UTF-8");
}
