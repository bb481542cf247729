//! Converts skills to and from other programs' formats.

mod archive;
mod frontmatter;
mod kiro;
pub mod multi_agent_spec;

use std::path::Path;

use anyhow::Result;
pub use frontmatter::Frontmatter;
use serde::Serialize;
use skillpin_core::{
    HostId, Options, Origin, Package, Risks, SKILL_MD, Skill, SkillName, SkillReport, read_files,
};

use super::input::{Input, InputPath};
use super::tree::{self, Files};
use crate::system::disk::label;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Target {
    /// A zip with a wrapper folder, to upload to claude.ai or the Skills API
    ClaudeAi,
    /// A .tar.gz, to upload to Magec
    Magec,
    /// A steering file
    Kiro,
    /// The JSON form of multi-agent-spec
    MultiAgentSpec,
}

pub struct Export {
    /// The file extension.
    pub ending: &'static str,
    pub bytes: Vec<u8>,
    pub dropped: Dropped,
    /// The check of the exported skill, if the target's format is still a skill.
    pub report: Option<SkillReport>,
}

/// The files and frontmatter fields that the target's format cannot hold.
#[derive(Default, Serialize)]
pub struct Dropped {
    pub files: Vec<String>,
    pub fields: Vec<String>,
}

impl Target {
    pub fn host(self) -> HostId {
        match self {
            Self::ClaudeAi => HostId::ClaudeAi,
            Self::Magec => HostId::Magec,
            Self::Kiro => HostId::Kiro,
            Self::MultiAgentSpec => HostId::MultiAgentSpec,
        }
    }

    pub fn export(self, name: &SkillName, package: &Package) -> Result<Export> {
        match self {
            Self::ClaudeAi => archive::for_claude_ai(name, package),
            Self::Magec => archive::for_magec(name, package),
            Self::Kiro => Ok(kiro::export(name, package)),
            Self::MultiAgentSpec => multi_agent_spec::export(package),
        }
    }
}

/// Builds a skill in memory from exactly these files, as if they were in `folder`.
pub fn assemble(folder: &Path, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Input {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let skill =
        read_files(&Origin::folder(label(folder), name).as_it_stands(), files).swap_remove(0);
    Input { skill, origin: InputPath::Folder(folder.into()), is_named: true }
}

/// The package of exactly these files, if one can be made.
pub fn package_of(files: &Files) -> Option<Package> {
    let files: Vec<_> = tree::borrowed(files).collect();
    assemble(Path::new("skill"), &files).skill.into_package()
}

/// A package as if it were installed in `folder`.
pub fn skill_of(folder: &str, package: &Package) -> Skill {
    let files: Vec<_> = package.files().map(|file| (file.path, file.bytes)).collect();
    assemble(Path::new(folder), &files).skill
}

pub fn check_package(folder: &str, package: &Package) -> SkillReport {
    skill_of(folder, package).check(&Options::default())
}

/// What `new` can run, and what its review finds, that `old` did not have.
pub fn risks_between(folder: &str, old: Option<&Package>, new: &Package) -> Risks {
    skill_of(folder, new).risks_since(old.map(|old| skill_of(folder, old)).as_ref())
}

/// Turns `draft-notes` into `Draft Notes`.
pub fn title(name: &SkillName) -> String {
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    name.as_str().split('-').map(capitalised).collect::<Vec<_>>().join(" ")
}

/// Every path but `SKILL.md`.
fn resources(package: &Package) -> impl Iterator<Item = String> {
    package.files().filter(|file| file.path != SKILL_MD).map(|file| file.path.into())
}
