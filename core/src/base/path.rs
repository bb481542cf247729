//! Paths inside a skill.

use std::fmt;
use std::str::FromStr;

use icu_normalizer::ComposingNormalizerBorrowed;
use unicase::UniCase;

use crate::base::limits::PATH_BYTES;

/// The name of a skill's main file.
pub const SKILL_MD: &str = "SKILL.md";

/// The whole names that are litter. See [`is_litter`].
pub const LITTER: [&str; 7] =
    [".git", "node_modules", "__pycache__", "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];

const ARCHIVE_ENDINGS: [&str; 5] = [".zip", ".skill", ".tar.gz", ".tgz", ".tar"];

/// Whether this name is litter: tool clutter such as `.git`, which no package can contain.
pub fn is_litter(name: impl AsRef<[u8]>) -> bool {
    let name = name.as_ref();
    name.starts_with(b"._") || LITTER.iter().any(|litter| litter.as_bytes() == name)
}

/// Whether a file of this name makes its folder a skill: `SKILL.md`, in any letter case.
pub fn is_skill_md(name: impl AsRef<[u8]>) -> bool {
    name.as_ref().eq_ignore_ascii_case(SKILL_MD.as_bytes())
}

/// A valid path in a package: relative, NFC-normalised and separated by `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillPath(String);

/// Why a path is not allowed in a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidPath {
    /// It is not valid UTF-8.
    #[error("is not UTF-8")]
    NotUtf8,
    /// It starts with `/` or a drive letter.
    #[error("is an absolute path")]
    Absolute,
    /// It has a `..` part.
    #[error("leads out of its folder with `..`")]
    Escapes,
    /// It has an empty part, or one that is `.`.
    #[error("has an empty part")]
    EmptyPart,
    /// It contains a control character.
    #[error("holds a control character")]
    Control,
    /// A name contains `\`, which would be read as a separator when the package is extracted.
    #[error("holds a backslash")]
    Backslash,
    /// It is longer than [`PATH_BYTES`].
    #[error("is longer than the limit of {PATH_BYTES} bytes")]
    TooLong,
}

impl SkillPath {
    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The case-folded path. Paths with the same one collide on a case-insensitive file system.
    pub(crate) fn folded(&self) -> String {
        nfc(&UniCase::new(self.0.as_str()).to_folded_case())
    }
}

impl FromStr for SkillPath {
    type Err = InvalidPath;

    fn from_str(text: &str) -> Result<Self, InvalidPath> {
        let path = nfc(text);
        if let Some(fault) = leaves_root(path.as_bytes()) {
            Err(fault)
        } else if path.len() > PATH_BYTES {
            Err(InvalidPath::TooLong)
        } else if path.contains(char::is_control) {
            Err(InvalidPath::Control)
        } else if path.contains('\\') {
            Err(InvalidPath::Backslash)
        } else if path.split('/').any(|part| matches!(part, "" | ".")) {
            Err(InvalidPath::EmptyPart)
        } else {
            Ok(Self(path))
        }
    }
}

impl fmt::Display for SkillPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Why `path` escapes its base folder, or `None` if it stays inside.
pub(crate) fn leaves_root(path: &[u8]) -> Option<InvalidPath> {
    match path {
        [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/', ..] => Some(InvalidPath::Absolute),
        _ => path.split(|&b| b == b'/').any(|part| part == b"..").then_some(InvalidPath::Escapes),
    }
}

pub(crate) fn nfc(text: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
}

/// Normalises `bytes` to NFC if they are valid UTF-8.
pub(crate) fn raw_nfc(bytes: &[u8]) -> Vec<u8> {
    str::from_utf8(bytes).map_or_else(|_| bytes.into(), |text| nfc(text).into_bytes())
}

/// Whether `path` has one of the space-separated `extensions`, ignoring case.
pub(crate) fn has_extension(path: &str, extensions: &str) -> bool {
    let Some(dot) = path.bytes().rposition(|byte| byte == b'.') else { return false };
    let mut extensions = extensions.as_bytes().split(|&byte| byte == b' ');
    extensions.any(|extension| path.as_bytes()[dot + 1..].eq_ignore_ascii_case(extension))
}

/// Whether `name` has the extension of a supported archive format.
pub fn has_archive_ending(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
