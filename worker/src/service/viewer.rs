//! The inside of a package, for those who may read it.

use skillpin_api::{Contents, PackageFile};
use skillpin_core::{Options, Upload};

use super::SkillRef;
use crate::auth::Permit;
use crate::error::{Error, Result};
use crate::http::Cx;
use crate::limits::VIEWED_BYTES;
use crate::memory::Lease;

/// The report is made now, so it follows today's rules and host models.
pub async fn contents(cx: &Cx, skill: &SkillRef, version: u32) -> Result<Contents> {
    let permit = Permit::for_version(cx, skill, version).await?;
    let files = permit.files().await?.into_iter().map(PackageFile::from).collect();
    let _lease = Lease::take(permit.size)?;
    let bytes = permit.read_package().await?;
    let unpacked = Upload::open(Some(&skill.name), &bytes).into_skills().next();
    drop(bytes);

    let unreadable = || Error::internal(format!("the package {} cannot be read", permit.digest()));
    let unpacked = unpacked.ok_or_else(unreadable)?;
    let instructions = unpacked.package().ok_or_else(unreadable)?.instructions();
    Ok(Contents {
        version,
        digest: permit.digest(),
        frontmatter: instructions.frontmatter,
        body: instructions.body,
        files,
        report: unpacked.check(&Options::default()),
    })
}

/// One file, and its text unless it is binary or too large to show.
pub async fn file(
    cx: &Cx,
    skill: &SkillRef,
    version: u32,
    path: &str,
) -> Result<(PackageFile, Option<String>)> {
    let permit = Permit::for_version(cx, skill, version).await?;
    let file = permit.file(path).await?;
    if !file.text || file.size > VIEWED_BYTES {
        return Ok((file.into(), None));
    }
    let _lease = Lease::take(file.size)?;
    let text = permit.read_text(&file).await?;
    Ok((file.into(), Some(text)))
}
