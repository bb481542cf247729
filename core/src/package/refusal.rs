//! Why an input gives no package. The package rules turn these into findings.

use crate::{InvalidPath, LeftOut, Unresolved};

#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// There is no `SKILL.md`. `near` is a file that was probably meant.
    NoSkill {
        near: Option<String>,
    },
    /// A file alone, such as a picture, that is neither an archive nor a `SKILL.md`.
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
    /// `path` is where the limit was passed.
    Limit {
        path: Option<String>,
        limit: Limit,
    },
}

/// Why a link is not packed as its target.
#[derive(Clone, Debug)]
pub(crate) enum BadLink {
    Dangles,
    Loops,
    LeadsOut,
    /// `target` is where it leads, or the folder on the way that is left out.
    LeftOut {
        target: String,
        reason: LeftOut,
    },
    /// The folder is read as it stands.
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Unreadable {
    Damaged,
    Encrypted,
    /// A ZIP compression method other than store and deflate.
    Method(u16),
    /// Its name says that it is an archive, and its content does not.
    NotAnArchive,
    /// An archive of a kind that is not accepted.
    Format(&'static str),
}

#[derive(Clone, Copy, Debug)]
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
