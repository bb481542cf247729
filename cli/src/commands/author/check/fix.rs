//! `check --fix` and `check --diff`: writes core's repairs to disk, or prints them as a patch.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use skillpin_core::{Fix, FixedFile, Options, mask_credentials};

use crate::project::Installed;
use crate::skill::diff;
use crate::skill::input::{Input, InputPath};
use crate::skill::silence::Silencer;
use crate::system::disk::{self, At, label};
use crate::system::terminal::{self, count, in_words, visible, visible_lines};

/// Finds repairs, with a project's settings.
pub struct Fixer<'a> {
    options: &'a Options,
    silencer: &'a Silencer,
    installed: Installed,
}

impl<'a> Fixer<'a> {
    pub fn new(options: &'a Options, silencer: &'a Silencer) -> Self {
        Self { options, silencer, installed: Installed::default() }
    }

    /// The repairs for a skill. An installed copy gets none, since it must keep its pinned digest.
    pub fn find(&self, input: &Input) -> Option<Fix> {
        let fix = input.skill.fix(&self.silencer.for_fixing(input, self.options))?;
        if let InputPath::Folder(folder) = &input.origin
            && let Ok(Some(_)) = self.installed.find(folder)
        {
            let path = visible(input.skill.path());
            terminal::warn(format_args!("{path} is pinned by a lock, so it is not fixed here"));
            return None;
        }
        Some(fix)
    }
}

/// Writes the repairs. Returns the repaired skill and a summary line.
pub fn apply(input: &Input, fix: Fix) -> Result<(Input, String)> {
    let mut origin = input.origin.clone();
    for file in &fix.files {
        let (old, before) = original(input, file);
        let mut path = input.on_disk(old).with_context(|| {
            format!("cannot fix {} in place: unpack it, or use --diff", visible(input.skill.path()))
        })?;
        let unchanged = fs::read(&path).at("read", &path)? == before;
        ensure!(unchanged, "{} changed while it was being fixed; try again", label(&path));
        if file.renamed_from.is_some() {
            let name = file.path.rsplit('/').next().unwrap_or_default();
            let renamed = path.with_file_name(name);
            // On a case-insensitive file system `exists` would always be true, so compare the
            // listed names.
            let mut siblings = fs::read_dir(disk::parent(&path)).at("read", &path)?.flatten();
            ensure!(siblings.all(|it| it.file_name() != name), "{} exists", label(&renamed));
            fs::rename(&path, &renamed).at("rename", &path)?;
            path = renamed;
        }
        if file.bytes != before {
            disk::write(&path, &file.bytes)?;
        }
        if let InputPath::SingleFile(file_path) = &mut origin {
            *file_path = path;
        }
    }
    let mut rules: Vec<_> = fix.fixed.iter().map(|finding| &finding.rule).collect();
    rules.sort();
    rules.dedup();
    let (findings, place) = (count(fix.fixed.len(), "finding"), visible(input.skill.path()));
    let done = format!("Fixed {findings} in {place}: {}.\n", in_words(rules));
    Ok((Input { skill: fix.skill, origin, is_named: input.is_named }, done))
}

/// The repairs as a patch, with credentials masked.
pub fn preview(input: &Input, fix: &Fix) -> String {
    let masked = |bytes: &[u8]| mask_credentials(&String::from_utf8_lossy(bytes)).into_owned();
    let patch = |file: &FixedFile| {
        let (old, saved) = original(input, file);
        let (old, new) = (relative(&input.label_of(old)), relative(&input.label_of(&file.path)));
        let (before, after) = (masked(saved), masked(&file.bytes));
        if visible_lines(&before).as_bytes() != saved {
            terminal::warn(format_args!(
                "the patch for {} may not apply, since it masks or escapes some text; use --fix",
                visible(&old)
            ));
        }
        let (from, to) = (visible(&old), visible(&new));
        let mut patch = format!("diff --git a/{from} b/{to}\n");
        if file.renamed_from.is_some() {
            patch += &format!("rename from {from}\nrename to {to}\n");
        }
        if before != after {
            patch += &diff::file(Some((&old, before.as_bytes())), Some((&new, after.as_bytes())));
        }
        patch
    };
    diff::coloured(&fix.files.iter().map(patch).collect::<String>())
}

/// Makes a path relative, since `git apply` rejects one that starts with `/` or `./`.
fn relative(path: &str) -> String {
    let (path, here) = (Path::new(path), env::current_dir().unwrap_or_default());
    let parts = path.strip_prefix(here).unwrap_or(path).components();
    let kept = |part: &Component| matches!(part, Component::Normal(_) | Component::ParentDir);
    label(&parts.filter(kept).collect::<PathBuf>())
}

fn original<'a>(input: &'a Input, file: &'a FixedFile) -> (&'a str, &'a [u8]) {
    let path = file.renamed_from.as_deref().unwrap_or(&file.path);
    (path, input.skill.content(path).unwrap_or_default())
}
