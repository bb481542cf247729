use crate::SkillName;
use crate::document::Document;
use crate::name::is_kebab;
use crate::rules::{Check, Findings};
use crate::text::quoted;

rule! {
    /// `name` is not ASCII kebab-case.
    ///
    /// A name is lower-case letters and digits, with single hyphens between them. It becomes a folder,
    /// a command and part of a URL.
    "invalid-name", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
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
    let help = match SkillName::suggest(name) {
        Some(better) => format!("name the skill and its folder `{better}`"),
        None => "use only a-z, 0-9 and single hyphens between them".into(),
    };
    findings.add(document.at(field.mark()), format!("the name {} {fault}", quoted(name)), help);
}
