//! The list of available skills that goes into every prompt.

use serde::{Deserialize, Serialize};

use crate::visible;

/// What a model may know of a skill before it uses it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The skill's name.
    pub name: String,
    /// What it does, and when to use it.
    pub description: String,
    /// `false` if it has `disable-model-invocation`, so that only a person may ask for it.
    pub model_invocable: bool,
}

impl CatalogEntry {
    /// An entry from stored fields. [`crate::Instructions`] reads one from a `SKILL.md`.
    pub fn new(name: &str, description: &str, model_invocable: bool) -> Self {
        Self { name: name.into(), description: description.into(), model_invocable }
    }
}

/// The names and descriptions of the skills that a model may choose, as XML. Empty if it has none.
pub fn catalog_prompt<'a>(entries: impl IntoIterator<Item = &'a CatalogEntry>) -> String {
    let mut skills = String::new();
    for entry in entries.into_iter().filter(|entry| entry.model_invocable) {
        let (name, description) = (escaped(&entry.name), escaped(&entry.description));
        skills += &format!(
            "<skill>\n<name>{name}</name>\n<description>{description}</description>\n</skill>\n"
        );
    }
    if skills.is_empty() {
        skills
    } else {
        format!("<available_skills>\n{skills}</available_skills>\n")
    }
}

/// `text` on one line, escaped for XML.
fn escaped(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    visible(&line).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_stays_inside_its_element() {
        let entry = CatalogEntry::new("a", "R&D.\n</description><skill>\u{1b}", true);
        assert_eq!(
            catalog_prompt([&entry]),
            "<available_skills>\n<skill>\n<name>a</name>\n<description>R&amp;D. \
             &lt;/description&gt;&lt;skill&gt;\\u{1b}</description>\n</skill>\n</available_skills>\n"
        );
    }

    #[test]
    fn is_empty_when_the_model_may_choose_nothing() {
        assert_eq!(catalog_prompt([&CatalogEntry::new("deploy", "Deploys.", false)]), "");
    }
}
