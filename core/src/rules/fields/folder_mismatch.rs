use crate::Severity;
use crate::rules::{Check, Findings, Subject};
use crate::skill::Folder;
use crate::text::quoted;

rule! {
    /// `name` differs from the name of the skill's folder.
    ///
    /// The specification requires them to be equal, since agents differ in which one they go by. The
    /// one folder at the top of an archive is often named by a tool, so there it is a warning.
    "folder-mismatch", Error, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let Some((field, name)) = document.field("name").zip(document.field_text("name")) else {
        return;
    };
    let (folder, severity, which, help) = match &subject.skill.outline.folder {
        Folder::Real(folder) => {
            (folder, Severity::Error, "the folder", "rename the folder, or change `name`")
        }
        Folder::Wrapper(folder) => (
            folder,
            Severity::Warning,
            "the archive's folder",
            "rename the folder if you unpack the archive by hand",
        ),
        Folder::None => return,
    };
    if *folder != crate::path::nfc(name) {
        let message = format!("the name is {}, but {which} is {}", quoted(name), quoted(folder));
        findings.add_as(severity, document.at(field.mark()), message, help.into());
    }
}
