//! One entry of the lock, and its fields in the file.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use skillpin_api::SetRef;
use skillpin_core::{Digest, HostId, SKILL_MD};
use skillpin_log::Checkpoint;

use super::{Location, Object, RegistrySkill, Scope, SecretUrl, SkillFiles, Source};
use crate::system::disk::{self, label};

/// The only key in an entry that the `skills` CLI does not use.
pub(super) const SKILLPIN_KEY: &str = "skillpin";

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
    /// Absent if another tool wrote the entry, and recorded no digest of a package.
    pub pin: Option<Pin>,
    /// Whether Skillpin wrote the entry, or has taken it over.
    pub is_ours: bool,
    /// Whether `gh skill install` wrote the entry.
    pub is_from_gh: bool,
}

/// A skill, pinned to one digest.
#[derive(Clone, PartialEq)]
pub struct Pin {
    /// The name of its entry.
    pub name: String,
    pub source: Source,
    pub digest: Digest,
    /// Empty if the `skills` CLI installed the skill, since it does not record hosts.
    pub hosts: BTreeSet<HostId>,
    /// The skills for whose sake it was added. Empty if it was asked for itself.
    pub needed_by: BTreeSet<String>,
    /// The sets and publishers, in its own registry, that brought it.
    pub sets: BTreeSet<SetRef>,
    /// With `sets`: whether it was also asked for by itself.
    pub also_by_itself: bool,
    /// Its registry's log, up to the entry of this version.
    pub log: Option<Checkpoint>,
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
    updated_at: Option<String>,
    skillpin: Option<SkillpinFields>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SkillpinFields {
    commit: Option<String>,
    /// A registry's skill has `wellKnownDigest` instead.
    digest: Option<Digest>,
    /// The key, a line feed and the checkpoint. As one line of the file, and the first of these
    /// fields, it lets git merge two locks wherever it could without it.
    log: Option<String>,
    hosts: BTreeSet<HostId>,
    needed_by: Option<BTreeSet<String>>,
    sets: Option<Vec<String>>,
    also_by_itself: Option<bool>,
}

impl Entry {
    /// Local sources are relative to `base`, the lock's folder.
    pub(super) fn read(name: &str, fields: &Object, base: &Path) -> Result<Self> {
        let it: Fields = serde_json::from_value(serde_json::to_value(fields)?)?;
        let served = it.well_known_digest.as_ref().and_then(|digest| digest.parse().ok());
        let source = it.source(name, base, served.is_some());
        let digest = match source {
            Source::Registry(_) => served,
            Source::Files(_) => it.skillpin.as_ref().and_then(|ours| ours.digest),
            Source::Unknown(_) => None,
        };
        let is_ours = it.skillpin.is_some();
        // Both tools write the same fields, but the `skills` CLI's times have milliseconds.
        let is_from_gh = !is_ours
            && it.source_type == "github"
            && it.updated_at.is_some_and(|time| !time.contains('.'));
        if is_ours {
            digest.context(
                "it needs a `digest` under `skillpin`, or a `wellKnownDigest` and a `sourceUrl` \
                 that ends in its name",
            )?;
        }
        let SkillpinFields { hosts, needed_by, sets, also_by_itself, log, .. } =
            it.skillpin.unwrap_or_default();
        let sets = sets.iter().flatten().map(|set| source.registry().and(SetRef::parse(set)));
        let sets = (sets.collect::<Option<_>>()).context(
            "`sets` is for a registry's skill, and lists @publisher or @publisher/+name",
        )?;
        let needed_by = needed_by.unwrap_or_default();
        let pin = digest.map(|digest| Pin {
            name: name.into(),
            source: source.clone(),
            digest,
            hosts,
            needed_by,
            sets,
            also_by_itself: also_by_itself.unwrap_or_default(),
            log: log.map(|text| {
                let (key, note) = text.split_once('\n').unwrap_or_default();
                Checkpoint { key: key.into(), note: note.into() }
            }),
        });
        let hash = it.computed_hash.or(it.skill_folder_hash).filter(|hash| !hash.is_empty());
        Ok(Self {
            name: name.into(),
            folder: folder_name(name),
            source,
            hash,
            served,
            pin,
            is_ours,
            is_from_gh,
        })
    }

    /// Whether `name` means this skill itself: as `name` or `@publisher/name`.
    pub fn is_called(&self, name: &str) -> bool {
        [&*self.name, &self.folder].contains(&name)
            || self.source.registry().is_some_and(|source| source.skill.skill() == name)
    }

    /// The sets and publishers that brought it.
    pub fn sets(&self) -> impl Iterator<Item = &SetRef> {
        self.pin.iter().flat_map(|pin| &pin.sets)
    }

    /// Why `install` and `update` pass over the entry, if they do.
    pub fn why_left_alone(&self) -> Option<&'static str> {
        match self.source {
            Source::Unknown(_) => Some("its kind of source is not known"),
            _ => self.is_from_gh.then_some("gh manages it"),
        }
    }

    /// The entry's pin, or an error that says how to make one.
    pub fn require_pin(&self) -> Result<&Pin> {
        self.pin.as_ref().ok_or_else(|| {
            let (name, source) = (&self.name, &self.source);
            anyhow!(
                "another tool installed {name} from {source}; `npx skills remove` removes it, and \
                 `skillpin install --pin` takes it over if it can read that source"
            )
        })
    }
}

impl Fields {
    fn source(&self, name: &str, base: &Path, is_served: bool) -> Source {
        let url = self.source_base_url.as_ref().or(self.source_url.as_ref());
        let location = match (self.source_type.as_str(), url) {
            ("well-known", Some(url)) => match RegistrySkill::of_page(name, url) {
                Some(source) if is_served => return Source::Registry(source),
                _ => Location::Index(SecretUrl::new(url)),
            },
            ("local", _) => Location::Path(disk::join_lexically(base, Path::new(&self.source))),
            ("node_modules", _) => Location::Path(base.join("node_modules").join(&self.source)),
            ("download", _) => Location::Download(SecretUrl::new(&self.source)),
            (kind @ ("github" | "gitlab" | "git"), url) => {
                let url = url.cloned().unwrap_or_else(|| match &self.source {
                    source if kind == "git" || source.contains(':') => source.clone(),
                    source => format!("https://{kind}.com/{source}.git"),
                });
                Location::Git { url: SecretUrl::new(&url), reference: self.r#ref.clone() }
            }
            _ => return Source::Unknown(self.source.clone()),
        };
        let folder = |path: &String| path.rsplit_once('/').map_or("", |(folder, _)| folder).into();
        let commit = self.skillpin.as_ref().and_then(|ours| ours.commit.clone());
        Source::Files(SkillFiles { location, folder: self.skill_path.as_ref().map(folder), commit })
    }
}

impl Pin {
    /// A pin that has no hosts yet.
    pub fn new(name: &str, source: Source, digest: Digest) -> Self {
        Self {
            name: name.into(),
            source,
            digest,
            hosts: [].into(),
            needed_by: [].into(),
            sets: [].into(),
            also_by_itself: false,
            log: None,
        }
    }

    /// Whether it was asked for by its own name.
    pub fn is_by_itself(&self) -> bool {
        self.also_by_itself || (self.sets.is_empty() && self.needed_by.is_empty())
    }

    /// The same pin as a member of just these sets. `None` if only its sets wanted it, and there
    /// are none left.
    pub fn in_sets(&self, sets: BTreeSet<SetRef>) -> Option<Self> {
        let is_wanted = self.is_by_itself() || !sets.is_empty() || !self.needed_by.is_empty();
        let also_by_itself = self.is_by_itself() && !sets.is_empty();
        is_wanted.then(|| Self { sets, also_by_itself, ..self.clone() })
    }

    pub fn folder(&self) -> String {
        folder_name(&self.name)
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        match &self.source {
            Source::Registry(_) => self.source.to_string(),
            source => format!("{} from {source}", self.name),
        }
    }

    /// Writes the fields that say where the skill is from, as the `skills` CLI would.
    pub(super) fn write_source(&self, entry: &mut Object, scope: Scope, base: &Path) {
        let is_user = scope == Scope::User;
        let (mut reference, mut digest) = (None, None);
        let (kind, source, url) = match &self.source {
            Source::Registry(source) => {
                digest = Some(self.digest.to_string());
                ("well-known", site(&source.url()), Some(source.url()))
            }
            Source::Files(SkillFiles { location, .. }) => match location {
                Location::Git { url, reference: followed } => {
                    reference = followed.clone();
                    let whole = Some(url.to_string());
                    match url.on_github() {
                        Some(short) => ("github", short.into(), whole.filter(|_| is_user)),
                        None if site(url.repository()) == "gitlab.com" => {
                            ("gitlab", url.to_string(), whole)
                        }
                        None => ("git", url.to_string(), whole),
                    }
                }
                Location::Path(path) if is_user => ("local", label(path), Some(label(path))),
                Location::Path(path) => ("local", disk::relative_label(base, path), None),
                Location::Download(url) => ("download", url.to_string(), Some(url.to_string())),
                Location::Index(url) => {
                    ("well-known", site(&url.to_string()), Some(url.to_string()))
                }
            },
            Source::Unknown(_) => return,
        };
        let base_url = url.clone().filter(|_| is_user && kind == "well-known");
        let fields = [
            ("source", Some(source)),
            ("sourceUrl", url),
            ("ref", reference),
            ("sourceType", Some(kind.into())),
            ("sourceBaseUrl", base_url),
            ("wellKnownDigest", digest),
        ];
        fields.into_iter().for_each(|(key, text)| set(entry, key, json!(text)));
    }

    /// Writes the skill's path in its source, and the `skills` CLI's hash of its files.
    pub(super) fn write_files(&self, entry: &mut Object, scope: Scope, hash: String) {
        let path = self.source.files().and_then(|it| match (it.folder.as_deref()?, &it.location) {
            ("", Location::Git { .. }) => Some(SKILL_MD.into()),
            ("", _) | (_, Location::Index(_)) => None,
            (folder, _) => Some(format!("{folder}/{SKILL_MD}")),
        });
        set(entry, "skillPath", json!(path));
        // The digest follows the hash, as where the `skills` CLI writes both.
        let is_new = !entry.contains_key(SKILLPIN_KEY);
        let digest = is_new.then(|| entry.shift_remove_entry("wellKnownDigest")).flatten();
        set(
            entry,
            if scope == Scope::User { "skillFolderHash" } else { "computedHash" },
            hash.into(),
        );
        entry.extend(digest);
    }

    /// Writes the fields under `skillpin`, and keeps any others there.
    pub(super) fn write_ours(&self, entry: &mut Object) {
        let fields = json!(SkillpinFields {
            commit: self.source.commit().map(Into::into),
            digest: self.source.files().map(|_| self.digest),
            hosts: self.hosts.clone(),
            needed_by: Some(self.needed_by.clone()).filter(|names| !names.is_empty()),
            sets: (!self.sets.is_empty()).then(|| self
                .sets
                .iter()
                .map(SetRef::to_string)
                .collect()),
            also_by_itself: self.also_by_itself.then_some(true),
            log: self.log.as_ref().map(|Checkpoint { key, note }| format!("{key}\n{note}")),
        });
        if let (Value::Object(ours), Value::Object(fields)) =
            (entry.entry(SKILLPIN_KEY).or_insert(json!({})), fields)
        {
            fields.into_iter().for_each(|(key, value)| set(ours, &key, value));
            if let Some(log) = ours.shift_remove("log") {
                ours.shift_insert(0, "log".into(), log);
            }
        }
    }
}

/// Sets a field in its place, or removes it if `value` is null.
fn set(object: &mut Object, key: &str, value: Value) {
    match value {
        Value::Null => object.shift_remove(key),
        value => object.insert(key.into(), value),
    };
}

/// A URL's host, which is the `skills` CLI's name for a site.
fn site(url: &str) -> String {
    let url = url::Url::parse(url).ok();
    let host = url.as_ref().and_then(url::Url::host_str).unwrap_or_default();
    host.strip_prefix("www.").unwrap_or(host).into()
}

/// The folder of a skill whose name has no ASCII letter or digit.
pub const UNNAMED: &str = "unnamed-skill";

/// Sanitises a name as the `skills` CLI does for a folder.
pub fn folder_name(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '.' | '_')));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    match joined.trim_matches(['.', '-']) {
        "" => UNNAMED.into(),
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
}
