use crate::base::message::quoted;
use crate::base::windows::{is_device, windows_name_fault};
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A file or folder has a name that Windows cannot write.
    ///
    /// Installing the skill there fails, or loses the file. Windows forbids `<`, `>`, `:`, `"`,
    /// `|`, `?` and `*`, a dot or a space at the end of a name, and device names with any
    /// extension: `CON`, `PRN`, `AUX`, `NUL`, `COM1` to `COM9` and `LPT1` to `LPT9`.
    ///
    /// ```files bad
    /// references/aux.md
    /// references/why?.md
    /// ```
    ///
    /// ```files good
    /// references/auxiliary.md
    /// references/why.md
    /// ```
    "windows-name", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    if let Some((field, name)) = document.field("name").zip(document.field_text("name"))
        && is_device(name)
    {
        let message = format!("Windows cannot make a folder for a skill named {}", quoted(name));
        findings.add(document.at(field.mark()), message, "choose a name that no device has there");
    }
    for (path, file, fault) in
        subject.skill.outline.offending_paths(|name, _| windows_name_fault(name))
    {
        let message = format!("Windows cannot write {}: {fault}", quoted(path));
        findings.add(At::File(file), message, "rename it, and the links to it");
    }
}
