use crate::base::message::quoted;
use crate::base::name::is_kebab;
use crate::base::spelling::normalized;
use crate::package::skill::Folder;
use crate::repair::{Repair, scalar};
use crate::rules::{Check, Findings, Subject};

rule! {
    /// `name` differs from the name of the skill's folder.
    ///
    /// The specification requires them to be equal, because some agents use one and some the other.
    /// The host verdicts show which agents refuse a mismatch. The folder's name is not in the
    /// package, and Skillpin installs a skill under its `name`.
    ///
    /// The fix changes `name` only if the two differ only in letter case and punctuation. In the
    /// example, the folder is `draft-notes`.
    ///
    /// ```yaml bad
    /// name: draftnotes
    /// ```
    ///
    /// ```yaml good
    /// name: draft-notes
    /// ```
    "folder-mismatch", Warning, Check::Skill(check), fixes
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let Some((field, name)) = document.field("name").zip(document.field_text("name")) else {
        return;
    };
    let (folder, which, help) = match &subject.skill.outline.folder {
        Folder::Real(folder) => (folder, "the folder", "rename the folder, or change `name`"),
        Folder::Wrapper(folder) => {
            (folder, "the archive's folder", "rename the folder if you unpack the archive by hand")
        }
        Folder::None => return,
    };
    // `invalid-name` already asks for another name.
    if is_kebab(name) && folder != name {
        let message = format!("the name is {}, but {which} is {}", quoted(name), quoted(folder));
        findings.add(document.at(field.mark()), message, help).fix(respell(subject));
    }
}

/// Sets `name` to the folder's name, if the two differ only in case and punctuation.
pub fn respell(subject: &Subject<'_>) -> Option<Repair> {
    let value = subject.document.field("name")?.node().filter(|value| value.has_no_properties())?;
    let folder = subject.folder_name()?;
    (normalized(value.scalar()?) == normalized(folder))
        .then(|| Repair::replace(value.span.clone(), scalar(folder)))
}
