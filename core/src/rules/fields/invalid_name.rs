use super::folder_mismatch::respell;
use crate::base::message::quoted;
use crate::base::name::is_kebab;
use crate::rules::{Check, Findings, Subject};
use crate::{SkillName, mask_credentials};

rule! {
    /// `name` is not ASCII kebab-case.
    ///
    /// A name is lower-case letters and digits, with single hyphens between them. It becomes a folder,
    /// a command and part of a URL.
    ///
    /// The fix sets `name` to the folder's name, if that is valid and differs only in letter case
    /// and punctuation.
    ///
    /// ```yaml bad
    /// name: Draft Notes
    /// ```
    ///
    /// ```yaml good
    /// name: draft-notes
    /// ```
    "invalid-name", Error, Check::Skill(check), fixes
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let document = subject.document;
    let Some((field, name)) = document.field("name").zip(document.field_text("name")) else {
        return;
    };
    if is_kebab(name) {
        return;
    }
    let fault = match name.chars().find(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-')) {
        Some(' ') => "holds a space".into(),
        Some('A'..='Z') => "holds a capital letter".into(),
        Some(c) if c.is_ascii() => format!("holds {}", quoted(&c.to_string())),
        Some(c) => {
            format!("holds {} (U+{:04X}), which is not ASCII", quoted(&c.to_string()), c as u32)
        }
        None if name.contains("--") => "has two hyphens in a row".into(),
        None => "starts or ends with a hyphen".into(),
    };
    let help = match SkillName::suggest(&mask_credentials(name)) {
        Some(better) => format!("name the skill and its folder `{better}`"),
        None => "use only a-z, 0-9 and single hyphens between them".into(),
    };
    findings
        .add(document.at(field.mark()), format!("the name {} {fault}", quoted(name)), help)
        .fix(respell(subject));
}
