//! Parsing and validation of user-supplied names and short texts.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;
use skillpin_api::AgentSkill;
use skillpin_core::{SkillName, visible};

use crate::error::{Error, Result};
use crate::limits::TAG_CHARS;

/// A reference to a skill, `@publisher/name`. The skill need not exist.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct SkillRef {
    pub publisher: String,
    pub name: String,
}

impl SkillRef {
    pub fn new(publisher: &str, name: &str) -> Self {
        Self { publisher: handle(publisher), name: name.to_ascii_lowercase() }
    }

    /// Parses URL path segments, where `name@3` selects a version.
    pub fn with_version(publisher: &str, name: &str) -> Result<(Self, Option<u32>)> {
        let (name, version) = match name.split_once('@') {
            Some((name, version)) => (name, Some(version.parse().map_err(|_| Error::NotFound)?)),
            None => (name, None),
        };
        Ok((Self::new(publisher, name), version))
    }

    /// The first two of `skills` that have the same name.
    pub fn first_name_clash(skills: &[Self]) -> Option<(&Self, &Self)> {
        skills.iter().enumerate().find_map(|(position, second)| {
            Some((skills[..position].iter().find(|first| first.name == second.name)?, second))
        })
    }

    /// Formats as `@publisher/name@3`, or without the version for `None`.
    pub fn at(&self, version: Option<u32>) -> String {
        version.map_or_else(|| self.to_string(), |number| format!("{self}@{number}"))
    }
}

impl FromStr for SkillRef {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let skill =
            typed.trim().split_once('/').map(|(publisher, name)| Self::new(publisher, name));
        let is_name = |part: &str| part.parse::<SkillName>().is_ok();
        skill
            .filter(|skill| is_name(&skill.publisher) && is_name(&skill.name))
            .ok_or_else(|| format!("`{}` does not have the form @publisher/name", visible(typed)))
    }
}

impl From<&AgentSkill> for SkillRef {
    fn from(link: &AgentSkill) -> Self {
        Self::new(&link.publisher, link.name.as_str())
    }
}

impl fmt::Display for SkillRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}/{}", self.publisher, self.name)
    }
}

/// An agent: `name` for the caller's own, or `name@publisher`. It need not exist.
#[derive(Clone, PartialEq, Eq)]
pub struct AgentRef {
    pub name: String,
    pub publisher: Option<String>,
}

impl AgentRef {
    pub fn new(typed: &str) -> Self {
        let typed = handle(typed);
        let (name, publisher) = typed.split_once('@').unzip();
        Self { name: name.unwrap_or(&typed).into(), publisher: publisher.map(String::from) }
    }
}

impl fmt::Display for AgentRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.publisher.iter().try_for_each(|publisher| write!(f, "@{publisher}"))
    }
}

/// Normalises an account's or a publisher's name: trimmed, lower case, and without the `@`.
pub fn handle(typed: &str) -> String {
    let typed = typed.trim();
    typed.strip_prefix('@').unwrap_or(typed).to_ascii_lowercase()
}

/// As [`handle`], but also validates the name.
pub fn new_handle(typed: &str) -> Result<String> {
    let name = handle(typed).parse::<SkillName>();
    name.map(|name| name.to_string())
        .map_err(|why| Error::bad_request(format!("That name cannot be used: {why}.")))
}

/// Normalises a tag: "#Data Science" is `data-science`.
pub fn tag(typed: &str) -> Result<String> {
    let words: Vec<_> = typed.trim().trim_start_matches('#').split_whitespace().collect();
    let tag = words.join("-").to_ascii_lowercase();
    if tag.len() > TAG_CHARS || tag.parse::<SkillName>().is_err() {
        let rule = format!("up to {TAG_CHARS} letters and digits, with hyphens between them");
        return Err(Error::bad_request(format!(
            "“{:.40}” is not a tag, which is {rule}.",
            visible(typed)
        )));
    }
    Ok(tag)
}

/// Trims `typed`, and checks its length and characters. `what` names the field in errors.
pub fn checked_text<'a>(what: &str, typed: &'a str, most: usize) -> Result<&'a str> {
    let text = typed.trim();
    if text.chars().count() > most {
        Err(Error::bad_request(format!("The {what} is longer than {most} characters.")))
    } else if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        Err(Error::bad_request(format!("The {what} holds a control character.")))
    } else {
        Ok(text)
    }
}

/// As [`checked_text`], but also rejects empty text.
pub fn required<'a>(what: &str, typed: &'a str, most: usize) -> Result<&'a str> {
    match checked_text(what, typed, most)? {
        "" => Err(Error::bad_request(format!("The {what} is empty."))),
        text => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_handle_may_be_typed_as_it_is_shown() {
        assert_eq!(new_handle(" @Acme-Corp\n").unwrap(), "acme-corp");
        for wrong in ["", "@", "a b", "a/b", "@@a", "ä"] {
            assert!(new_handle(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn text_is_measured_in_code_points() {
        assert_eq!(checked_text("text", " 日本\n語 ", 4).unwrap(), "日本\n語");
        assert!(checked_text("text", "abcde", 4).is_err());
        assert!(checked_text("text", "a\0", 4).is_err());
        assert!(required("text", " ", 4).is_err());
    }
}
