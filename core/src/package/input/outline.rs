//! Checks on a skill's whole file list: size limits and path collisions.

use crate::SkillPath;
use crate::base::limits::{SKILL_BYTES, SKILL_FILES, SKILL_MD_BYTES};
use crate::base::sort::sort_by;
use crate::package::refusal::{Limit, Refusal};
use crate::package::skill::{ListedFile, Outline};

pub(super) fn exceeded_limits(outline: &Outline) -> Vec<Refusal> {
    let files = &outline.files;
    let total = files.iter().fold(0, |total: u64, file| total.saturating_add(file.size));
    let largest = files.iter().max_by_key(|file| file.size);
    let main = outline.main_file().filter(|main| main.size > SKILL_MD_BYTES);
    [
        files.get(SKILL_FILES).map(|file| (file, Limit::SkillFiles(files.len()))),
        largest.filter(|_| total > SKILL_BYTES).map(|file| (file, Limit::SkillBytes(total))),
        main.map(|file| (file, Limit::SkillMdBytes(file.size))),
    ]
    .into_iter()
    .flatten()
    .map(|(file, limit)| Refusal::Limit { path: Some(file.path.to_string()), limit })
    .collect()
}

/// Finds paths that collide on a case-insensitive file system.
pub(super) fn collisions(files: &[ListedFile], folders: &[SkillPath]) -> Vec<Refusal> {
    // Replacing `/` with NUL makes a folder's contents sort directly after it.
    let key = |path: &SkillPath| path.folded().replace('/', "\0");
    let files = files.iter().map(|file| (key(&file.path), true, &file.path));
    let folders = folders.iter().map(|folder| (key(folder) + "\0", false, folder));
    let mut keyed: Vec<_> = files.chain(folders).collect();
    sort_by(&mut keyed, Ord::cmp);
    keyed
        .array_windows()
        .filter_map(|[(key, is_file, path), (next_key, _, next)]| {
            let rest = next_key.strip_prefix(key.as_str()).filter(|_| *is_file)?;
            let (path, other) = (path.to_string(), next.to_string());
            match rest.bytes().next() {
                None => Some(Refusal::SamePath { path, other }),
                Some(0) => Some(Refusal::FileAndFolder { path, other }),
                Some(_) => None,
            }
        })
        .collect()
}
