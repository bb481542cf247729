//! Lists and reads a folder exactly as it is on disk, to compute other tools' hashes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use icu_collator::CollatorBorrowed;
use icu_locale_core::Locale;
use skillpin_core::limits::{ARCHIVE_BYTES, ARCHIVE_ENTRIES};
use skillpin_core::{byte_size, foreign_hash};
use walkdir::WalkDir;

use crate::system::disk::{At, label};

/// File contents by `/`-separated path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The metadata of every file and symlink below a folder.
pub struct Tree {
    pub root: PathBuf,
    pub nodes: BTreeMap<String, fs::Metadata>,
    /// The folders that were not entered.
    pub skipped: Vec<String>,
}

impl Tree {
    /// Does not enter folders whose name `skip` accepts. It follows no symlink except `root`
    /// itself.
    pub fn list(root: &Path, skip: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut nodes, mut skipped) = (BTreeMap::new(), Vec::new());
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.or_else(walk_error)?;
            let path = label(entry.path().strip_prefix(root)?);
            if !entry.file_type().is_dir() {
                nodes.insert(path, entry.metadata().or_else(walk_error)?);
            } else if skip(&entry.file_name().to_string_lossy()) {
                skipped.push(path);
                walk.skip_current_dir();
            }
            ensure!(nodes.len() <= ARCHIVE_ENTRIES, "{} holds too many files", label(root));
        }
        Ok(Self { root: root.into(), nodes, skipped })
    }

    /// Skips the same folders as the `skills` CLI.
    pub fn for_skills_cli(root: &Path) -> Result<Self> {
        Self::list(root, |name| foreign_hash::SKILLS_CLI_SKIPS.contains(&name))
    }

    /// Reads the regular files and, with `through_links`, the targets of symlinks.
    pub fn read(&self, through_links: bool) -> Result<Files> {
        let (mut files, mut total) = (Files::new(), 0);
        for (name, node) in &self.nodes {
            let path = self.root.join(name);
            let follow = through_links && node.is_symlink();
            let node = if follow { &path.metadata().at("read", &path)? } else { node };
            if node.is_file() {
                total += node.len();
                let limit = byte_size(ARCHIVE_BYTES);
                ensure!(total <= ARCHIVE_BYTES, "{} holds more than {limit}", label(&self.root));
                files.insert(name.clone(), fs::read(&path).at("read", &path)?);
            }
        }
        Ok(files)
    }
}

/// Formats a `walkdir` error like the other I/O errors.
fn walk_error<T>(error: walkdir::Error) -> Result<T> {
    let path = error.path().map(Path::to_owned).unwrap_or_default();
    Err(error.into_io_error().expect("only a walk that follows links can loop")).at("read", &path)
}

pub fn borrowed(files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
    files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
}

/// The `skills` CLI's folder hash, with file names sorted as in an English locale.
pub fn skills_cli_hash<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<String> {
    let collator = collator("en")?;
    Ok(foreign_hash::skills_cli(files, |a, b| collator.compare(a, b)))
}

/// A collator that sorts like JavaScript's `localeCompare` in `language`.
pub fn collator(language: &str) -> Result<CollatorBorrowed<'static>> {
    let locale = Locale::try_from_str(language).map_err(|error| anyhow!("{error}"))?;
    CollatorBorrowed::try_new(locale.into(), Default::default())
        .map_err(|error| anyhow!("cannot sort file names: {error}"))
}
