//! A skill's name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::limits::NAME_CHARS;

/// A valid name: ASCII kebab-case, of at most 64 characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct SkillName(String);

/// Text that is not a [`SkillName`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a name is 1 to 64 lower-case ASCII letters, digits and single hyphens between them")]
#[non_exhaustive]
pub struct InvalidName;

impl SkillName {
    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Suggests a valid name for `text`, if changing its case and punctuation gives one.
    pub fn suggest(text: &str) -> Option<Self> {
        let words: Vec<_> =
            text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        words.join("-").to_ascii_lowercase().parse().ok()
    }
}

/// Whether `text` is words of `a-z` and `0-9` joined by single hyphens.
pub(crate) fn is_kebab(text: &str) -> bool {
    text.split('-').all(|word| {
        !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
    })
}

impl TryFrom<String> for SkillName {
    type Error = InvalidName;

    fn try_from(text: String) -> Result<Self, InvalidName> {
        if is_kebab(&text) && text.len() <= NAME_CHARS { Ok(Self(text)) } else { Err(InvalidName) }
    }
}

impl FromStr for SkillName {
    type Err = InvalidName;

    fn from_str(text: &str) -> Result<Self, InvalidName> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for SkillName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
