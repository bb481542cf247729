//! Listings: the information about a skill that the store shows.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, HostId, SkillName, TokenEstimate, Verdict};

use crate::{Access, ListedCapability, Provenance, Role, VersionOrigin};

/// A skill as the store shows it.
///
/// Pages, search and the public API are built only from this type. It has no field for the body,
/// file names or other frontmatter, and must never get one, since those are private.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Listing {
    pub publisher: String,
    pub name: SkillName,
    /// The store description if there is one, and otherwise the skill's own.
    pub description: String,
    pub license: Option<String>,
    /// Set by its publisher.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The access level of the described version.
    pub access: Access,
    /// The version that this listing describes: the latest, unless another was asked for.
    #[serde(flatten)]
    pub version: Version,
}

/// The facts that the registry computed about one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Version {
    #[serde(rename = "version")]
    pub number: u32,
    /// `null` if the caller may not download the version, since a digest would confirm a guess at
    /// its files.
    pub digest: Option<Digest>,
    /// RFC 3339, in UTC.
    pub published_at: String,
    /// The package's size in bytes. If `digest` is `null`, this and `tokens` are rounded up.
    pub size: u64,
    pub tokens: TokenEstimate,
    /// Whether nothing in it can run. False while `capabilities` is `null`.
    pub instructions_only: bool,
    /// The kinds of thing that it can run. `null` until the registry has read a version that an
    /// earlier Skillpin stored.
    #[serde(default)]
    pub capabilities: Option<Vec<ListedCapability>>,
    /// Whether the registry's settings forbid one of those, so that it cannot be installed.
    #[serde(default)]
    pub withheld: bool,
    pub hosts: BTreeMap<HostId, Verdict>,
    /// The publisher's reason, if it is yanked. A yanked version is never the latest, but pins
    /// still fetch it.
    #[serde(default)]
    pub yanked: Option<String>,
    /// What its publisher says has changed. Omitted whenever `digest` is `null`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether it is yanked as harmful, so that even pins cannot fetch it.
    #[serde(default)]
    pub blocked: bool,
    /// The repository that its publisher says it mirrors. Omitted whenever `provenance` is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<VersionOrigin>,
    /// Omitted if `digest` is `null`, unless the publisher shows it to everyone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provenance: Option<Provenance>,
}

impl Version {
    /// Whether a host runs any of it by itself. `None` if that is not known yet.
    pub fn runs_by_itself(&self) -> Option<bool> {
        Some(self.capabilities.as_ref()?.iter().any(|it| it.automatic))
    }

    /// Removes the digest and the note, and rounds the sizes, for a caller who may not download the version. It
    /// also removes where the version is from, unless the publisher `shows_provenance`.
    pub fn conceal(&mut self, shows_provenance: bool) {
        (self.digest, self.note) = (None, None);
        if !shows_provenance {
            (self.origin, self.provenance) = (None, None);
        }
        self.size = roughly(self.size.div_ceil(1024)) * 1024;
        let TokenEstimate { description, body, resources, .. } = &mut self.tokens;
        for estimate in [description, body, resources] {
            *estimate = (roughly(estimate.div_ceil(100).into()) * 100) as u32;
        }
    }
}

/// Rounds up to one significant digit.
fn roughly(number: u64) -> u64 {
    number.next_multiple_of(10_u64.pow(number.checked_ilog10().unwrap_or(0)))
}

/// A listing with all of its versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListingDetail {
    #[serde(flatten)]
    pub listing: Listing,
    /// Newest first. Deleted versions are omitted.
    pub versions: Vec<Version>,
    /// Whether `description` is a store description.
    #[serde(default)]
    pub has_store_description: bool,
    /// Whether the caller may download the described version.
    #[serde(default)]
    pub readable: bool,
    /// The versions that the caller may download, newest first.
    #[serde(default)]
    pub readable_versions: Vec<u32>,
    /// The caller's role in the publisher. The operator is an owner of every publisher.
    #[serde(default)]
    pub role: Option<Role>,
}

/// One page of a catalog or a search.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListingPage {
    pub skills: Vec<Listing>,
    /// Pass it as `cursor` for the next page. `null` on the last one.
    pub next_cursor: Option<String>,
    /// Only if there were search words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchSummary>,
    /// One for each of `skills`, for the site's cards.
    #[serde(skip)]
    pub marks: Vec<Marks>,
}

/// What a search found on all of its pages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SearchSummary {
    pub count: u32,
    /// Whether there are more than `count`, which is where counting stops.
    pub more: bool,
    /// False if each result lacks some of the words.
    pub has_every_word: bool,
    pub corrections: Vec<Correction>,
}

/// A word that no listing has, and the one that was searched for instead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Correction {
    pub typed: String,
    pub meant: String,
}

impl SearchSummary {
    /// Sentences on how the results differ from what was typed.
    pub fn remarks(&self) -> Vec<String> {
        let corrected =
            |it: &Correction| format!("Searched for “{}” instead of “{}”.", it.meant, it.typed);
        let near = (self.count > 0 && !self.has_every_word)
            .then(|| "No skill has all of the words, so these have some of them.".into());
        self.corrections.iter().map(corrected).chain(near).collect()
    }
}

/// The bytes of a listing's texts that match a search, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub name: Vec<Range<usize>>,
    pub description: Vec<Range<usize>>,
    /// Whether the skill has a later version, which is not for this caller.
    pub is_earlier_version: bool,
}
