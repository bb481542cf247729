//! Finding the best listings for a search, with work that does not grow with the registry.
//!
//! The index gives a few hundred candidates, which are then scored from their text. FTS5's own score
//! would be computed for every match of a common word, and would depend on the words of private
//! listings.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Deserialize;
use skillpin_api::{Correction, Sort};

use super::ranking;
use super::scope::{DESCRIPTION, NEWEST, Scope};
use super::terms::{AS_SYNONYM, Term, Terms};
use crate::error::Result;
use crate::limits::SCORED_MATCHES;
use crate::storage::{Id, sql};

/// How many candidates come from each further source, such as the matches in names.
const FURTHER: usize = 60;
/// About how many of a word's newest listings count when looking for those with the most words.
const DEPTH: f64 = 500.0;
/// How many of the rarest words count there.
const COUNTED_WORDS: usize = 8;
/// A listing that lacks a word is kept if it is among this many best, or has this share of the best
/// score.
const FIRST: usize = 6;
const NEAR: f64 = 0.5;

/// SQL: the columns of a [`Match`].
fn columns() -> String {
    format!("v.id, s.id AS skill, s.name, {DESCRIPTION} AS description")
}

#[derive(Deserialize)]
pub struct Match {
    /// The version's.
    pub id: Id,
    pub skill: Id,
    pub name: String,
    description: String,
    #[serde(skip)]
    has_every_term: bool,
    #[serde(skip)]
    score: f64,
}

pub struct Matches {
    /// The best first.
    pub best: Vec<Match>,
    /// Whether there are further listings that have every word.
    pub more: bool,
    pub has_every_word: bool,
    pub corrections: Vec<Correction>,
    /// As they were searched for, without those that nothing has.
    pub terms: Terms,
}

impl Scope<'_> {
    /// In another order than relevance, `best` is needed only if it has all the matches.
    pub async fn find(&self, mut terms: Terms, sort: Sort) -> Result<Matches> {
        let earlier = self.earlier(&terms).await?;
        // The index does not have the words of an earlier version.
        let (corrections, is_whole) = match earlier.is_empty() {
            true => self.weigh(&mut terms).await?,
            false => {
                let newest = sql!("SELECT {NEWEST}", ceiling = self.ceiling.get());
                self.ceiling.set(self.cx.db().value(newest).await?.unwrap_or(0));
                (Vec::new(), true)
            }
        };
        let mut found = self.with_every_term(&terms).await?;
        let more = found.len() > SCORED_MATCHES;
        found.extend(earlier);
        let has_every_word = is_whole && !found.is_empty();
        match (more, sort) {
            (true, Sort::Relevance) => found.extend(self.by_name(&terms).await?),
            (true, _) => found.clear(),
            (false, _) => {}
        }
        found.iter_mut().for_each(|it| it.has_every_term = true);
        // After pages of listings that have every word, those that lack one add little.
        if !more
            && found.len() < FURTHER
            && terms.list.iter().any(|it| terms.list.len() > 1 || it.weight_of_synonyms > 0.0)
        {
            found.extend(self.with_most_terms(&terms).await?);
        }
        Ok(Matches { best: ranked(found, &terms), more, has_every_word, corrections, terms })
    }

    async fn with_every_term(&self, terms: &Terms) -> Result<Vec<Match>> {
        if terms.list.is_empty() {
            return Ok(Vec::new());
        }
        let select = self.matching(&columns(), ":words", SCORED_MATCHES + 1);
        self.all(sql!("{select}", words = self.narrowed(terms.joined(Term::query, "AND")))).await
    }

    async fn earlier(&self, terms: &Terms) -> Result<Vec<Match>> {
        let Some(earlier) = &self.earlier else { return Ok(Vec::new()) };
        let columns = columns();
        let select =
            sql!("SELECT {columns} {earlier} AND +v.id <= :ceiling LIMIT {SCORED_MATCHES}");
        let mut found: Vec<Match> = self.all(select).await?;
        found.retain(|it| ranking::has_every_term(terms, &[&it.name, &it.description]));
        Ok(found)
    }

    /// Among too many matches, older ones that match in their name.
    async fn by_name(&self, terms: &Terms) -> Result<Vec<Match>> {
        let (filter, columns) = (self.filter, columns());
        let whole = self.matching(&columns, ":whole", FURTHER);
        let some = match terms.list.len() {
            1 => terms.joined(Term::query, "AND"),
            _ => format!(
                "{} AND {}",
                terms.joined(Term::whole, "OR"),
                terms.joined(Term::query, "AND")
            ),
        };
        let partly = self.matching(&columns, ":some", FURTHER);
        let select = sql!(
            "SELECT * FROM (SELECT {columns} FROM skills s CROSS JOIN versions v ON v.id = s.shown_id
               WHERE s.name = :exact AND +s.shown_id <= :ceiling AND {filter}
               ORDER BY s.id DESC LIMIT {FURTHER})
             UNION SELECT * FROM ({whole}) UNION SELECT * FROM ({partly})",
            exact = terms.name,
            whole = self.narrowed(format!("name: {}", terms.joined(Term::whole, "AND"))),
            some = self.narrowed(format!("name: {some}")),
        );
        self.all(select).await
    }

    /// The listings for which the weights of the terms that they have add up to the most.
    async fn with_most_terms(&self, terms: &Terms) -> Result<Vec<Match>> {
        let mut rarest: Vec<_> = terms.list.iter().collect();
        rarest.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        let lists = rarest.into_iter().take(COUNTED_WORDS).flat_map(|term| {
            let own = [(term.query(), 1.0), (format!("name: {}", term.whole()), 0.5)];
            let own = own.into_iter().map(|(query, share)| (query, share, term.weight));
            let alike = term.alike().map(|query| (query, AS_SYNONYM, term.weight_of_synonyms));
            own.chain(alike).filter(|it| it.2 > 0.0).map(|(query, share, rarity)| {
                let floor = self.ceiling.get().saturating_sub((DEPTH * rarity.exp_m1()) as Id);
                (self.narrowed(query), share * term.weight, floor)
            })
        });
        let (filter, columns) = (self.filter, columns());
        let select = sql!(
            "WITH t AS MATERIALIZED (SELECT value ->> 0 AS query, value ->> 1 AS weight,
               value ->> 2 AS floor FROM json_each(:lists))
             SELECT {columns} FROM (
               SELECT search.rowid AS id, sum(t.weight) FROM t CROSS JOIN search
               WHERE search MATCH t.query AND search.rowid BETWEEN t.floor AND :ceiling
               GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT -1) f
             CROSS JOIN skills s ON s.shown_id = f.id CROSS JOIN versions v ON v.id = s.shown_id
             WHERE {filter} LIMIT {FURTHER}",
            lists = lists.collect::<Vec<_>>(),
        );
        self.all(select).await
    }
}

/// The exact name comes first, and of equal scores the newest.
fn ranked(mut found: Vec<Match>, terms: &Terms) -> Vec<Match> {
    let mut seen = BTreeSet::new();
    found.retain(|it| seen.insert(it.skill));
    for it in &mut found {
        it.score = ranking::score(terms, &it.name, &it.description, it.has_every_term);
    }
    let enough = NEAR * found.iter().map(|it| it.score).fold(0.0, f64::max);
    found.sort_by_key(|it| Reverse((it.name == terms.name, it.score.to_bits(), it.id)));
    let is_kept = |(place, it): &(usize, Match)| {
        it.has_every_term || it.score > if *place < FIRST { 0.0 } else { enough }
    };
    found.into_iter().enumerate().filter(is_kept).map(|(_, it)| it).collect()
}
