//! The skills that a repository, a folder, an archive or a site has at one moment.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use skillpin_core::{Digest, Fields, Found, Package, Severity, Skill, Upload, is_text};

use super::commit::Commit;
use super::git::Repository;
use super::index::{self, Served};
use super::layout::{Layout, is_sample, is_usual};
use crate::client::download;
use crate::project::inspect::SourceFiles;
use crate::project::lock::{Location, SkillFiles, Source, UNNAMED, folder_name};
use crate::skill::input::{Folder, read_bounded};
use crate::system::exit::fault;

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
    /// Whether a plugin's manifest names it.
    is_declared: bool,
    /// Other paths to it, through links.
    aliases: Vec<String>,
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
        let offers = found.into_iter().filter_map(offer).collect();
        let layout = Layout::read(|path| commit.small_file(path), &commit.links);
        Ok(Self::new(location, offers, &layout, Some(commit)))
    }

    /// Reads any location but a repository. `None` if there is nothing there.
    pub(super) fn read(location: &Location) -> Result<Option<Self>> {
        let offers = match location {
            Location::Path(path) if !path.exists() => return Ok(None),
            Location::Path(path) if path.is_dir() => {
                let file = |name: &str| Some(path.join(name)).filter(|it| it.is_file());
                let layout = Layout::read(|name| read_bounded(&file(name)?).ok()?, &[]);
                return Ok(Some(Self::new(location, in_folder(location, path)?, &layout, None)));
            }
            Location::Path(path) => {
                let bytes = read_bounded(path)?.ok_or_else(|| fault!("{location} is too large"))?;
                in_archive(location, &bytes)?
            }
            Location::Download(url) => {
                let bytes =
                    download(url.expose()).with_context(|| format!("cannot fetch {url}"))?;
                // Any other text would pass for a lone SKILL.md.
                let is_page = is_text("", &bytes) && Fields::read(&bytes).keys().next().is_none();
                ensure!(!is_page, "{url} is neither an archive nor a SKILL.md");
                in_archive(location, &bytes)?
            }
            Location::Index(site) => {
                let Some(served) = index::read(site)? else { return Ok(None) };
                let offer = |served: Served| Offer {
                    name: served.name().into(),
                    description: served.description().unwrap_or_default().into(),
                    folder: served.name().into(),
                    only_by_name: false,
                    is_declared: true,
                    aliases: Vec::new(),
                    files: Files::Served(served),
                };
                served.into_iter().map(offer).collect()
            }
            Location::Git { .. } => unreachable!("a repository is read at a commit"),
        };
        Ok(Some(Self::new(location, offers, &Layout::default(), None)))
    }

    fn new(
        location: &Location,
        mut offers: Vec<Offer>,
        layout: &Layout,
        commit: Option<Commit>,
    ) -> Self {
        for offer in &mut offers {
            offer.only_by_name |= layout.is_installed(&offer.folder, &offer.name);
            offer.is_declared = layout.is_declared(&offer.folder);
            offer.aliases = layout.aliases(&offer.folder);
        }
        Self { location: location.clone(), offers, commit }
    }

    /// The skills in or below `folder` that the source means to offer, sorted by name. Where it has
    /// skills in the usual places, those elsewhere are taken for samples. A name is repeated only
    /// if neither skill looks like a copy of the other.
    pub fn offered(&self, folder: &str) -> Vec<&Offer> {
        if let Some((exact, _)) = self.below(folder).find(|(_, path)| path.is_empty()) {
            return vec![exact];
        }
        let mut below: Vec<_> = self.below(folder).filter(|(it, _)| !it.only_by_name).collect();
        let is_meant = |(offer, path): &(&Offer, &str)| offer.is_declared || is_usual(path);
        if below.iter().any(is_meant) {
            below.retain(is_meant);
        }
        let mut offers: Vec<_> = below.into_iter().map(|(offer, _)| offer).collect();
        offers.sort_by_cached_key(|it| (folder_name(&it.name), it.rank(), it.folder.clone()));
        offers.dedup_by(|next, kept| {
            let is_copy = next.rank() != kept.rank() || next.folder.starts_with('.');
            next.folder == kept.folder || (is_copy && next.name.eq_ignore_ascii_case(&kept.name))
        });
        offers
    }

    /// The skills in or below `folder` that best fit a name or a path. Several fit equally well.
    pub fn named(&self, folder: &str, name: &str) -> Vec<&Offer> {
        let (name, key) = (name.trim_start_matches("./").trim_end_matches('/'), folder_name(name));
        type Test<'a> = &'a dyn Fn(&Offer, &str) -> bool;
        let tests: [Test<'_>; 3] = [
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
        fits.dedup_by_key(|offer| &offer.folder);
        fits
    }

    /// The skill of a lock's entry: in the folder that it names, or else wherever it has moved to.
    /// A sample or a copy of the same name does not take its place.
    pub fn locked(&self, name: &str, source: &SkillFiles) -> Option<&Offer> {
        let folder = folder_name(name);
        let namesakes = self.offers.iter().filter(|it| folder_name(&it.name) == folder);
        let has_moved =
            |offer: &Offer| source.folder.as_ref().is_some_and(|it| *it != offer.folder);
        let may_be_it = |it: &&Offer| !has_moved(it) || !(it.only_by_name || is_sample(&it.folder));
        namesakes.filter(may_be_it).min_by_key(|offer| (has_moved(offer), offer.rank()))
    }

    /// Each skill in or below `folder`, with each of its paths from there.
    fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = (&'a Offer, &'a str)> {
        self.offers.iter().flat_map(move |offer| {
            let paths = [&offer.folder].into_iter().chain(&offer.aliases);
            paths.filter_map(move |path| {
                Some((offer, Path::new(path).strip_prefix(folder).ok()?.to_str()?))
            })
        })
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
            is_declared: false,
            aliases: Vec::new(),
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
        let is_meant = self.is_declared || is_usual(&self.folder);
        (self.only_by_name, !is_meant, self.folder.starts_with('.'), depth)
    }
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
