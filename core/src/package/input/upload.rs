//! Reads skills from a single file: an archive or a lone `SKILL.md`.

use super::{Entry, Found, Listing, Origin, tar, zip};
use crate::base::limits::{ARCHIVE_BYTES, ARCHIVE_IGNORE_BYTES};
use crate::base::path::{has_archive_ending, has_extension};
use crate::base::text::BOM;
use crate::package::refusal::{Limit, Refusal, Unreadable};
use crate::{SKILL_MD, Skill, is_skill_md, is_text};

const TOO_LARGE: Refusal = Refusal::Limit { path: None, limit: Limit::ArchiveBytes };
const OTHER_FORMATS: [(&[u8], &str); 5] = [
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"Rar!\x1a\x07", "RAR"),
    (b"\xfd7zXZ\0", "xz"),
    (b"BZh9", "bzip2"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
];

/// A `.zip`, `.skill`, `.tar.gz`, `.tgz` or `.tar`, or a lone `SKILL.md`. The format is detected
/// from the content.
///
/// A canonical package is read verbatim, with no ignore rules, so its digest never changes.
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
    /// This never fails: an unreadable file gives one skill whose report explains the problem.
    pub fn open(name: Option<&str>, bytes: &'a [u8]) -> Self {
        Self::open_from(origin(name), bytes)
    }

    /// Like [`Self::open`], but reads any archive verbatim. See [`Origin::as_it_stands`].
    pub fn open_as_it_stands(name: Option<&str>, bytes: &'a [u8]) -> Self {
        Self::open_from(origin(name).as_it_stands(), bytes)
    }

    fn open_from(origin: Origin, bytes: &'a [u8]) -> Self {
        Self::list(origin.clone(), bytes).unwrap_or_else(|refusal| Self::refused(&origin, refusal))
    }

    /// The result for a file larger than [`ARCHIVE_BYTES`], without having to read it.
    pub fn too_large(name: Option<&str>) -> Self {
        Self::refused(&origin(name), TOO_LARGE)
    }

    fn refused(origin: &Origin, refusal: Refusal) -> Self {
        let found = vec![Found::refused(origin.path_of(""), refusal)];
        Self { found, container: Container::Lone(&[]) }
    }

    fn list(mut origin: Origin, bytes: &'a [u8]) -> Result<Self, Refusal> {
        let (container, entries) = if bytes.len() as u64 > ARCHIVE_BYTES {
            return Err(TOO_LARGE);
        } else if zip::is_zip(bytes) {
            let (archive, entries) = zip::Archive::list(bytes)?;
            origin.as_it_stands |= archive.is_package(bytes, &entries);
            (Container::Zip(archive), entries)
        } else if tar::is_tar(bytes) {
            (Container::Tar(bytes), tar::list(bytes)?)
        } else {
            (Container::Lone(bytes), vec![lone_entry(&origin.label, bytes)?])
        };
        let mut listing = Listing::new(entries);
        if !origin.as_it_stands {
            container.supply_ignore_files(&mut listing)?;
        }
        let mut found = listing.find(&origin);
        let outermost = found.iter().filter(|it| it.within().is_none()).map(Found::size).sum();
        let mut room = ARCHIVE_BYTES.checked_sub(outermost).ok_or(TOO_LARGE)?;
        // A nested skill unpacks its files a second time. If that exceeds the limit, only the
        // nested skill fails.
        for inner in found.iter_mut().filter(|it| it.within().is_some()) {
            match room.checked_sub(inner.size()) {
                Some(left) => room = left,
                None => {
                    (inner.outline.files, inner.outline.refusals) = (Vec::new(), vec![TOO_LARGE])
                }
            }
        }
        Ok(Self { found, container })
    }

    /// The paths of the top-level skills, known without unpacking them.
    pub fn outermost(&self) -> Vec<&str> {
        self.found.iter().filter(|it| it.within().is_none()).map(Found::path).collect()
    }

    /// Unpacks the skills that `pick` chooses, in path order.
    pub fn skills(
        &self,
        mut pick: impl FnMut(&Found) -> bool,
    ) -> Box<dyn Iterator<Item = Skill> + '_> {
        let found: Vec<_> = self.found.iter().filter(|found| pick(found)).cloned().collect();
        match &self.container {
            Container::Zip(archive) => Box::new(found.into_iter().map(|found| archive.read(found))),
            Container::Tar(bytes) => Box::new(tar::read(bytes, found)),
            Container::Lone(bytes) => Box::new(found.into_iter().map(|found| {
                let mut draft = found.draft();
                draft.contents().for_each(|content| content.copy_from_slice(bytes));
                found.finish(draft)
            })),
        }
    }

    /// Unpacks only the first skill, which is always a top-level one.
    pub fn first(&self) -> Skill {
        let mut is_first = true;
        let first = self.skills(|_| std::mem::take(&mut is_first)).next();
        first.expect("an upload has an entry, if only for its fault")
    }
}

impl Container<'_> {
    fn supply_ignore_files(&self, listing: &mut Listing) -> Result<(), Refusal> {
        let wanted = listing.ignore_files();
        if wanted.iter().map(|(_, size)| size).sum::<u64>() > ARCHIVE_IGNORE_BYTES {
            return Err(Refusal::Limit { path: None, limit: Limit::ArchiveIgnoreBytes });
        }
        let mut files: Vec<_> =
            wanted.iter().map(|&(index, size)| (index, vec![0; size as usize])).collect();
        let mut buffers = files.iter_mut().map(|(index, content)| (*index, content.as_mut_slice()));
        match self {
            Self::Zip(archive) => buffers
                .try_for_each(|(index, into)| archive.unpack(index, into))
                .map_err(|cause| Refusal::Unreadable { path: None, cause })?,
            Self::Tar(bytes) => tar::fill(bytes, buffers.collect())?,
            Self::Lone(_) => {}
        }
        files.into_iter().for_each(|(index, content)| listing.supply(index, content));
        Ok(())
    }
}

fn origin(name: Option<&str>) -> Origin {
    Origin { label: name.unwrap_or("").into(), archive: true, ..Origin::default() }
}

/// Treats a single file as `SKILL.md` if it has that name, starts with `---`, or is a text
/// document. A wrong letter case is kept, so that a rule can report it.
fn lone_entry(label: &str, bytes: &[u8]) -> Result<Entry, Refusal> {
    let refuse = |cause| Err(Refusal::Unreadable { path: None, cause });
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(mark, _)| bytes.starts_with(mark)) {
        return refuse(Unreadable::Format(format));
    }
    if has_archive_ending(label) && !bytes.starts_with(b"---") {
        return refuse(Unreadable::NotAnArchive);
    }
    let name = label.rsplit(['/', '\\']).next().unwrap_or_default();
    let is_document = !name.contains('.') || has_extension(name, "md markdown mdx mdc txt");
    let has_frontmatter = bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes).starts_with(b"---");
    if !(is_skill_md(name) || has_frontmatter || (is_document && is_text("", bytes))) {
        return Err(Refusal::NotASkill);
    }
    Ok(Entry::file(if is_skill_md(name) { name } else { SKILL_MD }, bytes.len() as u64))
}
