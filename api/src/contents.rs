//! A package's contents, for callers who may download it.

use serde::{Deserialize, Serialize};
use skillpin_core::{Digest, SkillReport};

/// The contents of one version, as the site's viewer shows them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Contents {
    pub version: u32,
    pub digest: Digest,
    /// The YAML between the fences of `SKILL.md`, as written.
    pub frontmatter: String,
    /// The Markdown after the frontmatter, without leading or trailing blank lines.
    pub body: String,
    /// In package order.
    pub files: Vec<PackageFile>,
    /// The findings, and each host's reasons.
    pub report: SkillReport,
}

/// One file of a package.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PackageFile {
    pub path: String,
    /// In bytes.
    pub size: u64,
    /// The SHA-256 of this file.
    pub digest: Digest,
    /// Whether the file can be shown as text. It may be UTF-16, or contain some invalid bytes.
    pub text: bool,
    pub group: FileGroup,
}

/// A file's category, by its top-level folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum FileGroup {
    References,
    Assets,
    Scripts,
    Other,
}

impl FileGroup {
    pub fn of(path: &str) -> Self {
        match path.split_once('/') {
            Some(("references", _)) => Self::References,
            Some(("assets", _)) => Self::Assets,
            Some(("scripts", _)) => Self::Scripts,
            _ => Self::Other,
        }
    }
}
