//! References to sets, such as `@acme/+starter`, and what a set holds.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use skillpin_api::{LinkState, Listing, Set, SetRef, SetSkill};
use skillpin_core::SkillName;

use super::{Address, Call, Client, Reference, Refused};

/// `@publisher/+set`, `@publisher` for all of its skills, or the URL of either's page.
#[derive(Clone, Debug)]
pub struct SetReference {
    /// Set only if the reference was a URL.
    pub registry: Option<Address>,
    pub set: SetRef,
}

/// One skill of a set or a publisher.
#[derive(Clone, Serialize, Deserialize)]
pub struct Member {
    pub publisher: String,
    pub name: SkillName,
    /// The version that the set pins.
    pub pinned: Option<u32>,
    /// The version that the caller gets, or why there is none, as text to put after its name.
    pub version: Result<u32, String>,
}

impl FromStr for SetReference {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (registry, path) = match text.contains("://") {
            true => Address::split(text).map(|(address, path)| (Some(address), path))?,
            false => (None, text.trim().into()),
        };
        let set = SetRef::parse(path.trim_matches('/'));
        Ok(Self { registry, set: set.context("write a set as @publisher/+name")? })
    }
}

impl fmt::Display for SetReference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.set.fmt(f)
    }
}

impl Member {
    /// The skill, without a registry or a version.
    pub fn skill(&self) -> Reference {
        let (publisher, name) = (self.publisher.clone(), self.name.clone());
        Reference { registry: None, publisher, name, version: None }
    }

    fn of_set(skill: SetSkill) -> Self {
        let version = skill.release.filter(|_| skill.obstacle().is_none()).map(|it| it.version);
        let version = version.ok_or_else(|| skill.obstacle().unwrap_or_default().into());
        Self { publisher: skill.publisher, name: skill.name, pinned: skill.pinned, version }
    }

    fn of_publisher(Listing { publisher, name, version, .. }: Listing) -> Self {
        let version = match version.digest {
            None => Err(SetSkill::NO_ACCESS.into()),
            Some(_) if version.withheld => Err(LinkState::Withheld.phrase().into()),
            Some(_) => Ok(version.number),
        };
        Self { publisher, name, pinned: None, version }
    }
}

impl Client {
    /// The skills that the caller may see. `None` if there is no such set for the caller.
    pub fn members(&self, SetRef { publisher, set }: &SetRef) -> Result<Option<Vec<Member>>> {
        let Some(set) = set else {
            let all =
                Vec::from_iter(self.skills_of(publisher)?.into_iter().map(Member::of_publisher));
            return Ok(Some(all).filter(|all| !all.is_empty()));
        };
        match self.json::<Set>(&Call::api(&["publishers", publisher, "sets", set])) {
            Err(error) if Refused::code_of(&error) == Some("not_found") => Ok(None),
            set => Ok(Some(set?.skills.into_iter().map(Member::of_set).collect())),
        }
    }
}
