//! The baseline: a file of the findings that a project already had, so that only new ones fail it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use skillpin_core::Digest;

use super::remark::Remark;
use crate::system::disk::{self, At, label};

const VERSION: u32 = 1;

pub struct Baseline {
    file: PathBuf,
    /// The folder that the skills' paths start from: the file's repository, or else its folder.
    root: PathBuf,
    saved: Saved,
    /// Whether it accepts and records every finding.
    is_updating: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    skills: BTreeMap<String, Vec<Entry>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    rule: String,
    file: Option<String>,
    /// For whoever reviews the file. Only the fingerprint is compared.
    message: String,
    fingerprint: String,
}

/// One skill's findings, for [`Baseline::save`].
pub struct Recorded {
    skill: String,
    entries: Vec<Entry>,
}

/// What the baseline holds for one skill.
pub(super) enum Known<'a> {
    /// Each fingerprint accepts one finding, so a second one like it is new.
    Unused(Vec<&'a str>),
    Recording(Recorded),
}

impl Baseline {
    /// The file may be missing only if it is to be updated.
    pub fn read(file: &Path, is_updating: bool) -> Result<Self> {
        let wrong = || format!("{} is not a baseline", label(file));
        let saved = match disk::if_present(fs::read(file)).at("read", file)? {
            Some(bytes) if is_updating && bytes.is_empty() => None,
            Some(bytes) => Some(disk::parse_json::<Saved>(&bytes).with_context(wrong)?),
            None if is_updating => None,
            None => Err(anyhow!(
                "there is no baseline {}; write it with `skillpin check --update-baseline`",
                label(file)
            ))?,
        };
        let saved = saved.unwrap_or(Saved { version: VERSION, skills: BTreeMap::new() });
        ensure!(saved.version == VERSION, "{} needs a newer skillpin", label(file));
        let folder = disk::resolve(disk::parent(file))?;
        let root = disk::repository(&folder).unwrap_or(&folder).into();
        Ok(Self { file: file.into(), root, saved, is_updating })
    }

    pub(super) fn of_skill(&self, path: &Path) -> Known<'_> {
        let mut bases = self.root.ancestors().enumerate();
        let skill = match bases.find_map(|(up, base)| Some((up, path.strip_prefix(base).ok()?))) {
            Some((0, rest)) if rest == Path::new("") => ".".into(),
            Some((up, rest)) => "../".repeat(up) + &label(rest),
            None => label(path),
        };
        if self.is_updating {
            return Known::Recording(Recorded { skill, entries: Vec::new() });
        }
        let entries = self.saved.skills.get(&skill).into_iter().flatten();
        Known::Unused(entries.map(|entry| &*entry.fingerprint).collect())
    }

    /// Replaces the entries of the skills that were checked, and drops those of deleted skills.
    /// Returns a line that says what was written.
    pub fn save(mut self, checked: Vec<Recorded>) -> Result<String> {
        let exists = |path: PathBuf| path.exists() || path.ancestors().any(Path::is_file);
        let skills = &mut self.saved.skills;
        skills.retain(|skill, _| exists(self.root.join(skill)));
        for Recorded { skill, mut entries } in checked {
            entries.sort();
            skills.insert(skill, entries);
        }
        skills.retain(|_, entries| !entries.is_empty());
        let count = crate::system::terminal::count(skills.values().flatten().count(), "finding");
        disk::write(&self.file, (serde_json::to_string_pretty(&self.saved)? + "\n").as_bytes())?;
        Ok(format!("Wrote {count} to {}.", label(&self.file)))
    }
}

impl Known<'_> {
    pub fn accepts(&mut self, remark: &Remark<'_>) -> bool {
        let fingerprint = fingerprint(remark);
        match self {
            // A wrong path must not pass.
            _ if remark.id == "no-skill" => false,
            Self::Unused(unused) => unused
                .iter()
                .position(|it| *it == fingerprint)
                .map(|at| unused.swap_remove(at))
                .is_some(),
            Self::Recording(recorded) => {
                let (rule, message) = (remark.id.into(), remark.message.into());
                recorded.entries.push(Entry {
                    rule,
                    file: remark.file.map(Into::into),
                    message,
                    fingerprint,
                });
                true
            }
        }
    }

    pub fn into_recorded(self) -> Option<Recorded> {
        match self {
            Self::Recording(recorded) => Some(recorded),
            Self::Unused(_) => None,
        }
    }
}

/// Identifies a finding by its rule, its file, its message and the text of its line, and so by
/// nothing that changes when lines move. Sizes in the message do not count, but the number of
/// unlisted findings at its end does.
fn fingerprint(remark: &Remark<'_>) -> String {
    let (message, unlisted) = remark.message.rsplit_once(" (and ").unwrap_or((remark.message, ""));
    let mut is_quoted = false;
    let mut message = message.to_owned();
    message.retain(|c| {
        is_quoted ^= c == '`';
        is_quoted || !c.is_ascii_digit()
    });
    let digests = remark.line.map(|line| line.digest).into_iter().chain(remark.unseen);
    let line: String = digests.map(|digest| digest.hex()).collect();
    let parts = [remark.id, remark.file.unwrap_or_default(), &message, unlisted, &line];
    format!("{:.32}", Digest::of(parts.join("\n").as_bytes()).hex())
}
