//! Reads a whole stored package back into a skill, one at a time.

use skillpin_core::{KnownRisks, Risks, Skill, Upload};

use crate::auth::{Cx, Permit};
use crate::error::Result;
use crate::model::SkillRef;
use crate::ports::WhenFull;

/// Runs `work` on the package, which is unpacked into a folder called `name`.
pub(super) async fn package<T: Send + 'static>(
    cx: &Cx,
    permit: &Permit<'_>,
    name: &str,
    work: impl FnOnce(Skill) -> Result<T> + Send + 'static,
) -> Result<T> {
    let _lease = cx.runtime().reserve(permit.size, WhenFull::Refuse).await?;
    let (name, bytes) = (name.to_owned(), permit.read_package().await?);
    let unpack = move || {
        let skill = Upload::open(Some(&name), &bytes).first();
        drop(bytes);
        work(skill)
    };
    cx.runtime().compute(unpack).await
}

/// The risks of `new` that `old` lacks. Two packages do not fit in a Worker's memory at once.
pub(super) async fn risks(
    cx: &Cx,
    name: &str,
    old: Option<&Permit<'_>>,
    new: &Permit<'_>,
) -> Result<Risks> {
    let known = match old {
        Some(old) if old.digest() == new.digest() => return Ok(Risks::default()),
        Some(old) => package(cx, old, name, |skill| Ok(skill.known_risks())).await?,
        None => KnownRisks::default(),
    };
    package(cx, new, name, |skill| Ok(skill.risks_beyond(known))).await
}

/// The risks of the version `to` that `from` lacks, or all of them.
pub async fn risks_of(cx: &Cx, skill: &SkillRef, from: Option<u32>, to: u32) -> Result<Risks> {
    let old = match from {
        Some(from) => Some(Permit::for_version(cx, skill, from).await?),
        None => None,
    };
    risks(cx, &skill.name, old.as_ref(), &Permit::for_version(cx, skill, to).await?).await
}
