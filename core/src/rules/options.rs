//! Options for checking and fixing.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use super::{Rule, RuleSet, UnknownRule};
use crate::base::message::quoted;
use crate::{HostId, Severity};

/// How to check or fix a skill. The default is what a registry uses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// The hosts that the skill is written for. [`HostId::Maia`] turns the `procedure` rules on.
    /// If any are named, what matters only to other hosts is a note or is not reported. A report
    /// has a verdict for every host, whatever is named here.
    pub hosts: Vec<HostId>,
    /// Overrides of the rules' default levels.
    pub rules: RuleLevels,
    /// Frontmatter keys that are meant as they are, and so are neither unknown nor misspelt.
    pub allowed_keys: Vec<String>,
}

impl Options {
    pub(crate) fn level_of(&self, rule: &Rule) -> Level {
        let named = |name| self.rules.0.get(name).copied();
        let for_host = rule.set() == RuleSet::Procedure && self.hosts.contains(&HostId::Maia);
        match named(rule.id()).or_else(|| named(rule.set().id())) {
            _ if rule.is_required() => Level::On,
            Some(level) => level,
            None if rule.is_on_by_default() || for_host => Level::On,
            None => Level::Off,
        }
    }
}

/// Levels for individual rules and for sets. A rule's own level overrides its set's.
///
/// It deserializes from a map of names to levels, and refuses a name that it does not know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "BTreeMap<String, Level>")]
pub struct RuleLevels(BTreeMap<String, Level>);

impl RuleLevels {
    /// Sets the level of the rule or set called `name`.
    pub fn set(&mut self, name: &str, level: Level) -> Result<(), InvalidSetting> {
        let is_set = RuleSet::ALL.iter().any(|set| set.id() == name);
        if !is_set && Rule::find(name)?.is_required() && !matches!(level, Level::On | Level::Error)
        {
            return Err(InvalidSetting::Required(name.into()));
        }
        self.0.insert(name.into(), level);
        Ok(())
    }
}

impl TryFrom<BTreeMap<String, Level>> for RuleLevels {
    type Error = InvalidSetting;

    fn try_from(named: BTreeMap<String, Level>) -> Result<Self, InvalidSetting> {
        let mut levels = Self::default();
        named.iter().try_for_each(|(name, level)| levels.set(name, *level))?;
        Ok(levels)
    }
}

/// Whether a rule runs, and with what severity. It is written in lower case, or as a boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// The rule does not run, and its fix is not applied.
    Off,
    /// The rule runs, with its own severities.
    On,
    /// Each of its findings is a note.
    Note,
    /// Each of its findings is a warning.
    Warning,
    /// Each of its findings is an error, and makes the skill invalid.
    Error,
}

impl Level {
    /// The severity that replaces a finding's own.
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Self::Off | Self::On => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl FromStr for Level {
    type Err = InvalidSetting;

    fn from_str(text: &str) -> Result<Self, InvalidSetting> {
        match text {
            "off" => Ok(Self::Off),
            "on" => Ok(Self::On),
            "note" => Ok(Self::Note),
            "warning" => Ok(Self::Warning),
            "error" => Ok(Self::Error),
            _ => Err(InvalidSetting::UnknownLevel(text.into())),
        }
    }
}

const LEVELS: &str = "off, on, note, warning or error";

impl<'de> Deserialize<'de> for Level {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct WordOrBoolean;

        impl de::Visitor<'_> for WordOrBoolean {
            type Value = Level;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(LEVELS)
            }

            fn visit_bool<E: de::Error>(self, on: bool) -> Result<Level, E> {
                Ok(if on { Level::On } else { Level::Off })
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Level, E> {
                word.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_any(WordOrBoolean)
    }
}

/// An invalid rule setting.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidSetting {
    /// No rule or set has that name.
    #[error(transparent)]
    UnknownRule(#[from] UnknownRule),
    /// The text is not a [`Level`].
    #[error("{} is not a level; write {LEVELS}", quoted(.0))]
    UnknownLevel(String),
    /// The rule explains why a skill cannot be packed, so it is always an error.
    #[error("{} is always an error: a skill that breaks it has no package", quoted(.0))]
    Required(String),
}
