//! How well a listing's text answers a search, and where.

use std::ops::Range;

use super::terms::{Hit, Terms};
use crate::service::words;

/// The score is BM25 with two fields. A match in the name counts as this many in the description.
const IN_NAME: f64 = 3.0;
/// A description opens with what the skill does, so a match in this many first words counts twice.
const OPENING: usize = 15;
const SATURATION: f64 = 0.9;
/// How far a long description dilutes its matches, and how many words one usually has.
const DILUTION: f64 = 0.6;
const USUAL_WORDS: f64 = 40.0;
/// The bonus for a name that the search covers in full.
const FOR_WHOLE_NAME: f64 = 0.4;
/// What a term counts if the index found it elsewhere, as in the publisher's name.
const ELSEWHERE: f64 = 0.4;

pub fn score(terms: &Terms, name: &str, description: &str, has_every_term: bool) -> f64 {
    let (name, description) = (words::located(name), words::located(description));
    let length = 1.0 - DILUTION + DILUTION * description.len() as f64 / USUAL_WORDS;
    let (mut total, mut named) = (0.0, 0.0);
    for term in &terms.list {
        let in_name = term.hits(&name).map(|it| it.strength).fold(0.0, f64::max);
        let worth = |hit: Hit| hit.strength * if hit.index < OPENING { 2.0 } else { 1.0 };
        let in_description: f64 = term.hits(&description).map(worth).sum();
        let mut times = IN_NAME * in_name + in_description / length.max(1.0);
        if times == 0.0 && has_every_term {
            times = ELSEWHERE;
        }
        total += term.weight * times / (times + SATURATION);
        named += in_name;
    }
    total * (1.0 + FOR_WHOLE_NAME * (named / name.len().max(1) as f64).min(1.0))
}

/// Whether each term is somewhere in these texts.
pub fn has_every_term(terms: &Terms, texts: &[&str]) -> bool {
    let words = words::located(&texts.join("\n"));
    terms.list.iter().all(|term| term.hits(&words).next().is_some())
}

/// The bytes of `text` that match, in order and apart.
pub fn marks(terms: &Terms, text: &str) -> Vec<Range<usize>> {
    let words = words::located(text);
    let mut marks = Vec::new();
    for Hit { index, phrase, .. } in terms.list.iter().flat_map(|term| term.hits(&words)) {
        let at = words[index].at.start..words[index + phrase.word_count() - 1].at.end;
        match phrase.run() {
            Some(run) => {
                let starts = text[at.clone()].match_indices(&run).map(|it| at.start + it.0);
                marks.extend(starts.map(|start| start..start + run.len()));
            }
            None => marks.push(at),
        }
    }
    marks.sort_by_key(|mark| mark.start);
    marks.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    marks
}
