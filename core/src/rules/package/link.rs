use crate::refusal::Refusal;
use crate::rules::{At, Check, Findings};
use crate::text::quoted;

rule! {
    /// The skill holds a link, or something else that is not a regular file.
    ///
    /// What a link leads to can change without the digest changing, and may be outside the skill.
    /// The skill's own folder may be a link.
    ///
    /// ```files bad
    /// references/style.md -> ../../docs/style.md
    /// ```
    ///
    /// ```files good
    /// references/style.md
    /// ```
    "link", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    let (path, what, help) = match refusal {
        Refusal::Link { path } => {
            (path, "a link", "put a copy of its target in its place, or remove it")
        }
        Refusal::Special { path } => (path, "a device, a pipe or a socket", "remove it"),
        _ => return,
    };
    findings.add(At::File(path), format!("{} is {what}", quoted(path)), help);
}
