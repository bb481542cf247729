//! API calls that several commands share.

use std::fmt::Display;

use anyhow::{Context, Result, anyhow, bail};
use serde::de::DeserializeOwned;
use skillpin_api::{
    AgentUsage, LinkState, Listing, ListingDetail, ListingPage, ListingQuery, OtherAccess, Page,
    PageQuery, Problem, Sort, StillAllowed, Version, Viewer,
};
use skillpin_core::{Digest, Package, Upload};

use super::{Call, Client, Reference, Refused, Selector};
use crate::system::exit::fault;

impl Client {
    pub fn me(&self) -> Result<Viewer> {
        self.json(&Call::api(&["me"]))
    }

    /// `named`, or else the only publisher that the token may publish as.
    pub fn publisher(&self, named: Option<&str>) -> Result<String> {
        if let Some(named) = named {
            return Ok(named.into());
        }
        match &self.me()?.publishers[..] {
            [only] => Ok(only.clone()),
            [] => bail!("name a publisher with --publisher; `skillpin publisher create` makes one"),
            several => bail!("choose a publisher with --publisher: {}", several.join(", ")),
        }
    }

    /// The skill's listing. `None` if the skill does not exist or the caller may not see it.
    pub fn find(&self, skill: &Reference) -> Result<Option<ListingDetail>> {
        match self.json(&Call::skill(skill, &[])) {
            Err(error)
                if matches!(
                    Refused::code_of(&error),
                    Some("not_found" | "deleted" | "blocked")
                ) =>
            {
                Ok(None)
            }
            listing => listing.map(Some),
        }
    }

    /// The publisher's skills in the catalog, by name.
    pub fn skills_of(&self, publisher: &str) -> Result<Vec<Listing>> {
        let (publisher, sort) = (Some(publisher.into()), Some(Sort::Name));
        let query = ListingQuery { publisher, sort, ..ListingQuery::default() };
        let open = |page: ListingPage| (page.skills, page.next_cursor);
        self.pages(&Call::api(&["skills"]).query(&query), usize::MAX, open)
    }

    /// The error message for when [`Self::find`] returns `None`.
    pub fn not_found_message(&self, skill: &Reference) -> String {
        self.lacks(skill.skill())
    }

    /// Says that the registry has no such thing for this caller.
    pub fn lacks(&self, what: impl Display) -> String {
        let hint = match &self.job_refusal {
            Some(why) => &format!("in public. {why}"),
            None if self.has_token() => "that you may see",
            None => "in public; try `skillpin login`",
        };
        format!("{} has no {what} {hint}", self.address)
    }

    /// A skill's listing, and the version that `skill` refers to.
    pub fn resolve(&self, skill: &Reference) -> Result<(ListingDetail, Version)> {
        let detail = self.find(skill)?.with_context(|| self.not_found_message(skill))?;
        let version = skill
            .pick(&detail)
            .with_context(|| self.missing_version_message(skill, &detail))?
            .clone();
        Ok((detail, version))
    }

    /// The version number that `skill` refers to. An explicit number is not looked up, so a token
    /// without the read scope can use it.
    pub fn number_of(&self, skill: &Reference) -> Result<u32> {
        match skill.version {
            Some(Selector::Number(number)) => Ok(number),
            _ => Ok(self.resolve(skill)?.1.number),
        }
    }

    /// Explains why the listing does not have the version that `skill` refers to.
    fn missing_version_message(&self, skill: &Reference, detail: &ListingDetail) -> String {
        match skill.version {
            Some(Selector::Number(number))
                if self.version_error(skill, number).is_some_and(|it| it.status == 410) =>
            {
                format!("{skill} has been deleted")
            }
            Some(Selector::Digest(_)) if detail.versions.iter().any(|it| it.digest.is_none()) => {
                format!("there is no {skill} that you may read; see `skillpin request`")
            }
            _ => format!("there is no {skill}"),
        }
    }

    /// The registry's error for a version that is not in the listing, such as `deleted` or
    /// `blocked`.
    pub fn version_error(&self, skill: &Reference, number: u32) -> Option<Problem> {
        let error = self.bytes(&Call::skill(skill, &["versions", &number.to_string()])).err()?;
        Refused::of(&error)?.problem.clone()
    }

    /// A version's digest. The registry withholds it from callers who may not download the version.
    pub fn digest_of(&self, skill: &Reference, version: &Version) -> Result<Digest> {
        let (address, name, number) = (&self.address, skill.skill(), version.number);
        // Without this, a copy in the cache would be pinned although nobody else can fetch it.
        if version.withheld {
            return Err(fault!("{name}@{number} {}", LinkState::Withheld.phrase()));
        }
        version.digest.ok_or_else(|| match self.has_token() {
            true => fault!(
                "{address} does not give you {name}@{number}; ask for it with `skillpin request {name}`"
            ),
            false => anyhow!("cannot fetch {name}: {}", self.needs_token()),
        })
    }

    /// Deletes a grant or a membership, and returns any other access that its holder still has.
    pub fn revoke(&self, call: Call) -> Result<Vec<OtherAccess>> {
        let reply = self.bytes(&call.delete())?;
        Ok(serde_json::from_slice::<StillAllowed>(&reply).unwrap_or_default().through)
    }

    /// How many agents load one of the caller's skills.
    pub fn usage(&self, skill: &Reference) -> Result<AgentUsage> {
        self.json(&Call::skill(skill, &["agents"]))
    }

    /// Downloads a package, and verifies it against `digest`.
    pub fn package(&self, skill: &Reference, digest: Digest) -> Result<Package> {
        let bytes = self.bytes(&Call::package(digest).for_skill(skill));
        let (address, name) = (&self.address, skill.skill());
        let bytes = bytes.map_err(|error| match Refused::code_of(&error) {
            Some("not_found") => fault!(
                "{address} does not give you {name} at {digest}; \
                 if it is still there, ask for it with `skillpin request {name}`"
            ),
            Some("deleted") => fault!(
                "{name} at {digest} has been deleted from {address}; \
                 `skillpin update` moves a pin to the latest version, and `skillpin remove` drops it"
            ),
            _ => error.context(format!("cannot fetch {name}")),
        })?;
        verify_package(&bytes, digest).ok_or_else(|| {
            let got = Digest::of(&bytes);
            fault!("{address} sent bytes for {name} that are not the package {digest}; their digest is {got}")
        })
    }

    /// The package with this digest under whatever name, if the caller may download it.
    pub fn mirrored(&self, digest: Digest) -> Option<Package> {
        verify_package(&self.bytes(&Call::package(digest)).ok()?, digest)
    }

    /// Up to `most` items of a paginated list, newest first.
    pub fn items<T: DeserializeOwned>(&self, call: &Call, most: usize) -> Result<Vec<T>> {
        self.pages(call, most, |page: Page<T>| (page.items, page.next_cursor))
    }

    /// Like [`Self::items`], for any page type. `open` returns a page's items and its next cursor.
    pub fn pages<P: DeserializeOwned, T>(
        &self,
        call: &Call,
        most: usize,
        open: impl Fn(P) -> (Vec<T>, Option<String>),
    ) -> Result<Vec<T>> {
        let (mut all, mut cursor) = (Vec::new(), None);
        while all.len() < most {
            let limit = Some((most - all.len()).min(100) as u32);
            let (items, next) = open(self.json(&call.clone().query(&PageQuery { cursor, limit }))?);
            all.extend(items);
            let Some(next) = next else { break };
            cursor = Some(next);
        }
        all.truncate(most);
        Ok(all)
    }
}

/// Parses `bytes`, if they are exactly the canonical package with this digest.
pub fn verify_package(bytes: &[u8], digest: Digest) -> Option<Package> {
    // Check the hash before unpacking anything.
    let upload = (Digest::of(bytes) == digest).then(|| Upload::open(None, bytes))?;
    upload.first().into_package().filter(|package| package.digest() == digest)
}
