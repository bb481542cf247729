//! Where the skills of a listing are.

use super::entry::Kind;
use super::outline::{Member, outline};
use super::{Entry, Found, Origin};
use crate::is_skill_md;
use crate::path::{is_raw_litter, leaves_root, nfc};
use crate::refusal::Refusal;
use crate::skill::Folder;
use crate::sort::sort_by;

/// A path that leaves the input spoils every skill in it. This many are named in each.
const ESCAPES_NAMED: usize = 10;

/// Finds every outermost folder that holds a `SKILL.md`.
///
/// The result is never empty: an input without a skill gives one [`Found`] that reports so.
pub fn find_skills(origin: &Origin, entries: &[Entry]) -> Vec<Found> {
    let mut escapes = Vec::new();
    let mut members = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        let path = tidy(&entry.path);
        match leaves_root(&entry.path) {
            // Some archivers list the root itself as `/`.
            _ if path.is_empty() && entry.kind == Kind::Folder => {}
            None => members.push(Member { path, kind: entry.kind, entry: index }),
            Some(fault) if escapes.len() < ESCAPES_NAMED => {
                let path = String::from_utf8_lossy(&entry.path).into_owned();
                escapes.push(Refusal::Path { path, fault });
            }
            Some(_) => {}
        }
    }
    sort_by(&mut members, |a, b| a.path.cmp(&b.path));

    let roots = roots(&members);
    if roots.is_empty() {
        if escapes.is_empty() {
            escapes.push(Refusal::NoSkill { near: near_miss(&members) });
        }
        return vec![Found::refused(origin.path_of(""), escapes)];
    }
    let found = |root: &&[u8]| {
        let first = members.partition_point(|member| member.path.as_slice() < *root);
        let count = members[first..].partition_point(|member| member.path.starts_with(root));
        let mut outline = outline(&members[first..first + count], root.len());
        let within = String::from_utf8_lossy(root);
        let within = within.trim_end_matches('/');
        outline.path = origin.path_of(within);
        outline.folder = match within.rsplit_once('/') {
            Some((_, name)) => Folder::Real(name.into()),
            None if within.is_empty() => {
                origin.folder.as_deref().map_or(Folder::None, |name| Folder::Real(nfc(name)))
            }
            None if origin.archive && roots.len() == 1 => Folder::Wrapper(within.into()),
            None => Folder::Real(within.into()),
        };
        outline.refusals.extend_from_slice(&escapes);
        Found { outline }
    };
    roots.iter().map(found).collect()
}

/// `path` without empty and `.` parts, and in NFC if it is text.
fn tidy(path: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = parts(path).filter(|part| !matches!(*part, b"" | b".")).collect();
    let path = parts.join(&b'/');
    str::from_utf8(&path).map(|text| nfc(text).into_bytes()).unwrap_or(path)
}

fn parts(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&b| b == b'/')
}

/// The name of a member that is neither a folder nor litter.
fn file_name(member: &Member) -> Option<&[u8]> {
    let counts = member.kind != Kind::Folder && !parts(&member.path).any(is_raw_litter);
    parts(&member.path).next_back().filter(|_| counts)
}

/// The folders that are skills, sorted. Each is empty or ends in `/`.
fn roots(members: &[Member]) -> Vec<&[u8]> {
    let mut roots: Vec<_> = members
        .iter()
        .filter_map(|member| {
            member.path.strip_suffix(file_name(member).filter(|n| is_skill_md(n))?)
        })
        .collect();
    sort_by(&mut roots, Ord::cmp);
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    roots
}

/// A file that looks like a misnamed `SKILL.md`, or like a skill that is still packed.
fn near_miss(members: &[Member]) -> Option<String> {
    let looks_meant = |name: &[u8]| {
        let name = String::from_utf8_lossy(name).to_ascii_lowercase();
        let misnamed = name.trim_start().starts_with("skill")
            && [".md", ".txt", ".markdown"].iter().any(|ending| name.contains(ending));
        misnamed || super::upload::has_archive_ending(&name)
    };
    let member = members.iter().find(|member| file_name(member).is_some_and(looks_meant))?;
    Some(String::from_utf8_lossy(&member.path).into_owned())
}
