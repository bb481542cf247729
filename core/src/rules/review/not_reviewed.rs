use std::collections::BTreeSet;

use crate::base::decode::{has_few_controls, is_script};
use crate::base::limits::DECODED_BYTES;
use crate::base::message::quoted;
use crate::capabilities::is_compiled;
use crate::rules::{At, Check, Findings, Subject};
use crate::{NoText, byte_size, text_of};

rule! {
    /// An executable or text file cannot be read, so it cannot be reviewed.
    ///
    /// The other review rules see only text, and so does a person who reads a diff. This rule
    /// reports compiled programs and libraries, and scripts that are mostly unreadable. It reports
    /// any other binary file that has no extension, is in `scripts/`, `bin/` or `hooks/`, or is
    /// passed to an interpreter in `SKILL.md`. It also reports non-UTF-8 text of more than 4 MiB.
    /// Images and other data are skipped.
    ///
    /// ```files bad
    /// scripts/collect: <0x7F>ELF<0x02><0x01><0x01><0x00>
    /// ```
    ///
    /// ```files good
    /// scripts/collect: #!/bin/sh
    /// ```
    "not-reviewed", Warning, Check::Skill(check)
}

const INTERPRETERS: [&str; 12] = [
    "sh", "bash", "zsh", "source", "pwsh", "python", "python3", "node", "deno", "perl", "ruby",
    "php",
];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let mut interpreted = None;
    for file in subject.skill.resources() {
        let mut is_run = || {
            let names =
                interpreted.get_or_insert_with(|| interpreted_names(subject.document.text()));
            names.contains(name(file.path))
        };
        let (fault, help) = match text_of(file.path, file.bytes) {
            Err(NoText::Binary) if is_compiled(file) || is_run() => (
                "can run, and is not text that can be reviewed".into(),
                "ship its source instead, or make sure that you trust whoever built it",
            ),
            Err(NoText::TooLarge) => (
                format!(
                    "is not reviewed: it is not UTF-8, and is over {}",
                    byte_size(DECODED_BYTES as u64)
                ),
                "save it as UTF-8",
            ),
            // `Cow::Owned` means that the file is not plain UTF-8. A BOM can disguise a script as
            // UTF-16.
            Ok(std::borrow::Cow::Owned(text))
                if 2 * text.bytes().filter(u8::is_ascii_graphic).count() < text.chars().count()
                    && (is_script(file.path, file.bytes) || is_compiled(file) || is_run()) =>
            {
                ("can run, and most of it is not readable text".into(), "save it as UTF-8")
            }
            // Such as UTF-16 without a byte order mark.
            Ok(text) if is_script(file.path, file.bytes) && !has_few_controls(text.as_bytes()) => {
                ("can run, and is not all readable text".into(), "save it as UTF-8")
            }
            _ => continue,
        };
        let fault: String = fault;
        findings.add(At::File(file.path), format!("{} {fault}", quoted(file.path)), help);
    }
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The name of each file that follows an interpreter and its options.
fn interpreted_names(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| c.is_whitespace() || "`'\"();<|".contains(c));
    let mut words = words.filter(|word| !word.is_empty() && !word.starts_with('-')).map(name);
    let (mut names, mut last) = (BTreeSet::new(), words.next().unwrap_or_default());
    for word in words {
        if INTERPRETERS.contains(&std::mem::replace(&mut last, word)) {
            names.insert(word.trim_end_matches(['.', ',']));
        }
    }
    names
}
