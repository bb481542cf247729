//! A package's contents, for callers who may read it.

use skillpin_api::{Contents, FileGroup, PackageFile};
use skillpin_core::{Options, Skill, is_text, text_of};

use super::inspect;
use crate::auth::{Cx, Permit, StoredFile};
use crate::error::{Error, Result};
use crate::limits::VIEWED_BYTES;
use crate::model::SkillRef;
use crate::ports::WhenFull;

/// Checks the skill again on each call, so the report uses the current rules and host models.
pub async fn contents(cx: &Cx, skill: &SkillRef, version: u32) -> Result<Contents> {
    let permit = Permit::for_version(cx, skill, version).await?;
    let (files, digest) = (permit.files().await?, permit.digest());
    let describe = move |skill: Skill| {
        let unreadable = || Error::internal(format!("the package {digest} cannot be read"));
        let package = skill.package().ok_or_else(unreadable)?;
        let described = |file: StoredFile| {
            let text = package.file(&file.path).is_some_and(|bytes| is_text(&file.path, bytes));
            described(file, text)
        };
        let instructions = package.instructions();
        Ok(Contents {
            version,
            digest,
            frontmatter: instructions.frontmatter,
            body: instructions.body,
            files: files.into_iter().map(described).collect(),
            report: skill.check(&Options::default()),
        })
    };
    inspect::package(cx, &permit, &skill.name, describe).await
}

/// One file, and its text unless it is binary or too large to show.
pub async fn file(
    cx: &Cx,
    skill: &SkillRef,
    version: u32,
    path: &str,
) -> Result<(PackageFile, Option<String>)> {
    file_in(cx, &Permit::for_version(cx, skill, version).await?, path).await
}

pub(super) async fn file_in(
    cx: &Cx,
    permit: &Permit<'_>,
    path: &str,
) -> Result<(PackageFile, Option<String>)> {
    let file = permit.file(path).await?;
    if file.size > VIEWED_BYTES {
        let text = file.may_be_text();
        return Ok((described(file, text), None));
    }
    let _lease = cx.runtime().reserve(file.size, WhenFull::Refuse).await?;
    let text = text_of(&file.path, &permit.read_file(&file).await?).ok().map(String::from);
    Ok((described(file, text.is_some()), text))
}

fn described(StoredFile { path, size, digest, .. }: StoredFile, text: bool) -> PackageFile {
    PackageFile { group: FileGroup::of(&path), path, size, digest, text }
}
