//! Skill references, such as `@acme/notes@3`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use skillpin_api::{ListingDetail, NewLink, Version};
use skillpin_core::{Digest, SkillName};

use super::Address;

const FORM: &str = "write it as @publisher/name, @publisher/name@3 or @publisher/name@sha256:HEX";

/// `@publisher/name` with an optional version, or the URL of the skill's page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Set only if the reference was a URL.
    pub registry: Option<Address>,
    pub publisher: String,
    pub name: SkillName,
    pub version: Option<Selector>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    Number(u32),
    Digest(Digest),
}

impl Reference {
    /// Parses a reference, and rejects one that has a version.
    pub fn without_version(text: &str) -> Result<Self> {
        let skill: Self = text.parse()?;
        ensure!(skill.version.is_none(), "leave out the version, as in {}", skill.skill());
        Ok(skill)
    }

    /// The same skill at another version.
    pub fn at(&self, version: Option<Selector>) -> Self {
        Self { version, ..self.clone() }
    }

    /// `@publisher/name`.
    pub fn skill(&self) -> String {
        format!("@{}/{}", self.publisher, self.name)
    }

    /// The skill as an agent or a set would hold it. `follow` counts only if it has no version.
    pub fn link(&self, follow: bool) -> NewLink {
        let link = NewLink { skill: self.skill(), ..NewLink::default() };
        match self.version {
            None => NewLink { follow, ..link },
            Some(Selector::Number(number)) => NewLink { version: Some(number), ..link },
            Some(Selector::Digest(digest)) => NewLink { digest: Some(digest), ..link },
        }
    }

    /// Finds the referenced version in a listing. Without a version, it is the latest one not
    /// yanked.
    pub fn pick<'a>(&self, detail: &'a ListingDetail) -> Option<&'a Version> {
        let meant = |version: &&Version| match self.version {
            None => true,
            Some(Selector::Number(number)) => version.number == number,
            Some(Selector::Digest(digest)) => version.digest == Some(digest),
        };
        // Two versions can share a digest. Prefer the one that is not yanked.
        detail.versions.iter().filter(meant).min_by_key(|version| version.yanked.is_some())
    }
}

impl FromStr for Reference {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (registry, path) = if text.contains("://") {
            Address::split(text).map(|(address, path)| (Some(address), path))?
        } else {
            (None, text.trim().into())
        };
        let path = path.strip_prefix("/@").or(path.strip_prefix('@')).unwrap_or(&path);
        let (publisher, rest) = path.split_once('/').context(FORM)?;
        // Ignore a trailing tab name in a URL, such as `/files`.
        let rest = rest.split_once('/').filter(|_| registry.is_some()).map_or(rest, |it| it.0);
        let (name, version) = rest.split_once('@').unwrap_or((rest, "latest"));
        let version = match version {
            "latest" => None,
            digest if digest.contains(':') => Some(Selector::Digest(digest.parse()?)),
            number => {
                Some(Selector::Number(number.trim_start_matches('v').parse().ok().context(FORM)?))
            }
        };
        let name = name.to_ascii_lowercase().parse().ok().context(FORM)?;
        Ok(Self {
            registry,
            publisher: publisher_name(publisher).ok().context(FORM)?,
            name,
            version,
        })
    }
}

/// Parses `acme` or `@acme`.
pub fn publisher_name(text: &str) -> Result<String> {
    Ok(text.trim_start_matches('@').to_ascii_lowercase().parse::<SkillName>()?.to_string())
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.skill())?;
        match self.version {
            None => Ok(()),
            Some(Selector::Number(number)) => write!(f, "@{number}"),
            Some(Selector::Digest(digest)) => write!(f, "@{digest}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_people_type_and_paste() {
        let pinned = format!("@acme/notes@{}", Digest::of(b""));
        for (typed, meant) in [
            ("Acme/notes", "@acme/notes"),
            ("@acme/notes@latest", "@acme/notes"),
            ("@acme/notes@v3", "@acme/notes@3"),
            ("https://skills.test/@acme/notes@3/?tab=files", "@acme/notes@3"),
            ("https://skills.test/@acme/notes@3/files", "@acme/notes@3"),
            (&pinned, &pinned),
        ] {
            assert_eq!(typed.parse::<Reference>().unwrap().to_string(), meant);
        }
        for wrong in ["notes", "@acme/", "@acme/../x", "@acme/notes@1.2", "@acme/notes@sha256:ab"] {
            assert!(wrong.parse::<Reference>().is_err(), "{wrong}");
        }
    }
}
