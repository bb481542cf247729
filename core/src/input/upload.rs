//! One file that holds skills: an archive, or a `SKILL.md` alone.

use super::{Entry, Found, Origin, find_skills, tar, zip};
use crate::limits::ARCHIVE_BYTES;
use crate::refusal::{Limit, Refusal, Unreadable};
use crate::{SKILL_MD, Skill, is_skill_md};

const TOO_LARGE: Refusal = Refusal::Limit { path: None, limit: Limit::ArchiveBytes };
const ARCHIVE_ENDINGS: [&str; 5] = [".zip", ".skill", ".tar.gz", ".tgz", ".tar"];
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "RAR"),
    (b"\xfd7zXZ\0", "xz"),
    (b"BZh9", "bzip2"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
];

/// A `.zip`, `.skill`, `.tar.gz`, `.tgz` or `.tar`, or a `SKILL.md` alone, told by its content.
pub struct Upload<'a> {
    found: Vec<Found>,
    container: Container<'a>,
}

enum Container<'a> {
    Zip(zip::Archive<'a>),
    Tar(&'a [u8]),
    Lone(&'a [u8]),
}

impl<'a> Upload<'a> {
    /// Lists the file and finds its skills. `name` is what reports call it, if it has a name.
    ///
    /// This cannot fail: a file that cannot be read gives one skill whose report says why.
    pub fn open(name: Option<&str>, bytes: &'a [u8]) -> Self {
        let origin = origin(name);
        Self::list(&origin, bytes).unwrap_or_else(|refusal| Self::refused(&origin, refusal))
    }

    /// What [`Self::open`] gives for a file of more than [`ARCHIVE_BYTES`], without its bytes.
    pub fn too_large(name: Option<&str>) -> Self {
        Self::refused(&origin(name), TOO_LARGE)
    }

    fn refused(origin: &Origin, refusal: Refusal) -> Self {
        let found = vec![Found::refused(origin.path_of(""), vec![refusal])];
        Self { found, container: Container::Lone(&[]) }
    }

    fn list(origin: &Origin, bytes: &'a [u8]) -> Result<Self, Refusal> {
        let (container, entries) = if bytes.len() as u64 > ARCHIVE_BYTES {
            return Err(TOO_LARGE);
        } else if zip::is_zip(bytes) {
            let (archive, entries) = zip::Archive::list(bytes)?;
            (Container::Zip(archive), entries)
        } else if tar::is_tar(bytes) {
            (Container::Tar(bytes), tar::list(bytes)?)
        } else {
            (Container::Lone(bytes), vec![lone_entry(&origin.label, bytes)?])
        };
        let found = find_skills(origin, &entries);
        let unpacked: u64 = found.iter().flat_map(Found::files_to_read).map(|file| file.size).sum();
        if unpacked > ARCHIVE_BYTES { Err(TOO_LARGE) } else { Ok(Self { found, container }) }
    }

    /// Where each skill is. This is known before any of them is unpacked.
    pub fn paths(&self) -> Vec<&str> {
        self.found.iter().map(Found::path).collect()
    }

    /// Unpacks the skills, in the order of [`Self::paths`].
    pub fn into_skills(self) -> impl Iterator<Item = Skill> {
        let found = self.found.into_iter();
        let skills: Box<dyn Iterator<Item = Skill>> = match self.container {
            Container::Zip(archive) => Box::new(found.map(move |found| archive.read(found))),
            Container::Tar(bytes) => Box::new(tar::read(bytes, found.collect())),
            Container::Lone(bytes) => Box::new(found.map(move |found| {
                let mut draft = found.draft();
                if found.wanted().next().is_some() {
                    draft.content(0).copy_from_slice(bytes);
                }
                found.finish(draft)
            })),
        };
        skills
    }
}

fn origin(name: Option<&str>) -> Origin {
    Origin { label: name.unwrap_or("").into(), folder: None, archive: true }
}

pub(crate) fn has_archive_ending(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ARCHIVE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// A lone file is a `SKILL.md` whatever it was saved as, but a wrong letter case is kept and reported.
fn lone_entry(label: &str, bytes: &[u8]) -> Result<Entry, Refusal> {
    let refuse = |cause| Err(Refusal::Unreadable { path: None, cause });
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(mark, _)| bytes.starts_with(mark)) {
        return refuse(Unreadable::Format(format));
    }
    if has_archive_ending(label) && !bytes.starts_with(b"---") {
        return refuse(Unreadable::NotAnArchive);
    }
    let name = label.rsplit(['/', '\\']).next().filter(|name| is_skill_md(name));
    Ok(Entry::file(name.unwrap_or(SKILL_MD), bytes.len() as u64))
}
