//! Tests proposed repairs against the host models, and drops those that make a verdict worse.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::limits::{FIX_TRIAL_BYTES, FIX_TRIALS, SKILL_MD_BYTES};
use crate::base::sort::sort_by;
use crate::document::Document;
use crate::repair::Repair;
use crate::rules::Proposal;
use crate::{HostId, HostReport, Skill, hosts};

pub(super) type Verdicts = BTreeMap<HostId, HostReport>;

/// The repairs accepted in one round.
pub(super) struct Accepted<'p> {
    pub proposals: Vec<&'p Proposal>,
    /// The repaired `SKILL.md`, or `None` if its content is unchanged.
    pub bytes: Option<Vec<u8>>,
}

#[derive(Clone, Copy)]
struct Edit<'p> {
    span: &'p Range<usize>,
    with: &'p str,
}

/// Accepts the proposals that make none of the `verdicts` worse. `document` is `bytes`, parsed.
///
/// All proposals are tested together, and a failing group is bisected, so one trial is usually
/// enough.
pub(super) fn accept<'p>(
    skill: &Skill,
    document: &Document<'_>,
    verdicts: &Verdicts,
    bytes: &[u8],
    proposals: &'p [Proposal],
) -> Accepted<'p> {
    let is_no_worse = |candidate: &[u8]| {
        let after = hosts::judge(skill, &Document::read(document.source.path, candidate));
        after.values().zip(verdicts.values()).all(|(after, before)| after.verdict <= before.verdict)
    };
    let edits = non_overlapping_edits(document, proposals);
    let (mut taken, mut repaired) = (Vec::new(), None);
    let mut waiting = vec![&edits[..]];
    let size = document.fences.as_ref().map_or(0, |fences| fences.inside.len());
    for _ in 0..(FIX_TRIAL_BYTES / size.max(1)).clamp(1, FIX_TRIALS) {
        let Some(group) = waiting.pop().filter(|group| !group.is_empty()) else { break };
        let candidate = apply(bytes, taken.iter().chain(group));
        if candidate.len() as u64 <= SKILL_MD_BYTES && is_no_worse(&candidate) {
            taken.extend_from_slice(group);
            repaired = Some(candidate);
        } else if group.len() > 1 {
            let (first, second) = group.split_at(group.len() / 2);
            waiting.extend([second, first]);
        }
    }
    // Two findings may share one repair.
    let is_taken = |proposal: &&Proposal| match &proposal.repair {
        Repair::Rename => true,
        Repair::Replace { span, with } => taken
            .binary_search_by_key(&span.start, |edit: &Edit<'_>| edit.span.start)
            .is_ok_and(|index| taken[index].span == span && taken[index].with == with),
    };
    Accepted { proposals: proposals.iter().filter(is_taken).collect(), bytes: repaired }
}

/// The edits in file order. One that overlaps an earlier one waits for the next round.
fn non_overlapping_edits<'p>(document: &Document<'_>, proposals: &'p [Proposal]) -> Vec<Edit<'p>> {
    // After an invalid UTF-8 byte, offsets in the decoded text no longer match the file's.
    let readable = document.not_utf8_at.unwrap_or(usize::MAX);
    let mut edits: Vec<_> = proposals
        .iter()
        .filter_map(|proposal| match &proposal.repair {
            Repair::Replace { span, with } if span.end <= readable => Some(Edit { span, with }),
            _ => None,
        })
        // An edit that changes nothing would be proposed again in every round.
        .filter(|edit| document.text().get(edit.span.clone()) != Some(edit.with))
        .collect();
    sort_by(&mut edits, |a, b| a.span.start.cmp(&b.span.start));
    edits.dedup_by(|next, kept| next.span.start < kept.span.end.max(kept.span.start + 1));
    edits
}

fn apply<'a>(bytes: &[u8], edits: impl Iterator<Item = &'a Edit<'a>>) -> Vec<u8> {
    let (mut changed, mut copied) = (Vec::with_capacity(bytes.len()), 0);
    for edit in edits {
        changed.extend_from_slice(&bytes[copied..edit.span.start]);
        changed.extend_from_slice(edit.with.as_bytes());
        copied = edit.span.end;
    }
    changed.extend_from_slice(&bytes[copied..]);
    changed
}
