//! The `[[ignore]]` entries of `skillpin.toml`, each of which silences one rule in one place.

use std::path::{Path, PathBuf};

use ::ignore::gitignore::{Gitignore, GitignoreBuilder};
use anyhow::{Result, ensure};
use serde::Deserialize;
use skillpin_core::{HostId, Rule};

use super::remark::Remark;
use crate::skill::input::{Input, InputPath};

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    /// A rule's ID or a host's.
    rule: String,
    /// A skill's folder or one of its files, as a gitignore pattern.
    path: String,
    /// Text that the finding's line or message must have.
    containing: Option<String>,
}

#[derive(Default)]
pub struct Ignores {
    /// The folder that the patterns start from.
    root: PathBuf,
    entries: Vec<(Ignore, Gitignore)>,
}

impl Ignores {
    pub fn new(root: PathBuf, entries: &[Ignore]) -> Result<Self> {
        let compile = |entry: &Ignore| {
            let Ignore { rule, path, .. } = entry;
            if rule.parse::<HostId>().is_err() {
                let is_required = Rule::find(rule)?.is_required();
                ensure!(
                    !is_required,
                    "`{rule}` cannot be ignored: a skill that breaks it has no package"
                );
            }
            let pattern = path.strip_prefix("./").map_or(path.clone(), |rest| format!("/{rest}"));
            let pattern = if matches!(&*pattern, "." | "/") { "*" } else { &pattern };
            let patterns = GitignoreBuilder::new("").add_line(None, pattern)?.build()?;
            ensure!(patterns.num_ignores() == 1, "the `path` for `{rule}` names no file or folder");
            Ok((entry.clone(), patterns))
        };
        Ok(Self { entries: entries.iter().map(compile).collect::<Result<_>>()?, root })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether an entry silences `remark`, which is about the skill at the real path `skill`.
    pub(super) fn cover(&self, input: &Input, skill: &Path, remark: &Remark<'_>) -> bool {
        let has = |text: &str| {
            remark.message.contains(text) || remark.line.is_some_and(|it| it.text.contains(text))
        };
        self.entries.iter().any(|(entry, patterns)| {
            entry.rule == remark.id
                && self.matches(patterns, input, skill, remark.file)
                && entry.containing.as_deref().is_none_or(has)
        })
    }

    /// The rules that are ignored anywhere in the skill's `SKILL.md`.
    pub(super) fn rules_in_main_file(&self, input: &Input) -> Vec<&str> {
        let Some(main) = input.skill.main_file().filter(|_| !self.is_empty()) else {
            return Vec::new();
        };
        let skill = input.real_path();
        let entries = self.entries.iter();
        let here =
            entries.filter(|(_, patterns)| self.matches(patterns, input, &skill, Some(main.path)));
        here.map(|(entry, _)| &*entry.rule).collect()
    }

    /// A skill outside the project never matches.
    fn matches(
        &self,
        patterns: &Gitignore,
        input: &Input,
        skill: &Path,
        file: Option<&str>,
    ) -> bool {
        let Ok(skill) = skill.strip_prefix(&self.root) else { return false };
        let is_lone = matches!(input.origin, InputPath::SingleFile(_));
        let (path, is_folder) = match file.filter(|_| !is_lone) {
            // A refused path may start with a slash.
            Some(file) => (skill.join(file.trim_start_matches(['/', '\\'])), false),
            None => (skill.into(), !is_lone),
        };
        !path.has_root() && patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
    }
}
