//! `.gitignore` and `.skillignore`, and whether a path is left out.

use std::sync::Arc;

use gix_glob::Pattern;
use gix_glob::pattern::{Case, Mode};
use gix_glob::wildmatch;

use super::budget::Budget;
use crate::LeftOut;
use crate::base::decode::decode;
use crate::base::path::nfc;
use crate::package::refusal::Refusal;
use crate::package::tree::split_last;

pub(super) const GITIGNORE: &[u8] = b".gitignore";
pub(super) const SKILLIGNORE: &[u8] = b".skillignore";
/// The fixed cost of matching a wildcard pattern, whatever the path's length.
const STEPS_TO_BEGIN: usize = 128;

pub(super) fn is_ignore_file(name: &[u8]) -> bool {
    name == GITIGNORE || name == SKILLIGNORE
}

/// The patterns of one folder's two ignore files.
#[derive(Default)]
pub(super) struct IgnoreFiles {
    pub git: Vec<Pattern>,
    pub skill: Vec<Pattern>,
}

pub(super) fn parse(content: &[u8], budget: &Budget) -> Result<Vec<Pattern>, Refusal> {
    let mut patterns = Vec::new();
    for line in nfc(&decode(content)).lines().filter(|line| !line.starts_with('#')) {
        budget.list(line.len() + size_of::<Pattern>())?;
        // As in git, trailing spaces are ignored unless escaped with a backslash.
        let end = line.trim_end_matches(' ').len();
        let end = end + usize::from(end < line.len() && line[..end].ends_with('\\'));
        patterns.extend(Pattern::from_bytes(&line.as_bytes()[..end]));
    }
    Ok(patterns)
}

/// Whether a path goes into the package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    Kept,
    /// A `!` pattern in a `.skillignore` re-includes it.
    AskedFor,
    Out(LeftOut),
    /// An excluded folder that must still be entered, because a `.skillignore` re-includes
    /// something in it.
    PartlyOut(LeftOut),
}

/// The ignore files that apply in a folder: its own and its ancestors'.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// Outermost first, each with the length of its folder's path.
    layers: Vec<(usize, Arc<IgnoreFiles>)>,
    /// The decision that the folder's contents inherit from it.
    inherited: Option<Decision>,
}

impl Scope {
    /// The scope of a subfolder that got `decision`, before its own ignore files are added.
    pub fn enter(&self, decision: Decision) -> Self {
        let inherited = match decision {
            Decision::PartlyOut(reason) => Some(Decision::Out(reason)),
            decision => Some(decision).filter(|it| *it == Decision::AskedFor),
        };
        Self { layers: self.layers.clone(), inherited }
    }

    pub fn add(&mut self, folder: &[u8], files: &Arc<IgnoreFiles>) {
        if !(files.git.is_empty() && files.skill.is_empty()) {
            self.layers.push((folder.len(), files.clone()));
        }
    }

    /// Decides whether `path` is packed. `path` has no trailing `/`. `by_default` is the reason to
    /// exclude it if no pattern matches.
    pub fn decide(
        &self,
        path: &[u8],
        is_folder: bool,
        by_default: Option<LeftOut>,
        budget: &Budget,
    ) -> Result<Decision, Refusal> {
        if by_default == Some(LeftOut::Litter) {
            return Ok(Decision::Out(LeftOut::Litter));
        }
        let name = split_last(path).map_or(path, |(_, name)| name);
        match self.last_match(path, is_folder, |files| &files.skill, budget)? {
            Some(pattern) if !pattern.is_negative() => {
                return Ok(Decision::Out(LeftOut::Skillignore));
            }
            // A broad pattern such as `!scripts/**` must not re-include `scripts/.env`, its backup
            // or a `.venv`.
            Some(pattern) if by_default.is_some() && has_env(name) && !has_env(&pattern.text) => {}
            Some(pattern)
                if by_default.is_some() && pattern.text.ends_with(b"*") && !has_env(name) => {}
            // `!*/` only lets the walk enter folders. Other patterns decide on the files inside.
            Some(pattern) if is_folder && pattern.first_wildcard_pos.is_some() => {
                return Ok(Decision::Kept);
            }
            Some(_) => return Ok(Decision::AskedFor),
            None => {}
        }
        let reason = match (self.inherited, by_default) {
            (Some(Decision::Out(reason)), _) | (_, Some(reason)) => reason,
            _ if self.git_ignores(path, is_folder, budget)? == Some(true) => LeftOut::Gitignore,
            _ => return Ok(self.inherited.unwrap_or(Decision::Kept)),
        };
        let is_entered = is_folder && self.asks_inside(path);
        Ok(if is_entered { Decision::PartlyOut(reason) } else { Decision::Out(reason) })
    }

    /// Whether git ignores `path`, or `None` if no `.gitignore` pattern matches it.
    pub fn git_ignores(
        &self,
        path: &[u8],
        is_folder: bool,
        budget: &Budget,
    ) -> Result<Option<bool>, Refusal> {
        let pattern = self.last_match(path, is_folder, |files| &files.git, budget)?;
        Ok(pattern.map(|pattern| !pattern.is_negative()))
    }

    /// Whether a `.skillignore` excludes `path`.
    pub fn excludes(&self, path: &[u8], is_folder: bool, budget: &Budget) -> Result<bool, Refusal> {
        let pattern = self.last_match(path, is_folder, |files| &files.skill, budget)?;
        Ok(pattern.is_some_and(|pattern| !pattern.is_negative()))
    }

    /// The pattern that decides `path`. As in git, the nearest file wins, and within it the last
    /// line.
    fn last_match(
        &self,
        path: &[u8],
        is_folder: bool,
        which: fn(&IgnoreFiles) -> &[Pattern],
        budget: &Budget,
    ) -> Result<Option<&Pattern>, Refusal> {
        for (folder, files) in self.layers.iter().rev() {
            let path = &path[*folder..];
            let name = split_last(path).map(|(folder, _)| folder.len()).filter(|at| *at > 0);
            for pattern in which(files).iter().rev() {
                budget.compare(steps(pattern, path))?;
                let slashes = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
                if pattern.matches_repo_relative_path(
                    path.into(),
                    name,
                    Some(is_folder),
                    Case::Sensitive,
                    slashes,
                ) {
                    return Ok(Some(pattern));
                }
            }
        }
        Ok(None)
    }

    /// Whether a `!` pattern names a literal path through this folder. `!*.md` does not.
    fn asks_inside(&self, folder: &[u8]) -> bool {
        self.layers.iter().any(|(start, files)| {
            let rest = |it: &'_ Pattern| it.text.strip_prefix(&folder[*start..])?.first().copied();
            files.skill.iter().any(|pattern| pattern.is_negative() && rest(pattern) == Some(b'/'))
        })
    }
}

fn has_env(text: &[u8]) -> bool {
    text.windows(4).any(|part| part.eq_ignore_ascii_case(b".env"))
}

/// Estimates the worst-case cost of matching `path`. Each `*` may backtrack at every position, and
/// each `**` doubles the work.
fn steps(pattern: &Pattern, path: &[u8]) -> usize {
    if pattern.first_wildcard_pos.is_none() || pattern.mode.contains(Mode::ENDS_WITH) {
        return 16;
    }
    let runs = pattern.text.split(|&byte| byte != b'*').filter(|stars| !stars.is_empty());
    let work = runs.fold(pattern.text.len(), |work, stars| {
        if stars.len() > 1 { work.saturating_mul(2) } else { work.saturating_add(4) }
    });
    work.saturating_mul(path.len()).saturating_add(STEPS_TO_BEGIN)
}
