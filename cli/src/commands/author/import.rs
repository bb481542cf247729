//! `skillpin import`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, SKILL_MD, SkillName, SkillPath};

use crate::skill::convert::assemble;
use crate::skill::convert::multi_agent_spec::Form;
use crate::skill::input::read_bounded;
use crate::skill::report;
use crate::system::disk::{self, label};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, Output, in_words, visible};

pub const EXAMPLES: &str = "  \
  skillpin import draft-notes.json                Writes draft-notes/SKILL.md
  skillpin import draft-notes.json -o skills      Writes skills/draft-notes/SKILL.md";

/// Convert multi-agent-spec JSON to a skill folder
#[derive(clap::Args)]
pub struct Args {
    /// The JSON file; `-` is standard input
    file: PathBuf,
    /// The skill's folder, or its parent folder [default: this folder]
    #[arg(long, short, value_name = "FOLDER", alias = "out")]
    output: Option<PathBuf>,
    /// The folder with the scripts, references and assets that the JSON lists [default: the JSON
    /// file's]
    #[arg(long, value_name = "FOLDER")]
    files: Option<PathBuf>,
    /// The skill's description; required if the JSON has none
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[command(flatten)]
    printing: Output,
}

#[derive(Serialize)]
struct Imported {
    path: String,
    digest: Digest,
    /// Files that the JSON lists, and that were not found.
    missing: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let file = label(&args.file);
    let mut form: Form = disk::parse_json(&read(&args.file)?)
        .map_err(|error| fault!("{file} is not a skill in multi-agent-spec's form: {error}"))?;
    let name = SkillName::suggest(&form.name)
        .ok_or_else(|| fault!("{file} has no `name` that a skill's name can be made of"))?;
    if name.as_str() != form.name {
        terminal::warn(format_args!("the name `{}` becomes `{name}`", form.name));
        form.name = name.to_string();
    }
    form.description = args.description.or(form.description);
    if form.description.as_ref().is_none_or(|text| text.trim().is_empty()) {
        return Err(fault!("{file} has no `description`; give one with --description"));
    }
    form.unknown.remove("$schema");
    if !form.unknown.is_empty() {
        terminal::warn(format_args!("dropped unknown keys: {}", in_words(form.unknown.keys())));
    }

    let beside = args.files.as_deref().unwrap_or(disk::parent(&args.file));
    let (mut files, mut missing) = (BTreeMap::new(), Vec::new());
    for listed in form.paths() {
        let path: SkillPath = (listed.trim_start_matches("./").parse())
            .map_err(|error| fault!("{file} lists `{listed}`, which {error}"))?;
        match read_resource(beside, &path)? {
            Some(bytes) => drop(files.insert(path.to_string(), bytes)),
            None => missing.push(path.to_string()),
        }
    }
    files.insert(SKILL_MD.into(), form.skill_md()?.into_bytes());

    let folder = match args.output {
        Some(folder) if folder.ends_with(name.as_str()) => folder,
        parent => parent.unwrap_or_default().join(name.as_str()),
    };
    let input = assemble(&folder, &Vec::from_iter(files));
    let (package, _) = report::require_valid(&input)?;
    disk::create_folder(&folder, package)?;
    if !missing.is_empty() {
        let missing = in_words(&missing);
        terminal::warn(format_args!("not found in {}, so not copied: {missing}", label(beside)));
    }
    let imported = Imported { path: label(&folder), digest: package.digest(), missing };
    args.printing.print(&imported, |it| format!("Created {}\n", visible(&it.path)))?;
    Ok(ExitStatus::Success)
}

/// Reads a regular file inside `folder`. The JSON is untrusted, so a symlink out of `folder` is not
/// followed.
fn read_resource(folder: &Path, path: &SkillPath) -> Result<Option<Vec<u8>>> {
    let file = folder.join(path.as_str());
    if !file.is_file() || !disk::resolve(&file)?.starts_with(disk::resolve(folder)?) {
        return Ok(None);
    }
    read(&file).map(Some)
}

fn read(file: &Path) -> Result<Vec<u8>> {
    read_bounded(file)?.ok_or_else(|| fault!("{} is too large for a skill", label(file)))
}
