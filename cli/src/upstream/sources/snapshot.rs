//! The skills that a repository, a folder, an archive or a site has at one moment.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use skillpin_core::{Digest, Fields, Found, Package, Severity, Skill, Upload};

use super::commit::Commit;
use super::git::Repository;
use super::index::{self, Served};
use crate::client::download;
use crate::project::LOCK;
use crate::project::inspect::SourceFiles;
use crate::project::lock::{Location, SkillFiles, Source, UNNAMED, folder_name};
use crate::skill::input::{Folder, read_bounded};
use crate::system::disk;
use crate::system::exit::fault;

/// Folders whose skills are samples, and not what their repository offers.
const SAMPLES: [&str; 8] =
    ["test", "tests", "fixtures", "testdata", "examples", "templates", "dist", "build"];

pub struct Snapshot {
    pub location: Location,
    /// In path order.
    pub offers: Vec<Offer>,
    pub commit: Option<Commit>,
}

/// A skill that has been found, and need not have been read.
pub struct Offer {
    /// What a lock calls it: its `name`, or else its folder's.
    pub name: String,
    pub description: String,
    /// Relative to the location, and empty for its root.
    pub folder: String,
    /// Whether it is internal, inside another skill, or a copy that the source has installed.
    pub only_by_name: bool,
    files: Files,
}

enum Files {
    Git(Box<Found>),
    Disk(Box<Folder>),
    Read(Box<Skill>),
    Served(Served),
}

impl Snapshot {
    pub(super) fn of_commit(
        location: &Location,
        repository: Arc<Repository>,
        id: String,
    ) -> Result<Self> {
        let (commit, found) = Commit::open(repository, id, &own_name(location))?;
        let offer = |found: Found| {
            let (main, folder) = (commit.main_file(&found)?, text(found.real_folder()));
            Some(Offer::new(
                location,
                folder,
                &main,
                found.within().is_some(),
                Files::Git(found.into()),
            ))
        };
        let (offers, lock) =
            (found.into_iter().filter_map(offer).collect(), commit.root_file(LOCK));
        Ok(Self::new(location, offers, lock, Some(commit)))
    }

    /// Reads any location but a repository. `None` if there is nothing there.
    pub(super) fn read(location: &Location) -> Result<Option<Self>> {
        let (offers, lock) = match location {
            Location::Path(path) if !path.exists() => return Ok(None),
            Location::Path(path) if path.is_dir() => {
                (in_folder(location, path)?, std::fs::read(path.join(LOCK)).ok())
            }
            Location::Path(path) => {
                let bytes = read_bounded(path)?.ok_or_else(|| fault!("{location} is too large"))?;
                (in_archive(location, &bytes)?, None)
            }
            Location::Download(url) => {
                let bytes =
                    download(url.expose()).with_context(|| format!("cannot fetch {url}"))?;
                (in_archive(location, &bytes)?, None)
            }
            Location::Index(site) => {
                let Some(served) = index::read(site)? else { return Ok(None) };
                let offer = |served: Served| Offer {
                    name: served.name().into(),
                    description: served.description().unwrap_or_default().into(),
                    folder: served.name().into(),
                    only_by_name: false,
                    files: Files::Served(served),
                };
                (served.into_iter().map(offer).collect(), None)
            }
            Location::Git { .. } => unreachable!("a repository is read at a commit"),
        };
        Ok(Some(Self::new(location, offers, lock, None)))
    }

    fn new(
        location: &Location,
        mut offers: Vec<Offer>,
        lock: Option<Vec<u8>>,
        commit: Option<Commit>,
    ) -> Self {
        let lock = lock.and_then(|bytes| disk::parse_json::<serde_json::Value>(&bytes).ok());
        let locked = lock.as_ref().and_then(|lock| lock["skills"].as_object());
        let locked: BTreeSet<_> =
            locked.into_iter().flatten().map(|(name, _)| folder_name(name)).collect();
        for offer in offers.iter_mut().filter(|offer| offer.folder.starts_with('.')) {
            offer.only_by_name |= locked.contains(&folder_name(&offer.name));
        }
        Self { location: location.clone(), offers, commit }
    }

    /// The skills in or below `folder` that the source means to offer, one for each name. Where it
    /// has skills in the usual places, those elsewhere are taken for samples.
    pub fn offered(&self, folder: &str) -> Vec<&Offer> {
        if let Some(exact) = self.offers.iter().find(|offer| offer.folder == folder) {
            return vec![exact];
        }
        let below: Vec<_> = self.below(folder).filter(|(offer, _)| !offer.only_by_name).collect();
        let has_usual = below.iter().any(|(_, path)| is_usual(path));
        let mut offers: Vec<_> = below
            .into_iter()
            .filter(|(_, path)| !has_usual || is_usual(path))
            .map(|it| it.0)
            .collect();
        offers.sort_by_cached_key(|offer| (folder_name(&offer.name), offer.rank()));
        offers.dedup_by_key(|offer| folder_name(&offer.name));
        offers
    }

    /// The skills in or below `folder` that best fit a name or a path. Several fit equally well.
    pub fn named(&self, folder: &str, name: &str) -> Vec<&Offer> {
        let (name, key) = (name.trim_start_matches("./").trim_end_matches('/'), folder_name(name));
        let tests: [&dyn Fn(&Offer, &str) -> bool; 3] = [
            &|offer, path| name.contains('/') && [path, &offer.folder].contains(&name),
            &|offer, _| {
                offer.name == name
                    || (key != UNNAMED && !name.contains('/') && folder_name(&offer.name) == key)
            },
            &|offer, _| offer.folder.rsplit('/').next() == Some(name),
        ];
        let passing = |test: &dyn Fn(&Offer, &str) -> bool| -> Vec<_> {
            self.below(folder).filter(|(offer, path)| test(offer, path)).map(|it| it.0).collect()
        };
        let mut fits = tests.into_iter().map(passing).find(|it| !it.is_empty()).unwrap_or_default();
        let best = fits.iter().map(|offer| offer.rank()).min();
        fits.retain(|offer| Some(offer.rank()) == best);
        fits
    }

    /// The skill of a lock's entry: in the folder that it names, or else wherever it has moved to.
    pub fn locked(&self, name: &str, source: &SkillFiles) -> Option<&Offer> {
        let namesakes = self.offers.iter().filter(|it| folder_name(&it.name) == folder_name(name));
        namesakes.min_by_key(|offer| (Some(&offer.folder) != source.folder.as_ref(), offer.rank()))
    }

    /// Each skill in or below `folder`, with its path from there.
    fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a Offer, &'a str)> {
        let inside =
            move |offer: &'a Offer| Path::new(&offer.folder).strip_prefix(folder).ok()?.to_str();
        self.offers.iter().filter_map(move |offer| Some((offer, inside(offer)?)))
    }

    /// What a lock records for one of the skills.
    pub fn source_of(&self, offer: &Offer) -> Source {
        let folder = Some(offer.folder.clone()).filter(|folder| match self.location {
            Location::Git { .. } => true,
            Location::Index(_) => false,
            _ => !folder.is_empty(),
        });
        let commit = self.commit.as_ref().map(|commit| commit.id.clone());
        Source::Files(SkillFiles { location: self.location.clone(), folder, commit })
    }

    pub fn skill(&self, offer: &Offer) -> Result<Skill> {
        match (&offer.files, &self.commit) {
            (Files::Git(found), Some(commit)) => commit.read(found),
            (Files::Git(_), None) => unreachable!("a repository's snapshot has its commit"),
            (Files::Disk(folder), _) => folder.read(),
            (Files::Read(skill), _) => Ok(Skill::clone(skill)),
            (Files::Served(served), _) => served.read(),
        }
    }

    /// The skill's package. It fails if the package would not be the whole skill.
    pub fn package(&self, offer: &Offer) -> Result<Package> {
        whole_package(self.skill(offer)?, &offer.name)
    }

    /// The files that the `skills` CLI would hash for the skill.
    pub fn source_files(&self, offer: &Offer) -> Result<SourceFiles> {
        match (&offer.files, &self.commit) {
            (Files::Disk(folder), _) => SourceFiles::read(&folder.path),
            (_, Some(commit)) => {
                Ok(commit.repository.source_files(&commit.id, &offer.folder)?.unwrap_or_default())
            }
            _ => {
                let package = self.package(offer)?;
                let files = package.files().map(|file| (file.path.into(), file.bytes.into()));
                Ok(SourceFiles { files: files.collect(), ..SourceFiles::default() })
            }
        }
    }
}

pub fn whole_package(skill: Skill, name: &str) -> Result<Package> {
    if let Some(path) = skill.lfs_pointers().next() {
        return Err(fault!(
            "{path} in {name} is a Git LFS pointer, not the file itself; clone the repository \
             with Git LFS, and add the skill's folder from there"
        ));
    }
    if skill.package().is_none() {
        return Err(fault!("no package can be made of {name}: {}", errors(&skill)));
    }
    skill.into_package().context("it has a package")
}

fn errors(skill: &Skill) -> String {
    let findings = skill.check(&Default::default()).findings.into_iter();
    let errors = findings.filter(|it| it.severity == Severity::Error).take(5);
    errors.map(|it| it.message).collect::<Vec<_>>().join("; ")
}

impl Offer {
    fn new(
        location: &Location,
        folder: String,
        skill_md: &[u8],
        is_nested: bool,
        files: Files,
    ) -> Self {
        let fields = Fields::read(skill_md);
        let own = folder.rsplit('/').next().filter(|it| !it.is_empty()).map(String::from);
        let name = fields.text("name").filter(|name| folder_name(name) != UNNAMED);
        Self {
            name: name.map(String::from).or(own).unwrap_or_else(|| own_name(location)),
            description: fields.text("description").unwrap_or_default().into(),
            folder,
            only_by_name: is_nested || fields.is_internal(),
            files,
        }
    }

    /// The digest that the `skills` CLI records, if the skill is from an index.
    pub fn served_digest(&self) -> Result<Option<Digest>> {
        if let Files::Served(served) = &self.files { served.digest().map(Some) } else { Ok(None) }
    }

    /// Of two skills with one name, the lower is the source, and the other a copy or a sample.
    fn rank(&self) -> (bool, bool, bool, usize) {
        let depth = self.folder.matches('/').count();
        (self.only_by_name, !is_usual(&self.folder), self.folder.starts_with('.'), depth)
    }
}

/// Whether a path is a direct child, or lies at most three levels below a folder called `skills`.
fn is_usual(path: &str) -> bool {
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
    let Some(at) = parts.iter().position(|part| *part == "skills") else { return parts.len() <= 1 };
    let below = parts[at + 1..].iter().filter(|part| !part.starts_with('.'));
    below.count() <= 3 && !parts[..at].iter().any(|part| SAMPLES.contains(part))
}

/// The name of the folder that a clone of the location would get.
fn own_name(location: &Location) -> String {
    let text = match location {
        Location::Git { url, .. } => url.repository().into(),
        location => location.to_string(),
    };
    text.rsplit(['/', ':']).next().unwrap_or_default().into()
}

fn text(folder: &[u8]) -> String {
    String::from_utf8_lossy(folder).trim_end_matches('/').into()
}

fn in_folder(location: &Location, path: &Path) -> Result<Vec<Offer>> {
    let folders = Folder::search(path, &|_| false)?.into_iter().collect::<Result<Vec<_>>>()?;
    let offer = |folder: Folder| {
        let (main, inside) = (folder.read_main_file()?, text(folder.found.reached_by()));
        let is_nested = folder.found.within().is_some();
        Some(Offer::new(location, inside, &main, is_nested, Files::Disk(folder.into())))
    };
    Ok(folders.into_iter().filter_map(offer).collect())
}

fn in_archive(location: &Location, bytes: &[u8]) -> Result<Vec<Offer>> {
    let skills: Vec<_> = Upload::open(None, bytes).skills(|_| true).collect();
    if let [only] = &skills[..]
        && only.main_file().is_none()
    {
        return Err(fault!("cannot read {location}: {}", errors(only)));
    }
    // A forge wraps a repository's archive in a folder whose name changes with each version.
    let top = |skill: &Skill| skill.path().split_once('/').map(|(top, _)| format!("{top}/"));
    let wrapper = top(&skills[0]).filter(|it| {
        it != "skills/"
            && !it.starts_with('.')
            && skills.iter().all(|skill| top(skill).as_ref() == Some(it))
    });
    let offer = |skill: Skill| {
        let path = skill.path().strip_prefix(wrapper.as_deref().unwrap_or_default())?;
        let folder = if path == "." { String::new() } else { path.into() };
        let (main, is_nested) = (skill.main_file()?.bytes.to_vec(), skill.within().is_some());
        Some(Offer::new(location, folder, &main, is_nested, Files::Read(skill.into())))
    };
    Ok(skills.into_iter().filter_map(offer).collect())
}
