//! From the paths on the command line to skills.

mod folder;
mod located;

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use folder::Folder;
pub use located::{Home, Input};
use rayon::prelude::*;
use skillpin_core::limits::ARCHIVE_BYTES;
use skillpin_core::{Digest, Fields, Skill, Upload, is_skill_md};

use crate::disk::{self, At, label};
use crate::outcome::Outcome;
use crate::terminal;

/// How many skills are worked on before their results are handed over.
const BATCH: usize = 128;

/// The path that stands for standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The skills that some paths hold, found but not yet read.
pub struct Inputs {
    sources: Vec<Source>,
    /// The paths as they were given.
    named: HashSet<PathBuf>,
}

enum Source {
    Folder(Folder),
    File(PathBuf),
}

impl Inputs {
    /// A folder below a path is not searched if `skip` says so.
    pub fn find(paths: &[PathBuf], skip: impl Fn(&Path) -> bool + Sync) -> Result<Self> {
        let sources = |path: &PathBuf| {
            if is_standard_stream(path) || !path.metadata().at("read", path)?.is_dir() {
                return Ok(vec![Source::File(path.clone())]);
            }
            // Without a `/` or `/.` at its end.
            let path = path.components().as_path();
            let mut skills = Folder::open(path)?.into_skills(&skip)?;
            if skills.is_empty() {
                skills.push(Folder::open(path)?);
            }
            Ok(skills.into_iter().map(Source::Folder).collect())
        };
        let found: Vec<Result<Vec<_>>> = paths.par_iter().map(sources).collect();
        let found = found.into_iter().collect::<Result<Vec<_>>>()?;
        let named = paths.iter().cloned().collect();
        Ok(Self { sources: found.into_iter().flatten().collect(), named })
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// Drops the `unwanted` folders, unless they were named, and returns them.
    pub fn pass_over(&mut self, unwanted: impl Fn(&Path) -> Result<bool>) -> Result<Vec<PathBuf>> {
        let mut dropped = Vec::new();
        for source in std::mem::take(&mut self.sources) {
            match source {
                Source::Folder(it) if !self.named.contains(&it.path) && unwanted(&it.path)? => {
                    dropped.push(it.path);
                }
                source => self.sources.push(source),
            }
        }
        Ok(dropped)
    }

    /// Reads the skills and does `work` on them in parallel, and gives `take` the results in order,
    /// a batch at a time.
    ///
    /// A skill is dropped as soon as its work is done. One that fails is reported and passed over.
    pub fn each<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
        take: impl FnMut(Vec<T>) -> Result<()>,
    ) -> Result<Outcome> {
        self.each_source(|source| source.each(&work), take)
    }

    fn each_source<T: Send>(
        self,
        work: impl Fn(&Source) -> Result<Vec<Result<T>>> + Sync,
        mut take: impl FnMut(Vec<T>) -> Result<()>,
    ) -> Result<Outcome> {
        let mut outcome = Outcome::Fine;
        for batch in self.sources.chunks(BATCH) {
            let run = |source: &Source| work(source).unwrap_or_else(|error| vec![Err(error)]);
            let mut done = Vec::new();
            for result in batch.par_iter().flat_map_iter(run).collect::<Vec<_>>() {
                match result {
                    Ok(result) => done.push(result),
                    Err(error) => outcome.worsen(Outcome::report(&error)),
                }
            }
            take(done)?;
        }
        Ok(outcome)
    }

    /// As [`Self::each`], for results that are wanted all together.
    pub fn collect<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, Outcome)> {
        self.collect_sources(|source| source.each(&work))
    }

    /// Each skill's path and digest. A folder is hashed as it is read, and is never in memory.
    pub fn digests(self) -> Result<(Vec<(String, Digest)>, Outcome)> {
        self.collect_sources(|source| match source {
            Source::Folder(folder) if let Some(digest) = folder.digest()? => {
                Ok(vec![Ok((label(&folder.path), digest))])
            }
            _ => source.each(|input| Ok((input.skill.path().into(), input.package()?.digest()))),
        })
    }

    fn collect_sources<T: Send>(
        self,
        work: impl Fn(&Source) -> Result<Vec<Result<T>>> + Sync,
    ) -> Result<(Vec<T>, Outcome)> {
        let mut results = Vec::new();
        let outcome = self.each_source(work, |batch| {
            results.extend(batch);
            Ok(())
        })?;
        Ok((results, outcome))
    }
}

impl Source {
    fn each<T>(&self, work: impl Fn(Input) -> Result<T>) -> Result<Vec<Result<T>>> {
        let read = |folder: &Folder| {
            work(Input { skill: folder.read()?, home: Home::Folder(folder.path.clone()) })
        };
        let path = match self {
            Self::Folder(folder) => return Ok(vec![read(folder)]),
            Self::File(path) => path,
        };
        let bytes = read_bounded(path)?;
        let one = |skill: Skill| {
            let lone = skill.main_file().is_some_and(|main| Some(main.bytes) == bytes.as_deref())
                && path.is_file();
            if lone && let Some(folder) = folder_meant(path, &skill)? {
                return read(&folder);
            }
            let home = if lone { Home::Lone(path.clone()) } else { Home::Packed(path.clone()) };
            work(Input { skill, home })
        };
        let upload = match &bytes {
            Some(bytes) => Upload::open(Some(&label(path)), bytes),
            None => Upload::too_large(Some(&label(path))),
        };
        Ok(upload.into_skills().map(one).collect())
    }
}

/// The folder of a `SKILL.md`, if that has the skill's name. If not, its other files are missed,
/// which is said.
fn folder_meant(path: &Path, skill: &Skill) -> Result<Option<Folder>> {
    if !path.file_name().is_some_and(|name| is_skill_md(name.as_encoded_bytes())) {
        return Ok(None);
    }
    let parent = disk::parent(path);
    let fields = Fields::read(skill.main_file().map_or(&[], |main| main.bytes));
    if fields.text("name") == Some(&folder::name_of(parent)?) {
        return Folder::open(parent).map(Some);
    }
    if Folder::open(parent).is_ok_and(|folder| folder.has_resources()) {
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
