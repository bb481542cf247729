//! Why an input cannot be packed. The `package` rules report these as findings.

use crate::{InvalidPath, LeftOut, Unresolved};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// There is no `SKILL.md`. `near` is a file that was probably meant.
    NoSkill {
        near: Option<String>,
    },
    /// A single file, such as an image, that is neither an archive nor a `SKILL.md`.
    NotASkill,
    /// The archive, or one entry of it, cannot be read.
    Unreadable {
        path: Option<String>,
        cause: Unreadable,
    },
    Path {
        path: String,
        fault: InvalidPath,
    },
    Link {
        path: String,
        fault: BadLink,
    },
    Special {
        path: String,
    },
    /// Two paths are equal after NFC and case folding.
    SamePath {
        path: String,
        other: String,
    },
    /// `path` is a file, and also a folder that holds `other` or is `other`.
    FileAndFolder {
        path: String,
        other: String,
    },
    /// `path` is the entry at which the limit was exceeded.
    Limit {
        path: Option<String>,
        limit: Limit,
    },
}

/// Why a symlink cannot be packed as a copy of its target.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BadLink {
    Dangles,
    Loops,
    LeadsOut,
    /// `target` is the excluded file, or the excluded folder that contains it.
    LeftOut {
        target: String,
        reason: LeftOut,
    },
    /// The input is an installed copy or a package, in which symlinks are never followed.
    NotFollowed,
}

impl From<Unresolved> for BadLink {
    fn from(why: Unresolved) -> Self {
        match why {
            Unresolved::Dangles => Self::Dangles,
            Unresolved::Loops => Self::Loops,
            Unresolved::LeadsOut => Self::LeadsOut,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unreadable {
    Damaged,
    Encrypted,
    /// A ZIP compression method other than store and deflate.
    Method(u16),
    /// It has an archive's extension, but not an archive's content.
    NotAnArchive,
    /// An archive of a kind that is not accepted.
    Format(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    SkillBytes(u64),
    SkillFiles(usize),
    SkillMdBytes(u64),
    ArchiveBytes,
    ArchiveEntries,
    ArchiveNames,
    ArchiveIgnoreBytes,
    IgnoreFileBytes(u64),
    IgnoreSteps,
    LinkedEntries,
    Listed,
}

impl Refusal {
    pub fn damaged() -> Self {
        Self::Unreadable { path: None, cause: Unreadable::Damaged }
    }
}
