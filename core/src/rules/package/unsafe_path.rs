use crate::InvalidPath;
use crate::base::message::quoted;
use crate::package::refusal::Refusal;
use crate::rules::{At, Check, Findings};

rule! {
    /// A path is absolute, leads out of the skill, contains a control character, or is not UTF-8.
    ///
    /// Installing such a path could write outside the skill's folder, or give the file another name
    /// on another system.
    ///
    /// ```files bad
    /// references/../../style.md
    /// ```
    ///
    /// ```files good
    /// references/style.md
    /// ```
    "unsafe-path", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    let Refusal::Path { path, fault } = refusal else { return };
    let help = match fault {
        InvalidPath::TooLong => return,
        InvalidPath::NotUtf8 => {
            "rename it in ASCII, or pack it with a tool that writes UTF-8 names"
        }
        InvalidPath::Absolute | InvalidPath::Escapes => {
            "pack the skill again, from inside its folder"
        }
        _ => "rename it",
    };
    findings.add(At::File(path), format!("the path {} {fault}", quoted(path)), help);
}
