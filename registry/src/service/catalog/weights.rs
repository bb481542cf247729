//! How rare each word of a search is, and what was meant by those that no listing has.
//!
//! Only the listings that the caller may see decide either, so neither shows a private one's words.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use skillpin_api::Correction;

use super::english;
use super::phrase::{Phrase, any_of};
use super::scope::{DESCRIPTION, NEWEST, Scope};
use super::terms::{Term, Terms};
use crate::error::Result;
use crate::service::words;
use crate::storage::{Id, sql};

/// How many of a word's newest listings tell how common it is.
const SAMPLE: usize = 30;
/// How many unknown words are looked into.
const SLIPS: usize = 3;
/// The shortest stem that a half-typed word is cut back to.
const SHORTEST_STEM: usize = 4;

/// How many listings were found, up to [`SAMPLE`], and the oldest of them.
type Sample = (usize, Option<Id>);

impl Scope<'_> {
    /// Gives each term its weight, and replaces or drops those that no listing has. Also returns
    /// whether none was dropped.
    pub async fn weigh(&self, terms: &mut Terms) -> Result<(Vec<Correction>, bool)> {
        let typed = std::mem::take(&mut terms.list);
        let mut unknown;
        (terms.list, unknown) = self.known_and_unknown(typed).await?;
        let mut is_whole = unknown.len() <= SLIPS;
        unknown.truncate(SLIPS);

        let (mut corrections, mut meant) = (Vec::new(), Vec::new());
        for term in unknown {
            let pairs = term.pairs();
            if !pairs.is_empty() {
                // Listings with these are near matches at best.
                is_whole = false;
                meant.extend(pairs);
            } else if let Some(other) = self.meant_by(&term).await? {
                if other.word != term.word {
                    let meant = words::as_written(&other.word);
                    corrections.push(Correction { typed: term.word, meant });
                }
                meant.push(other);
            } else {
                is_whole = false;
            }
        }
        terms.list.extend(self.known_and_unknown(meant).await?.0);
        Ok((corrections, is_whole))
    }

    /// Weighs the terms by how far back their newest listings reach.
    async fn known_and_unknown(&self, mut terms: Vec<Term>) -> Result<(Vec<Term>, Vec<Term>)> {
        #[derive(Deserialize)]
        struct Row {
            /// Only for a common word.
            whole: Option<Sample>,
            /// Only for a rare word. Finding the words that start with a common one is slow.
            started: Option<Sample>,
            alike: Option<Sample>,
            newest: Id,
        }
        if terms.is_empty() {
            return Ok((Vec::new(), Vec::new()));
        }
        let [whole, started, alike] = [0, 1, 2].map(|index| {
            let listings = self.matching("v.id", &format!("(t.value ->> {index})"), SAMPLE);
            format!("SELECT json_array(count(*), min(id)) FROM ({listings})")
        });
        let queries = |term: &Term| {
            [Some(term.whole()), Some(term.query()), term.alike()]
                .map(|query| query.map(|it| self.narrowed(it)))
        };
        let select = sql!(
            r#"SELECT whole AS "whole:json", iif(whole IS NULL, ({started}), NULL) AS "started:json",
                 iif(t.value ->> 2 IS NULL, NULL, ({alike})) AS "alike:json", {NEWEST}
               FROM (SELECT t.value, ({whole} HAVING count(*) = {SAMPLE}) AS whole
                 FROM json_each(:queries) t LIMIT -1 OFFSET 0) t"#,
            queries = terms.iter().map(queries).collect::<Vec<_>>(),
        );
        let rows: Vec<Row> = self.all(select).await?;
        for (term, Row { whole, started, alike, newest }) in terms.iter_mut().zip(rows) {
            self.ceiling.set(newest);
            term.seeks_starts &= whole.is_none();
            term.weight_of_synonyms = self.weight(alike).unwrap_or(0.0);
            term.weight = self.weight(whole.or(started)).unwrap_or(term.weight_of_synonyms);
        }
        Ok(terms.into_iter().partition(|term| term.weight > 0.0))
    }

    fn weight(&self, sample: Option<Sample>) -> Option<f64> {
        let (count, oldest) = sample?;
        let first = oldest.map(|id| if count == SAMPLE { id } else { 1 })?;
        Some(((self.ceiling.get() + 1 - first) as f64 / count as f64).ln_1p())
    }

    /// The term as two words, or else the commonest word that is one slip away or begins with it.
    async fn meant_by(&self, term: &Term) -> Result<Option<Term>> {
        #[derive(Deserialize)]
        struct Row {
            text: String,
        }
        let (splits, slips) = (term.splits(), english::slips(&term.word));
        // A half-typed word may be longer than the stem that the index has.
        let ends = (SHORTEST_STEM..term.word.len()).filter(|_| !slips.is_empty());
        let lookups: Vec<_> = (splits.iter().flat_map(Phrase::lookups))
            .chain(slips.iter().cloned())
            .chain(ends.map(|end| term.word[..end].into()))
            .collect();
        if lookups.is_empty() {
            return Ok(None);
        }
        let columns = format!("s.name || ' ' || {DESCRIPTION} AS text");
        let select = self.matching(&columns, ":words", SAMPLE);
        let rows: Vec<Row> =
            self.all(sql!("{select}", words = self.narrowed(any_of(lookups)))).await?;
        let words: Vec<_> = rows.iter().flat_map(|row| words::located(&row.text)).collect();

        let is_there = |split: &Phrase| (0..words.len()).any(|at| split.begins(&words[at..]));
        if let Some(split) = splits.into_iter().find(is_there) {
            return Ok(Some(term.clone().also_spelt(split)));
        }
        let mut counts = BTreeMap::<&str, u32>::new();
        words.iter().for_each(|it| *counts.entry(&it.text).or_default() += 1);
        // Another form of a slip counts too, unless its stem is so short that this may be chance.
        let stems: BTreeSet<_> = slips
            .iter()
            .map(|it| english::stem(it))
            .filter(|it| it.len() > SHORTEST_STEM)
            .collect();
        let likeness = |word: &str| match words::as_written(word) {
            word if word.starts_with(&term.word) => Some(2),
            word if slips.contains(&word) => Some(1),
            word => (word.get(..1) == term.word.get(..1) && stems.contains(&english::stem(&word)))
                .then_some(0),
        };
        let likely =
            counts.into_iter().filter_map(|(word, count)| Some((likeness(word)?, count, word)));
        Ok(likely.filter(|it| !english::is_filler(it.2)).max().map(|it| Term::new(it.2)))
    }
}
