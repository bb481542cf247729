use crate::base::message::quoted;
use crate::package::refusal::{Refusal, Unreadable};
use crate::rules::{At, Check, Findings};

rule! {
    /// An archive is damaged, encrypted, or of a kind that is not accepted.
    ///
    /// A skill is read whole or not at all. The accepted archives are ZIP, stored or deflated, and
    /// tar with or without gzip.
    ///
    /// ```files bad
    /// draft-notes.zip: 404 Not Found
    /// ```
    ///
    /// ```files good
    /// SKILL.md
    /// ```
    "unreadable-input", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    let Refusal::Unreadable { path, cause } = refusal else { return };
    let what = path
        .as_deref()
        .map_or("the archive".into(), |path| format!("{} in the archive", quoted(path)));
    let repack = "pack the folder as a `.zip` or a `.tar.gz`, with the default settings";
    let (message, help) = match cause {
        Unreadable::Damaged => {
            (format!("{what} is damaged or cut short"), "download or pack it again")
        }
        Unreadable::Encrypted => {
            (format!("{what} is encrypted"), "pack it again without a password")
        }
        Unreadable::Method(method) => {
            (format!("{what} uses ZIP compression method {method}, not deflate"), repack)
        }
        Unreadable::Format(format) => (format!("{format} archives are not accepted"), repack),
        Unreadable::NotAnArchive => (
            "the file is named like an archive, but is not one".into(),
            "download it again: a failed download often saves an empty file or a web page",
        ),
    };
    findings.add(path.as_deref().map_or(At::Input, At::File), message, help);
}
