//! What changed between two versions.

use std::collections::BTreeMap;

use skillpin_api::{Change, Diff, DiffQuery, FileDiff, Hunk, Omitted};
use skillpin_core::{Risks, texts_to_compare};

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
    let (risks, files) =
        of_packages(cx, &skill.name, Some(&old), &new, query.path.as_deref()).await?;
    Ok(Diff { from, to, risks, files })
}

/// The risks that `new` adds, and the files that differ, or only that at `path`. Without `old`,
/// every file is added.
pub(super) async fn of_packages(
    cx: &Cx,
    name: &str,
    old: Option<&Permit<'_>>,
    new: &Permit<'_>,
    path: Option<&str>,
) -> Result<(Risks, Vec<FileDiff>)> {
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
    for (path, pair) in pairs {
        let (hunks, omitted) = match compare(cx, &permits, &path, &pair, &mut budget).await? {
            Ok(hunks) => (hunks, None),
            Err(omitted) => (Vec::new(), Some(omitted)),
        };
        let [old_size, new_size] = pair.map(|file| Some(file?.size));
        let change = match (old_size, new_size) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Modified,
        };
        files.push(FileDiff { path, change, old_size, new_size, hunks, omitted });
    }
    Ok((risks, files))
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
