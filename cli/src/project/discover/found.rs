//! A skill that was found in a host's folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{
    Digest, Fields, HostId, HostReport, Instructions, Options, Upload, Verdict, mask_credentials,
};

use super::scan::SkillsDir;
use crate::project::{Installed, Scope, read_single_file_skill};
use crate::skill::input::Folder;
use crate::system::disk::label;

#[derive(Serialize)]
pub struct Found {
    /// `project:NAME` or `user:NAME`.
    pub id: String,
    pub name: String,
    pub description: String,
    pub scope: Scope,
    /// The path to display: relative to the working folder, or starting with `~`.
    pub path: String,
    pub digest: Option<Digest>,
    pub loaded_by: Vec<HostId>,
    /// The hosts that find it but do not load it, each with the reason.
    pub passed_over: BTreeMap<HostId, String>,
    /// Whether any host would load it, ignoring shadowing.
    #[serde(skip)]
    pub loadable: bool,
    #[serde(skip)]
    pub on_disk: PathBuf,
    /// The project folder or home folder under which it was found.
    #[serde(skip)]
    pub base: PathBuf,
    #[serde(skip)]
    pub instructions: Instructions,
    #[serde(skip)]
    pub files: Vec<String>,
    #[serde(skip)]
    triggers: Vec<String>,
    #[serde(skip)]
    verdicts: BTreeMap<HostId, HostReport>,
}

impl Found {
    /// `None` for a single Markdown file without frontmatter, which is not meant as a skill.
    pub fn read(path: &Path, dir: &SkillsDir, shown: String) -> Result<Option<Self>> {
        let skill = if path.is_dir() {
            let mut folder = Folder::source(path)?;
            folder.prefer_pinned(|path| Installed::default().pin(path));
            folder.read()?
        } else {
            let Some(text) = read_single_file_skill(path)? else { return Ok(None) };
            Upload::open(Some(&label(path)), &text).first()
        };
        let text = skill.main_file().map_or(&[][..], |main| main.bytes);
        let (fields, report) = (Fields::read(text), skill.check(&Options::default()));
        let folder = || path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = report.name.unwrap_or_else(folder);
        let mut instructions = Instructions::read(text);
        instructions.entry.name.clone_from(&name);
        let description = mask_credentials(&instructions.entry.description).into_owned();
        // Without `triggers`, match on the fields that tell a model when to use the skill.
        let said =
            || ["description", "when_to_use"].iter().filter_map(|it| fields.text(it)).collect();
        let triggers: Vec<_> = fields.list("triggers").unwrap_or_else(said);
        Ok(Some(Self {
            id: format!("{}:{name}", dir.scope),
            name,
            description,
            scope: dir.scope,
            path: shown,
            digest: report.digest,
            loaded_by: Vec::new(),
            passed_over: BTreeMap::new(),
            loadable: false,
            on_disk: path.into(),
            base: dir.base.clone(),
            instructions,
            files: report.files.into_iter().map(|file| file.path).collect(),
            triggers: triggers.into_iter().map(words).collect(),
            verdicts: report.hosts,
        }))
    }

    /// Why `host` rejects the skill, if it does.
    pub fn rejection(&self, host: HostId) -> Option<String> {
        let Some(said) = self.verdicts.get(&host) else {
            return Some("its SKILL.md cannot be judged; see `skillpin check`".into());
        };
        let reason = said.reasons.iter().find(|reason| reason.verdict == Verdict::Rejects)?;
        Some(format!("rejected: {}", reason.message))
    }

    /// Whether one of its triggers contains these words, ignoring case.
    pub fn is_triggered_by(&self, text: &str) -> bool {
        let wanted = words(text);
        // Non-ASCII text matches as a substring, since some languages have no spaces between words.
        let wanted = if wanted.is_ascii() { &wanted } else { wanted.trim() };
        self.triggers.iter().any(|trigger| trigger.contains(wanted))
    }
}

/// Lower-cases `text` and puts one space on each side of each word, for whole-word matching.
fn words(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |all, word| all + word + " ")
}
