//! From the paths on the command line to skills.

mod disk_tree;
mod folder;
mod git_ignored;
mod located;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use folder::Folder;
pub use located::{Input, InputPath};
use rayon::prelude::*;
use skillpin_core::limits::ARCHIVE_BYTES;
use skillpin_core::{Digest, Fields, Found, LeftOut, Skill, Upload, is_skill_md};

use crate::system::disk::{self, At, label};
use crate::system::exit::ExitStatus;
use crate::system::terminal;

/// How many skills are worked on before their results are handed over.
const BATCH: usize = 128;

/// The path that stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The skills that some paths hold, found but not yet read.
pub struct Inputs {
    sources: Vec<Source>,
    /// Whether a skill within another is wanted although it is not named.
    takes_inner: bool,
    /// How the search ended. What it could not read has been reported.
    searched: ExitStatus,
}

enum Source {
    Folder(Box<Folder>),
    File(PathBuf),
}

impl Inputs {
    /// A folder below a path is not searched if `is_excluded` says so.
    pub fn find(paths: &[PathBuf], is_excluded: impl Fn(&Path) -> bool + Sync) -> Result<Self> {
        let sources = |path: &PathBuf| {
            if is_standard_stream(path) || !path.metadata().at("read", path)?.is_dir() {
                return Ok(vec![Ok(Source::File(path.clone()))]);
            }
            // Without a `/` or `/.` at its end.
            let found = Folder::search(path.components().as_path(), &is_excluded)?;
            Ok(found.into_iter().map(|found| Ok(Source::Folder(found?.into()))).collect())
        };
        let found: Vec<Result<Vec<Result<_>>>> = paths.par_iter().map(sources).collect();
        let mut inputs =
            Self { sources: Vec::new(), takes_inner: true, searched: ExitStatus::Success };
        for source in found.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            match source {
                Ok(source) => inputs.sources.push(source),
                Err(error) => inputs.searched.worsen(ExitStatus::report(&error)),
            }
        }
        if paths.len() > 1 {
            // A skill that two paths reach is taken once, unless it is named each time.
            let named = inputs.folders().filter(|it| is_named(&it.found)).map(|it| it.real());
            let mut reached: HashSet<_> = named.collect();
            inputs.retain(|folder| is_named(&folder.found) || reached.insert(folder.real()));
        }
        Ok(inputs)
    }

    /// Without the skills that are within others, unless they were named.
    pub fn outermost(mut self) -> Self {
        self.retain(|folder| folder.found.within().is_none());
        Self { takes_inner: false, ..self }
    }

    /// Drops the skills that git ignores and that were not named, such as drafts and other work trees,
    /// and says so. If git ignores all that one of `paths` holds, that was the user's choice.
    pub fn without_ignored(mut self, paths: &[PathBuf]) -> Self {
        for start in paths.iter().filter_map(|path| path.canonicalize().ok()) {
            let mut found: Vec<_> = self.folders().map(|it| it.real()).collect();
            found.retain(|it| it.starts_with(&start));
            let ignored = git_ignored::ignored_folders(&start, &found);
            self.retain(|folder| {
                let goes = ignored.len() < found.len()
                    && !is_named(&folder.found)
                    && ignored.contains(&folder.real());
                if goes {
                    let path = label(&folder.path);
                    terminal::tell(&format!(
                        "Passed over {}, which git ignores.\n",
                        terminal::visible(&path)
                    ));
                }
                !goes
            });
        }
        self
    }

    pub fn folders(&mut self) -> impl Iterator<Item = &mut Folder> {
        self.sources.iter_mut().filter_map(|source| match source {
            Source::Folder(folder) => Some(&mut **folder),
            Source::File(_) => None,
        })
    }

    fn retain(&mut self, mut keep: impl FnMut(&Folder) -> bool) {
        self.sources.retain(|source| !matches!(source, Source::Folder(folder) if !keep(folder)));
    }

    /// Reads the skills and does `work` on them in parallel, and gives `take` the results in order,
    /// a batch at a time.
    ///
    /// A skill is dropped as soon as its work is done. One that fails is reported and passed over.
    pub fn each<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
        take: impl FnMut(Vec<T>) -> Result<()>,
    ) -> Result<ExitStatus> {
        let inner = self.takes_inner;
        self.each_source(|source| source.each(inner, &work), take)
    }

    fn each_source<T: Send>(
        self,
        work: impl Fn(&Source) -> Result<Vec<Result<T>>> + Sync,
        mut take: impl FnMut(Vec<T>) -> Result<()>,
    ) -> Result<ExitStatus> {
        let mut exit = self.searched;
        for batch in self.sources.chunks(BATCH) {
            let run = |source: &Source| work(source).unwrap_or_else(|error| vec![Err(error)]);
            let mut done = Vec::new();
            for result in batch.par_iter().flat_map_iter(run).collect::<Vec<_>>() {
                match result {
                    Ok(result) => done.push(result),
                    Err(error) => exit.worsen(ExitStatus::report(&error)),
                }
            }
            take(done)?;
        }
        Ok(exit)
    }

    /// As [`Self::each`], for results that are wanted all together.
    pub fn collect<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, ExitStatus)> {
        let inner = self.takes_inner;
        self.collect_sources(|source| source.each(inner, &work))
    }

    /// Each skill's path and digest. A folder is hashed as it is read, and is never in memory.
    pub fn digests(
        self,
        digest_of: impl Fn(&Input) -> Result<Digest> + Sync,
    ) -> Result<(Vec<(String, Digest)>, ExitStatus)> {
        let inner = self.takes_inner;
        self.collect_sources(|source| match source {
            Source::Folder(folder) if let Some(digest) = folder.digest()? => {
                Ok(vec![Ok((label(&folder.path), digest))])
            }
            _ => source.each(inner, |input| Ok((input.skill.path().into(), digest_of(&input)?))),
        })
    }

    fn collect_sources<T: Send>(
        self,
        work: impl Fn(&Source) -> Result<Vec<Result<T>>> + Sync,
    ) -> Result<(Vec<T>, ExitStatus)> {
        let mut results = Vec::new();
        let exit = self.each_source(work, |batch| {
            results.extend(batch);
            Ok(())
        })?;
        Ok((results, exit))
    }
}

fn is_named(found: &Found) -> bool {
    found.reached_by().is_empty()
}

impl Source {
    fn each<T>(&self, inner: bool, work: impl Fn(Input) -> Result<T>) -> Result<Vec<Result<T>>> {
        let read = |folder: &Folder| {
            let origin = InputPath::Folder(folder.path.clone());
            work(Input { skill: folder.read()?, origin, is_named: is_named(&folder.found) })
        };
        let path = match self {
            Self::Folder(folder) => return Ok(vec![read(folder)]),
            Self::File(path) => path,
        };
        let bytes = read_bounded(path)?;
        let upload = match &bytes {
            Some(bytes) => Upload::open(Some(&label(path)), bytes),
            None => Upload::too_large(Some(&label(path))),
        };
        let is_alone = upload.outermost().len() == 1;
        let one = |skill: Skill| {
            let lone = skill.main_file().is_some_and(|main| Some(main.bytes) == bytes.as_deref())
                && path.is_file();
            if lone && let Some(folder) = enclosing_skill_folder(path, &skill)? {
                return read(&folder);
            }
            let origin = if lone {
                InputPath::SingleFile(path.clone())
            } else {
                InputPath::Archive(path.clone())
            };
            work(Input { is_named: is_alone && skill.within().is_none(), skill, origin })
        };
        Ok(upload.skills(|found| inner || found.within().is_none()).map(one).collect())
    }
}

/// The folder of a `SKILL.md`, if that has the skill's name. If not, its other files are missed,
/// which is said.
fn enclosing_skill_folder(path: &Path, skill: &Skill) -> Result<Option<Folder>> {
    if !path.file_name().is_some_and(|name| is_skill_md(name.as_encoded_bytes())) {
        return Ok(None);
    }
    let parent = disk::parent(path);
    let fields = Fields::read(skill.main_file().map_or(&[], |main| main.bytes));
    if fields.text("name") == Some(&folder::name_of(parent)?) {
        return Folder::source(parent).map(Some);
    }
    let is_resource = |name: &[u8]| !is_skill_md(name) && LeftOut::by_name(name).is_none();
    let mut beside = fs::read_dir(parent).into_iter().flatten().flatten();
    if beside.any(|entry| is_resource(entry.file_name().as_encoded_bytes())) {
        terminal::warn(format_args!(
            "{} is read without the files beside it, since its folder does not have the skill's name",
            terminal::visible(&label(path))
        ));
    }
    Ok(None)
}

/// A file or a stream. `None` if it is longer than any archive may be.
pub fn read_bounded(path: &Path) -> Result<Option<Vec<u8>>> {
    let (source, size): (Box<dyn Read>, u64) = if is_standard_stream(path) {
        (Box::new(io::stdin()), 0)
    } else {
        (Box::new(File::open(path).at("read", path)?), path.metadata().at("read", path)?.len())
    };
    if size > ARCHIVE_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(ARCHIVE_BYTES + 1).read_to_end(&mut bytes).at("read", path)?;
    Ok((bytes.len() as u64 <= ARCHIVE_BYTES).then_some(bytes))
}
