//! A publisher's named sets of skills, and grants for a set or a whole publisher.

use std::fmt;

use serde::{Deserialize, Serialize};
use skillpin_core::SkillName;

use crate::{AgentSkill, Grantee, LinkState, NewLink, PageQuery, Release, form};

/// One of a publisher's sets, `@acme/+starter`, or all of its skills, `@acme`. No skill's name has
/// a `+`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SetRef {
    pub publisher: String,
    /// `null` for all of the publisher's skills.
    pub set: Option<String>,
}

impl SetRef {
    /// `None` unless `text` has one of the two forms.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('@')?.to_ascii_lowercase();
        let (publisher, set) =
            text.split_once("/+").map_or((&*text, None), |(it, set)| (it, Some(set)));
        let are_names =
            [publisher].into_iter().chain(set).all(|it| it.parse::<SkillName>().is_ok());
        are_names.then(|| Self { publisher: publisher.into(), set: set.map(Into::into) })
    }
}

impl fmt::Display for SetRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.publisher)?;
        self.set.iter().try_for_each(|set| write!(f, "/+{set}"))
    }
}

/// A named set of skills.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Set {
    pub publisher: String,
    pub name: String,
    pub created_at: String,
    /// Only those that the caller may see, sorted by name. The names are unique.
    #[serde(default)]
    pub skills: Vec<SetSkill>,
}

impl Set {
    pub fn reference(&self) -> SetRef {
        SetRef { publisher: self.publisher.clone(), set: Some(self.name.clone()) }
    }
}

/// One skill of a set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SetSkill {
    pub publisher: String,
    pub name: SkillName,
    /// As in its listing.
    pub description: Option<String>,
    /// The pinned version, or `null` if the set follows the latest.
    pub pinned: Option<u32>,
    /// The version that the caller gets. `null` unless `state` is `ready`.
    pub release: Option<Release>,
    pub state: LinkState,
    /// The publisher's reason, if the pinned version is yanked.
    pub yanked: Option<String>,
}

impl SetSkill {
    /// The obstacle for a skill of which the caller sees only the listing.
    pub const NO_ACCESS: &str = "is not yours to download";

    /// It leaves out the digests that the caller may not have.
    pub fn new(link: AgentSkill, description: Option<String>) -> Self {
        let (pinned, release) = (link.pin.map(|pin| pin.version), link.served());
        let AgentSkill { publisher, name, state, yanked, .. } = link;
        Self { publisher, name, description, pinned, release, state, yanked }
    }

    /// Why the caller cannot newly install it, as text to put after its name.
    pub fn obstacle(&self) -> Option<&'static str> {
        match self.state {
            LinkState::Ready => self.yanked.as_ref().map(|_| "is pinned to a yanked version"),
            LinkState::NoAccess => Some(Self::NO_ACCESS),
            state => Some(state.phrase()),
        }
    }
}

/// A request to create a set. If any skill cannot be added, the set is not created.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewSet {
    /// Lower-case ASCII letters, digits and hyphens.
    pub name: String,
    #[serde(default)]
    pub skills: Vec<NewLink>,
}

/// A right to download a publisher's own skills: those in one of its sets, or all, now and later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SetGrant {
    pub id: u64,
    pub to: Grantee,
    #[serde(flatten)]
    pub covers: SetRef,
    pub granted_by: String,
    pub created_at: String,
}

/// A request to create a [`SetGrant`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct NewSetGrant {
    pub to: Grantee,
    /// The set's name. Without it, the grant is for all of the publisher's skills.
    #[serde(default)]
    pub set: Option<String>,
}

/// Which of a publisher's [`SetGrant`]s to list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SetGrantQuery {
    /// Only those for the set of this name.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub set: Option<String>,
    /// Only those that cover the publisher's skill of this name.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub skill: Option<String>,
    #[serde(flatten)]
    pub page: PageQuery,
}
