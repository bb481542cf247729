use crate::base::message::quoted;
use crate::package::refusal::Refusal;
use crate::rules::{At, Check, Findings};

rule! {
    /// Two paths cannot both exist on every file system.
    ///
    /// Windows and macOS treat names as equal if they differ only in letter case or in how an
    /// accent is encoded. One of the files would be lost.
    ///
    /// ```files bad
    /// references/API.md
    /// references/api.md
    /// ```
    ///
    /// ```files good
    /// references/api.md
    /// references/api-errors.md
    /// ```
    "path-collision", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    let (path, message) = match refusal {
        Refusal::SamePath { path, other } if path == other => {
            (path, format!("{} is there twice", quoted(path)))
        }
        Refusal::SamePath { path, other } => {
            (other, format!("{} and {} differ only in letter case", quoted(path), quoted(other)))
        }
        Refusal::FileAndFolder { path, other } => {
            (path, format!("{} is a file, and {} makes it a folder", quoted(path), quoted(other)))
        }
        _ => return,
    };
    findings.add(At::File(path), message, "rename or remove one of them");
}
