//! A folder as it is on disk, with its litter and its links: what other tools hash.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use icu_collator::CollatorBorrowed;
use icu_locale_core::Locale;
use skillpin_core::limits::{ARCHIVE_BYTES, ARCHIVE_ENTRIES};
use skillpin_core::{byte_size, foreign_hash};

use crate::system::disk::{At, label};

/// Paths with `/`, and their contents.
pub type Files = BTreeMap<String, Vec<u8>>;

/// Everything in a folder but its folders, listed and not read.
pub struct Tree {
    pub root: PathBuf,
    pub nodes: BTreeMap<String, fs::Metadata>,
    /// The folders that were not entered.
    pub skipped: Vec<String>,
}

impl Tree {
    /// `skip` gets the name of each folder. No link is followed, except `root` itself.
    pub fn list(root: &Path, skip: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut nodes, mut skipped) = (BTreeMap::new(), Vec::new());
        let mut waiting = vec![(root.to_owned(), String::new())];
        while let Some((folder, prefix)) = waiting.pop() {
            for entry in fs::read_dir(&folder).at("read", &folder)? {
                let entry = entry.at("read", &folder)?;
                let name = entry.file_name().to_string_lossy().into_owned();
                let metadata = entry.metadata().at("read", &entry.path())?;
                if !metadata.is_dir() {
                    nodes.insert(format!("{prefix}{name}"), metadata);
                } else if skip(&name) {
                    skipped.push(format!("{prefix}{name}"));
                } else {
                    waiting.push((entry.path(), format!("{prefix}{name}/")));
                }
                ensure!(nodes.len() <= ARCHIVE_ENTRIES, "{} holds too many files", label(root));
            }
        }
        Ok(Self { root: root.into(), nodes, skipped })
    }

    /// As the `skills` CLI walks it.
    pub fn for_skills_cli(root: &Path) -> Result<Self> {
        Self::list(root, |name| foreign_hash::SKILLS_CLI_SKIPS.contains(&name))
    }

    /// Reads the regular files, and with `through_links` those that links lead to.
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

pub fn borrowed(files: &Files) -> impl Iterator<Item = (&str, &[u8])> {
    files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
}

/// The `skills` CLI's hash, as it is in English and in every language that sorts no differently.
pub fn skills_cli_hash<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<String> {
    let collator = collator("en")?;
    Ok(foreign_hash::skills_cli(files, |a, b| collator.compare(a, b)))
}

/// The order of JavaScript's `localeCompare` in a language.
pub fn collator(language: &str) -> Result<CollatorBorrowed<'static>> {
    let locale = Locale::try_from_str(language).map_err(|error| anyhow!("{error}"))?;
    CollatorBorrowed::try_new(locale.into(), Default::default())
        .map_err(|error| anyhow!("cannot sort file names: {error}"))
}
