//! Which members of a skill's folder go into its package, and which of them refuse it.

use super::entry::Kind;
use crate::limits::{SKILL_BYTES, SKILL_FILES, SKILL_MD_BYTES};
use crate::path::is_raw_litter;
use crate::refusal::{Limit, Refusal};
use crate::skill::{ListedFile, Outline};
use crate::sort::sort_by;
use crate::{InvalidPath, SkillPath};

/// An entry whose path has been tidied.
pub(super) struct Member {
    pub path: Vec<u8>,
    pub kind: Kind,
    pub entry: usize,
}

/// `members` are sorted, and the first `root` bytes of each path are the skill's folder.
pub(super) fn outline(members: &[Member], root: usize) -> Outline {
    let mut outline = Outline::default();
    let mut folders = Vec::new();
    for member in members {
        let raw = &member.path[root..];
        if let Some(litter) = litter(raw) {
            outline.left_out.push(shown(litter));
            continue;
        }
        let path = str::from_utf8(raw).map_err(|_| InvalidPath::NotUtf8).and_then(str::parse);
        match (member.kind, path) {
            (Kind::Folder, path) => folders.extend(path),
            (Kind::Link, _) => outline.refusals.push(Refusal::Link { path: shown(raw) }),
            (Kind::Special, _) => outline.refusals.push(Refusal::Special { path: shown(raw) }),
            (_, Err(fault)) => outline.refusals.push(Refusal::Path { path: shown(raw), fault }),
            (Kind::File { size, executable }, Ok(path)) => {
                outline.files.push(ListedFile { path, size, executable, entry: member.entry });
            }
        }
    }
    sort_by(&mut outline.left_out, Ord::cmp);
    outline.left_out.dedup();
    outline.refusals.extend(passed_limits(&outline));
    outline.refusals.extend(collisions(&outline.files, &folders));
    outline
}

fn shown(path: &[u8]) -> String {
    String::from_utf8_lossy(path).into_owned()
}

/// `path` as far as its first part that is litter.
fn litter(path: &[u8]) -> Option<&[u8]> {
    let mut start = 0;
    for part in path.split(|&b| b == b'/') {
        if is_raw_litter(part) {
            return Some(&path[..start + part.len()]);
        }
        start += part.len() + 1;
    }
    None
}

pub(super) fn passed_limits(outline: &Outline) -> Vec<Refusal> {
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

/// Paths that cannot all exist on a file system that ignores case.
fn collisions(files: &[ListedFile], folders: &[SkillPath]) -> Vec<Refusal> {
    // With NUL for `/`, whatever is inside a path sorts directly after it.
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
