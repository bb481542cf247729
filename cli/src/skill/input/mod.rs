//! Turns the paths on the command line into skills.

mod checkout;
mod disk_tree;
mod folder;
mod git_ignored;
mod located;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Result;
pub use checkout::Checkouts;
pub use folder::Folder;
pub use located::{Input, InputPath};
use rayon::prelude::*;
use skillpin_core::limits::ARCHIVE_BYTES;
use skillpin_core::{Digest, Fields, Found, LeftOut, Skill, Upload, is_skill_md};

use crate::system::disk::{self, At, label};
use crate::system::exit::ExitStatus;
use crate::system::terminal;

/// How many skills are processed in parallel before their results are passed on.
/// Two batches are in memory at a time.
const BATCH: usize = 64;

/// Whether `path` is `-`, which means standard input or standard output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The skills under some paths, found but not yet read.
pub struct Inputs {
    sources: Vec<Source>,
    /// Whether to include nested skills that were not given explicitly.
    takes_inner: bool,
    /// The exit status of the search. Its errors have already been printed.
    searched: ExitStatus,
}

enum Source {
    Folder(Box<Folder>),
    File(PathBuf),
}

impl Inputs {
    /// Finds the skills. Subfolders for which `is_excluded` is true are not searched.
    pub fn find(paths: &[PathBuf], is_excluded: impl Fn(&Path) -> bool + Sync) -> Result<Self> {
        let sources = |path: &PathBuf| {
            if is_standard_stream(path) || !path.metadata().at("read", path)?.is_dir() {
                return Ok(vec![Ok(Source::File(path.clone()))]);
            }
            // `components` drops a trailing `/` or `/.`.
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
            // Deduplicate skills that two paths lead to, unless both paths are the skill itself.
            let named = inputs.folders().filter(|it| is_named(&it.found)).map(|it| it.real());
            let mut reached: HashSet<_> = named.collect();
            inputs.retain(|folder| is_named(&folder.found) || reached.insert(folder.real()));
        }
        Ok(inputs)
    }

    /// Drops nested skills that were not given explicitly.
    pub fn outermost(mut self) -> Self {
        self.retain(|folder| folder.found.within().is_none());
        Self { takes_inner: false, ..self }
    }

    /// Drops git-ignored skills that were not given explicitly, such as drafts and other worktrees,
    /// and prints a notice. If git ignores every skill under one of `paths`, they are all kept,
    /// since the user asked for that path.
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

    /// Reads the skills and runs `work` on them in parallel. `take` gets the results in order, in
    /// batches.
    ///
    /// Each skill is freed as soon as its work is done. A skill that fails is reported and skipped.
    pub fn each<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
        take: impl FnMut(Vec<T>) -> Result<()> + Send,
    ) -> Result<ExitStatus> {
        let inner = self.takes_inner;
        self.each_source(|source| source.each(inner, &work), take)
    }

    fn each_source<T: Send>(
        self,
        work: impl Fn(&Source) -> Result<Vec<Result<T>>> + Sync,
        mut take: impl FnMut(Vec<T>) -> Result<()> + Send,
    ) -> Result<ExitStatus> {
        let mut exit = self.searched;
        let mut pass_on = |results: Option<Vec<Result<T>>>| {
            let Some(results) = results else { return Ok(()) };
            let mut report = |error| exit.worsen(ExitStatus::report(&error));
            take(results.into_iter().filter_map(|it| it.map_err(&mut report).ok()).collect())
        };
        let run = |source: &Source| work(source).unwrap_or_else(|error| vec![Err(error)]);
        let mut waiting = None;
        for batch in self.sources.chunks(BATCH) {
            // `take` may use only one core, so the next batch is worked on meanwhile.
            let next = || batch.par_iter().flat_map_iter(run).collect();
            let (passed, results) = rayon::join(|| pass_on(waiting.take()), next);
            passed?;
            waiting = Some(results);
        }
        pass_on(waiting)?;
        Ok(exit)
    }

    /// Like [`Self::each`], but returns all the results at once.
    pub fn collect<T: Send>(
        self,
        work: impl Fn(Input) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, ExitStatus)> {
        let inner = self.takes_inner;
        self.collect_sources(|source| source.each(inner, &work))
    }

    /// Each skill's path and digest. Folders are hashed as a stream, without being held in memory.
    /// `digest_of` handles archives, and folders that cannot be hashed that way.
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

/// The folder that contains a `SKILL.md`, if it has the skill's name. Otherwise warns that the
/// files next to the `SKILL.md` are not read.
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

/// Reads a file or standard input. `None` if it exceeds the archive size limit.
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
