//! What changed between two versions.

use std::collections::{BTreeMap, HashSet};

use skillpin_api::{
    Change, Diff, DiffQuery, FileDiff, Hunk, Omitted, Rename, Unpaired, find_renames,
};
use skillpin_core::{Digest, Risks, texts_to_compare};

use super::inspect;
use crate::auth::{Cx, Permit, StoredFile};
use crate::error::{Error, Result};
use crate::limits::{DIFF_BYTES, DIFF_FILE_BYTES, DIFF_FILE_LINES, DIFF_FILES, DIFF_LINES};
use crate::model::SkillRef;
use crate::ports::WhenFull;

/// One path in the old version and in the new.
type Pair = [Option<StoredFile>; 2];

/// The remaining budget for one diff.
struct Budget {
    files: usize,
    bytes: u64,
    lines: usize,
}

pub async fn between(cx: &Cx, skill: &SkillRef, query: &DiffQuery) -> Result<Diff> {
    let &DiffQuery { from, to, .. } = query;
    let old = Permit::for_version(cx, skill, from).await?;
    let new = Permit::for_version(cx, skill, to).await?;
    let (risks, files, renames) =
        of_packages(cx, &skill.name, Some(&old), &new, query.path.as_deref()).await?;
    Ok(Diff { from, to, risks, files, renames })
}

/// The risks that `new` adds, and the files that differ, or only that at `path`. Without `old`,
/// every file is added.
pub(super) async fn of_packages(
    cx: &Cx,
    name: &str,
    old: Option<&Permit<'_>>,
    new: &Permit<'_>,
    path: Option<&str>,
) -> Result<(Risks, Vec<FileDiff>, Vec<Rename>)> {
    let permits = [old, Some(new)];
    let mut pairs: BTreeMap<String, Pair> = BTreeMap::new();
    for (side, permit) in permits.iter().enumerate() {
        let Some(permit) = permit else { continue };
        for file in permit.files().await? {
            let pair = pairs.entry(file.path.clone()).or_default();
            pair[side] = Some(file);
        }
    }
    if let Some(path) = path {
        pairs = [pairs.remove_entry(path).ok_or(Error::NotFound)?].into();
    }
    pairs.retain(|_, [old, new]| {
        old.as_ref().map(|it| it.digest) != new.as_ref().map(|it| it.digest)
    });

    let risks = inspect::risks(cx, name, old, new).await?;

    let wanted: u64 = pairs.values().flatten().flatten().map(|file| file.size).sum();
    let _lease = cx.runtime().reserve(2 * wanted.min(DIFF_BYTES), WhenFull::Refuse).await?;
    let mut budget = Budget { files: DIFF_FILES, bytes: DIFF_BYTES, lines: DIFF_LINES };
    let mut files = Vec::new();
    for (path, pair) in moved_last(pairs) {
        let (hunks, omitted) = match compare(cx, &permits, &path, &pair, &mut budget).await? {
            Ok(hunks) => (hunks, None),
            Err(omitted) => (Vec::new(), Some(omitted)),
        };
        let digest = pair.iter().flatten().next().ok_or(Error::NotFound)?.digest;
        let [old_size, new_size] = pair.map(|file| Some(file?.size));
        let change = match (old_size, new_size) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Modified,
        };
        files.push((FileDiff { path, change, old_size, new_size, hunks, omitted }, digest));
    }
    files.sort_by(|a, b| a.0.path.cmp(&b.0.path));
    let finish = move || {
        let renames = renames(&files);
        Ok((risks, files.into_iter().map(|it| it.0).collect(), renames))
    };
    cx.runtime().compute(finish).await
}

/// Files that have only moved come last, so that they leave the budget to those that have changed.
fn moved_last(pairs: BTreeMap<String, Pair>) -> Vec<(String, Pair)> {
    let alone = |pair: &Pair| match pair {
        [Some(file), None] => Some((Change::Removed, file.digest)),
        [None, Some(file)] => Some((Change::Added, file.digest)),
        _ => None,
    };
    let [removed, added] = [Change::Removed, Change::Added].map(|change| {
        let files = pairs.values().filter_map(alone).filter(|it| it.0 == change);
        files.map(|it| it.1).collect::<HashSet<_>>()
    });
    let mut pairs = Vec::from_iter(pairs);
    pairs.sort_by_key(|(_, pair)| {
        alone(pair).is_some_and(|(_, digest)| removed.contains(&digest) && added.contains(&digest))
    });
    pairs
}

/// The hunks of a removed or an added file have all of its lines, so nothing is read again.
fn renames(files: &[(FileDiff, Digest)]) -> Vec<Rename> {
    let [removed, added] = [Change::Removed, Change::Added].map(|change| {
        let files = files.iter().filter(|(file, _)| file.change == change);
        Vec::from_iter(files.map(|(file, digest)| {
            let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines).map(|line| &*line.text);
            Unpaired { path: &file.path, digest: *digest, lines: lines.collect() }
        }))
    });
    let rename = |(old, new): (usize, usize)| {
        let (old, new) = (&removed[old], &added[new]);
        let mut hunks = Vec::new();
        if old.digest != new.digest {
            hunks = Hunk::between(&old.lines.concat(), &new.lines.concat());
            // The same text in other bytes, such as another encoding, is not a plain rename.
            hunks.first()?;
        }
        Some(Rename { from: old.path.into(), to: new.path.into(), hunks })
    };
    find_renames(&removed, &added).into_iter().filter_map(rename).collect()
}

async fn compare(
    cx: &Cx,
    permits: &[Option<&Permit<'_>>; 2],
    path: &str,
    pair: &Pair,
    budget: &mut Budget,
) -> Result<Result<Vec<Hunk>, Omitted>> {
    let files = || pair.iter().flatten();
    let bytes: u64 = files().map(|file| file.size).sum();
    if files().any(|file| file.size > DIFF_FILE_BYTES) {
        let is_text = files().all(StoredFile::may_be_text);
        return Ok(Err(if is_text { Omitted::TooLarge } else { Omitted::Binary }));
    } else if budget.files == 0 || bytes > budget.bytes {
        return Ok(Err(Omitted::NoRoom));
    }
    budget.files -= 1;
    budget.bytes -= bytes;

    let mut versions = [Vec::new(), Vec::new()];
    for ((bytes, permit), file) in versions.iter_mut().zip(permits).zip(pair) {
        if let (Some(permit), Some(file)) = (permit, file) {
            *bytes = permit.read_file(file).await?;
        }
    }
    let path = path.to_owned();
    let hunks = match cx.runtime().compute(move || Ok(hunks_of(&path, &versions))).await? {
        Ok(hunks) => hunks,
        omitted => return Ok(omitted),
    };
    Ok(match hunks.iter().map(|hunk| hunk.lines.len()).sum::<usize>() {
        lines if lines > DIFF_LINES => Err(Omitted::TooLarge),
        lines if lines > budget.lines => Err(Omitted::NoRoom),
        lines => {
            budget.lines -= lines;
            Ok(hunks)
        }
    })
}

fn hunks_of(path: &str, versions: &[Vec<u8>; 2]) -> Result<Vec<Hunk>, Omitted> {
    let texts = texts_to_compare(path, versions.each_ref().map(Vec::as_slice));
    let texts = texts.ok_or(Omitted::Binary)?;
    if texts.iter().any(|text| text.lines().count() > DIFF_FILE_LINES) {
        return Err(Omitted::TooLarge);
    }
    Ok(Hunk::between(&texts[0], &texts[1]))
}
