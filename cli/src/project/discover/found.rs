//! A skill that was found in a host's folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{
    Digest, Fields, HostId, HostReport, Instructions, Offers, Options, Shown, Upload, Verdict,
    mask_credentials,
};

use super::scan::SkillsDir;
use super::trigger;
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
    /// What each measured host sends of it to its model. Only `list` works this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shown: Option<BTreeMap<HostId, Shown>>,
    /// Why that is not the whole description, for the hosts that find it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub shown_because: BTreeMap<HostId, &'static str>,
    #[serde(skip)]
    pub offers: Offers,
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
            shown: None,
            shown_because: BTreeMap::new(),
            offers: skill.offers(),
            loadable: false,
            on_disk: path.into(),
            base: dir.base.clone(),
            instructions,
            files: report.files.into_iter().map(|file| file.path).collect(),
            triggers: triggers.into_iter().map(String::from).collect(),
            verdicts: report.hosts,
        }))
    }

    /// What identical copies of one skill in one scope have in common.
    pub fn identity(&self) -> (Option<Digest>, String) {
        let folder = label(Path::new(self.on_disk.file_name().unwrap_or_default()));
        (
            self.digest,
            if self.digest.is_some() {
                format!("{}:{folder}", self.scope)
            } else {
                self.path.clone()
            },
        )
    }

    /// Why `host` rejects the skill, if it does.
    pub fn rejection(&self, host: HostId) -> Option<String> {
        let Some(said) = self.verdicts.get(&host) else {
            return Some("its SKILL.md cannot be judged; see `skillpin check`".into());
        };
        let reason = said.reasons.iter().find(|reason| reason.verdict == Verdict::Rejects)?;
        Some(format!("rejected: {}", reason.message))
    }

    /// Whether one of its triggers mentions these words.
    pub fn is_triggered_by(&self, words: &str) -> bool {
        self.triggers.iter().any(|text| trigger::mentions(text, words))
    }
}
