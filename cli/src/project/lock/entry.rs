//! One parsed entry of the lock.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use skillpin_core::{Digest, HostId, mask_credentials};

use super::Object;
use crate::client::{Address, Reference, Selector};
use crate::system::disk::label;

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub name: String,
    /// The skill's folder name. It is always a single safe path component, whatever `name` is.
    pub folder: String,
    pub source: Source,
    /// The `skills` CLI's hash of the folder. In the user's lock it may be a git tree ID.
    pub hash: Option<String>,
    /// The digest that a well-known index listed for the skill.
    pub served: Option<Digest>,
    /// Present if the source is a Skillpin registry.
    pub pin: Option<Pin>,
}

/// A registry's skill, pinned to one digest.
#[derive(Clone, PartialEq)]
pub struct Pin {
    pub registry: Address,
    /// Only the publisher and the name are set.
    pub skill: Reference,
    pub version: Option<u32>,
    pub digest: Digest,
    /// Empty if the `skills` CLI installed the skill, since it does not record hosts.
    pub hosts: BTreeSet<HostId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// The base URL of a well-known index.
    WellKnown(String),
    /// `skill_md` is the path of the skill's `SKILL.md` in the repository.
    Git {
        url: String,
        revision: Option<String>,
        skill_md: Option<String>,
    },
    /// A local folder that is the skill, or contains it.
    Folder(PathBuf),
    Unknown(String),
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Fields {
    source: String,
    source_type: String,
    source_url: Option<String>,
    source_base_url: Option<String>,
    r#ref: Option<String>,
    skill_path: Option<String>,
    computed_hash: Option<String>,
    skill_folder_hash: Option<String>,
    well_known_digest: Option<String>,
    skillpin: Option<SkillpinFields>,
}

#[derive(Deserialize)]
struct SkillpinFields {
    hosts: BTreeSet<HostId>,
}

impl Entry {
    /// Local sources are relative to `base`, the lock's folder.
    pub(super) fn read(name: &str, fields: &Object, base: &Path) -> Result<Self> {
        let it: Fields = serde_json::from_value(serde_json::to_value(fields)?)?;
        let served = it.well_known_digest.and_then(|digest| digest.parse().ok());
        let url = it.source_base_url.or(it.source_url);
        let source = match (it.source_type.as_str(), url) {
            ("well-known", Some(url)) => Source::WellKnown(url),
            ("local", _) => Source::Folder(base.join(it.source).components().collect()),
            ("node_modules", _) => Source::Folder(base.join("node_modules").join(it.source)),
            (kind @ ("github" | "gitlab" | "git"), url) => {
                let url = url.unwrap_or_else(|| match kind {
                    "git" => it.source,
                    _ if it.source.contains(':') => it.source,
                    _ => format!("https://{kind}.com/{}.git", it.source),
                });
                Source::Git { url, revision: it.r#ref, skill_md: it.skill_path }
            }
            _ => Source::Unknown(it.source),
        };
        let mut pin = served.and_then(|digest| Pin::read(name, &source, digest));
        if let Some(ours) = it.skillpin {
            let pin = pin.as_mut().ok_or_else(|| {
                anyhow!("it needs a `wellKnownDigest`, and a `sourceUrl` that ends in its name")
            })?;
            pin.hosts = ours.hosts;
        }
        let hash = it.computed_hash.or(it.skill_folder_hash).filter(|hash| !hash.is_empty());
        Ok(Self { name: name.into(), folder: folder_name(name), source, hash, served, pin })
    }

    /// The source to display, with credentials masked.
    pub fn origin(&self) -> String {
        let source = match (&self.pin, &self.source) {
            (Some(pin), _) => return pin.reference().to_string(),
            (_, Source::Folder(path)) => &label(path),
            (
                _,
                Source::WellKnown(text) | Source::Git { url: text, .. } | Source::Unknown(text),
            ) => text,
        };
        mask_credentials(source).into_owned()
    }

    /// The entry's pin. If the `skills` CLI manages the entry, the error suggests its command
    /// `verb`.
    pub fn require_pin(&self, verb: &str) -> Result<&Pin> {
        self.pin.as_ref().ok_or_else(|| {
            let (name, origin) = (&self.name, self.origin());
            anyhow!("{name} is from {origin}, and the skills CLI keeps it: use `npx skills {verb}`")
        })
    }
}

impl Pin {
    /// Parses a pin, if `source` is the URL of a registry's page for the skill, a version or the
    /// publisher.
    fn read(name: &str, source: &Source, digest: Digest) -> Option<Self> {
        let Source::WellKnown(url) = source else { return None };
        let (registry, path) = Address::split(url).ok()?;
        let path = path.strip_prefix("/@")?;
        let skill: Reference = path.parse().or_else(|_| format!("{path}/{name}").parse()).ok()?;
        let version = match skill.version {
            Some(Selector::Number(number)) => Some(number),
            _ => None,
        };
        let pin = Self { registry, skill: skill.at(None), version, digest, hosts: [].into() };
        (skill.name.as_str() == name).then_some(pin)
    }

    pub fn reference(&self) -> Reference {
        self.skill.at(self.version.map(Selector::Number))
    }

    pub fn by_digest(&self) -> Reference {
        self.skill.at(Some(Selector::Digest(self.digest)))
    }

    /// The lock's `sourceUrl`. It includes the version, so the `skills` CLI restores that version
    /// too.
    pub fn url(&self) -> String {
        format!("{}/{}", self.registry, self.reference())
    }
}

/// Sanitises a name as the `skills` CLI does for a folder.
fn folder_name(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '.' | '_')));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match joined.trim_matches(['.', '-']) {
        "" => "unnamed-skill".into(),
        folder => folder.chars().take(255).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_name_is_one_plain_part() {
        for (name, folder) in
            [("Draft  Notes!", "draft-notes"), ("../../a/b", "a-b"), ("..", "unnamed-skill")]
        {
            assert_eq!(folder_name(name), folder);
        }
    }

    #[test]
    fn only_a_registrys_pages_are_pins() {
        let pin = |url: &str| {
            Pin::read("notes", &Source::WellKnown(url.into()), Digest::of(b"")).map(|it| it.url())
        };
        assert_eq!(pin("https://a.test/@acme/notes@3/").unwrap(), "https://a.test/@acme/notes@3");
        assert_eq!(pin("https://a.test/@acme").unwrap(), "https://a.test/@acme/notes");
        for other in ["https://a.test", "https://a.test/acme/notes", "https://a.test/@acme/other"] {
            assert_eq!(pin(other), None, "{other}");
        }
    }
}
