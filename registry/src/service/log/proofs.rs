//! All that a client needs to check some versions and its earlier checkpoints, in one reply.

use std::collections::BTreeMap;

use skillpin_log::{AuditSecret, Hashes, ProofQuery, Proofs, VersionProof};

use super::entries::{Publication, publications};
use super::key;
use super::tree::{State, with_hashes};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::model::SkillRef;

pub async fn prove(cx: &Cx, query: &ProofQuery) -> Result<Proofs> {
    let version = |text: &str| {
        let (skill, number) = text.rsplit_once('@')?;
        Some((skill.parse::<SkillRef>().ok()?, number.parse().ok()?))
    };
    let versions =
        list("versions", &query.versions, ProofQuery::VERSIONS, "@publisher/name@3", version)?;
    let mut sizes: Vec<u64> =
        list("since", &query.since, ProofQuery::SIZES, "12", |text| text.parse().ok())?;
    let found = publications(cx, &versions).await?;
    sizes.extend(found.iter().flatten().map(|it| it.opening.position + 1));

    // A client that names nothing wants the whole log, as for an audit.
    let needed = sizes.iter().copied().max().filter(|_| !versions.is_empty()).unwrap_or(u64::MAX);
    let State { seed, size, .. } = State::caught_up(cx, needed).await?;
    let work = |hashes: &Hashes| {
        let sizes = sizes.iter().filter(|earlier| **earlier <= size);
        let consistency: BTreeMap<_, _> =
            sizes.map(|&earlier| (earlier, hashes.consistency(size, earlier))).collect();
        let paths = |Publication { opening, announcement, .. }: &Publication| {
            let size = opening.position + 1;
            let paths = [opening.position, *announcement].map(|at| hashes.inclusion(size, at));
            (hashes.edge(size).root(), paths)
        };
        let paths: Vec<_> = found.iter().map(|it| it.as_ref().map(paths)).collect();
        (hashes.edge(size).root(), consistency, paths)
    };
    let (root, consistency, paths) = with_hashes(cx.db(), work).await?;

    let signer = key::current(cx.db(), seed).await?;
    let versions = found.into_iter().zip(paths).map(|(publication, paths)| {
        let Publication { opening, announcement, audit_salt } = publication?;
        let (root, [inclusion, announcement_inclusion]) = paths?;
        Some(VersionProof {
            opening,
            checkpoint: signer.sign(root),
            inclusion,
            audit_key: AuditSecret::from_salt(&audit_salt).audit_key(),
            announcement,
            announcement_inclusion,
        })
    });
    let versions = versions.collect();
    Ok(Proofs { key: signer.key().into(), checkpoint: signer.sign(root), consistency, versions })
}

fn list<T>(
    field: &str,
    text: &str,
    most: usize,
    example: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>> {
    let items: Option<Vec<_>> = text.split_terminator(',').map(parse).collect();
    items.filter(|items| items.len() <= most).ok_or_else(|| {
        Error::bad_request(format!(
            "`{field}` takes up to {most} values such as {example}, with commas between them."
        ))
    })
}
