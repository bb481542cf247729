//! Finding the best listings for a search, with work that does not grow with the registry.
//!
//! The index gives a few hundred candidates, which are then scored from their text. FTS5's own score
//! would be computed for every match of a common word, and would depend on the words of private
//! listings. Here only what the caller may see decides a word's weight, and what a slip is taken for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use skillpin_api::Correction;

use super::terms::{AS_SYNONYM, Term, Terms, any_of};
use super::{english, ranking};
use crate::auth::Cx;
use crate::error::Result;
use crate::limits::SCORED_MATCHES;
use crate::service::words;
use crate::storage::{Id, Sql, sql};

/// How many candidates come from each further source, such as the matches in names.
const FURTHER: usize = 60;
/// How many of a word's newest listings tell how common it is.
const SAMPLE: u32 = 30;
/// About how many of a word's newest listings count when looking for those with the most words.
const DEPTH: f64 = 1000.0;
/// How many of the rarest words count there.
const COUNTED_WORDS: usize = 8;
/// How many unknown words are tried as slips.
const SLIPS: usize = 3;
/// A listing that lacks a word is kept if it is among this many best, or has this share of the best
/// score.
const FIRST: usize = 6;
const NEAR: f64 = 0.5;

/// SQL: the listings in the index, as the skill `s` and the version `v`.
pub const INDEXED: &str = "search CROSS JOIN skills s ON s.shown_id = search.rowid
    CROSS JOIN versions v ON v.id = s.shown_id";
const COLUMNS: &str = "v.id, s.id AS skill, s.name,
    ifnull(s.store_description, v.description) || ifnull(s.tags, '') AS description";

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

/// The listings that one search may find.
pub struct Scope<'a> {
    pub cx: &'a Cx,
    /// SQL: the conditions on the skill `s` and the version `v`.
    pub filter: &'a str,
    /// SQL: the `FROM` and `WHERE` of older versions that stand for their skill, for this caller.
    pub earlier: Option<String>,
    /// FTS5: what to add to a query, so that it reads fewer rows which the filter would refuse.
    pub narrowing: &'a str,
    /// The newest version that counts, so that a later page has the same order as the first.
    pub ceiling: Id,
    pub bind: &'a dyn Fn(Sql) -> Sql,
}

impl Scope<'_> {
    pub async fn find(&self, mut terms: Terms) -> Result<Matches> {
        let typed = terms.list.len();
        let mut found = self.with_every_term(&terms).await?;
        let earlier = self.earlier(&terms).await?;
        let (mut corrections, mut is_whole) = (Vec::new(), true);
        if found.len() <= SCORED_MATCHES && (typed > 1 || (found.is_empty() && earlier.is_empty()))
        {
            let before = terms.joined(Term::query, "AND");
            // The index does not have the words of an earlier version.
            if earlier.is_empty() {
                (corrections, is_whole) = self.weigh(&mut terms).await?;
            }
            if !terms.list.is_empty() && before != terms.joined(Term::query, "AND") {
                found = self.with_every_term(&terms).await?;
            }
        }
        let more = found.len() > SCORED_MATCHES;
        found.extend(earlier);
        if more {
            found.extend(self.by_name(&terms).await?);
        }
        found.iter_mut().for_each(|it| it.has_every_term = true);
        let has_every_word = is_whole && !found.is_empty();
        if !more && terms.list.iter().any(|it| terms.list.len() > 1 || !it.synonyms.is_empty()) {
            found.extend(self.with_most_terms(&terms).await?);
        }
        Ok(Matches { best: ranked(found, &terms), more, has_every_word, corrections, terms })
    }

    fn narrowed(&self, query: String) -> String {
        query + self.narrowing
    }

    async fn with_every_term(&self, terms: &Terms) -> Result<Vec<Match>> {
        self.newest(terms.joined(Term::query, "AND"), SCORED_MATCHES + 1).await
    }

    async fn newest(&self, query: String, most: usize) -> Result<Vec<Match>> {
        let select = self.matching(COLUMNS, ":words", most);
        self.all(sql!("{select}", words = self.narrowed(query))).await
    }

    async fn earlier(&self, terms: &Terms) -> Result<Vec<Match>> {
        let Some(earlier) = &self.earlier else { return Ok(Vec::new()) };
        let select =
            sql!("SELECT {COLUMNS} {earlier} AND +v.id <= :ceiling LIMIT {SCORED_MATCHES}");
        let mut found: Vec<Match> = self.all(select).await?;
        found.retain(|it| ranking::has_every_term(terms, &[&it.name, &it.description]));
        Ok(found)
    }

    /// Among too many matches, older ones that match in their name.
    async fn by_name(&self, terms: &Terms) -> Result<Vec<Match>> {
        let (filter, whole) = (self.filter, self.matching(COLUMNS, ":whole", FURTHER));
        let some = match terms.list.len() {
            1 => terms.joined(Term::query, "AND"),
            _ => format!(
                "{} AND {}",
                terms.joined(Term::whole, "OR"),
                terms.joined(Term::query, "AND")
            ),
        };
        let partly = self.matching(COLUMNS, ":some", FURTHER);
        let select = sql!(
            "SELECT * FROM (SELECT {COLUMNS} FROM skills s CROSS JOIN versions v ON v.id = s.shown_id
               WHERE s.name = :exact AND +s.shown_id <= :ceiling AND {filter}
               ORDER BY s.id DESC LIMIT {FURTHER})
             UNION ALL SELECT * FROM ({whole}) UNION ALL SELECT * FROM ({partly})",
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
            let floor = self.ceiling.saturating_sub((DEPTH * term.weight.exp_m1()) as Id);
            let own = [(term.query(), 1.0), (format!("name: {}", term.whole()), 0.5)];
            let other = (!term.synonyms.is_empty()).then(|| (any_of(&term.synonyms), AS_SYNONYM));
            let all = own.into_iter().chain(other);
            all.map(move |(query, share)| (self.narrowed(query), share * term.weight, floor))
        });
        let filter = self.filter;
        let select = sql!(
            "SELECT {COLUMNS} FROM (
               SELECT search.rowid AS id, sum(t.value ->> 1) AS weight
               FROM json_each(:lists) t CROSS JOIN search WHERE search MATCH (t.value ->> 0)
                 AND search.rowid BETWEEN (t.value ->> 2) AND :ceiling
               GROUP BY 1 ORDER BY 2 DESC, 1 DESC LIMIT -1) f
             CROSS JOIN skills s ON s.shown_id = f.id CROSS JOIN versions v ON v.id = s.shown_id
             WHERE {filter} LIMIT {FURTHER}",
            lists = lists.collect::<Vec<_>>(),
        );
        self.all(select).await
    }

    /// Gives each term its weight, and replaces or drops those that no listing has. Also returns
    /// whether none was dropped.
    async fn weigh(&self, terms: &mut Terms) -> Result<(Vec<Correction>, bool)> {
        let unknown = self.keep_known(terms, Term::whole).await?;
        let (mut corrections, mut meant) = (Vec::new(), Vec::new());
        let mut wanted = unknown.len();
        for (index, term) in unknown.iter().enumerate() {
            let (pairs, term) = (term.pairs(), term.or_split());
            if !pairs.is_empty() && index < SLIPS {
                // Listings with these are near matches at best.
                wanted += pairs.len();
                meant.extend(pairs);
            } else if let Some(word) = self.slip_of(&term, index < SLIPS).await? {
                meant.push(Term::new(&word));
                corrections.push(Correction { typed: term.word, meant: word });
            } else {
                meant.push(term);
            }
        }
        let mut again = Terms { list: meant, name: String::new() };
        self.keep_known(&mut again, Term::loosely).await?;
        let is_whole = again.list.len() == wanted;
        terms.list.extend(again.list);
        Ok((corrections, is_whole))
    }

    /// Weighs the terms by how far back their newest listings reach. Takes out and returns those
    /// that have none.
    async fn keep_known(&self, terms: &mut Terms, query: fn(&Term) -> String) -> Result<Vec<Term>> {
        #[derive(Deserialize)]
        struct Row {
            sample: (u32, Option<Id>),
        }
        if terms.list.is_empty() {
            return Ok(Vec::new());
        }
        let sample = self.matching("v.id", "t.value", SAMPLE as usize);
        let select = sql!(
            r#"SELECT (SELECT json_array(count(*), min(id)) FROM ({sample})) AS "sample:json"
               FROM json_each(:queries) t"#,
            queries = terms.list.iter().map(|it| self.narrowed(query(it))).collect::<Vec<_>>(),
        );
        let (rows, mut unknown): (Vec<Row>, _) = (self.all(select).await?, Vec::new());
        for (mut term, Row { sample: (count, oldest) }) in
            std::mem::take(&mut terms.list).into_iter().zip(rows)
        {
            let Some(oldest) = oldest else {
                unknown.push(term);
                continue;
            };
            let span = self.ceiling + 1 - if count == SAMPLE { oldest } else { 1 };
            term.weight = (span as f64 / f64::from(count)).ln_1p();
            terms.list.push(term);
        }
        Ok(unknown)
    }

    /// The commonest word that is one slip away, unless the term matches something as it is.
    async fn slip_of(&self, term: &Term, may_try: bool) -> Result<Option<String>> {
        let slips = if may_try { english::slips(&term.word) } else { BTreeSet::new() };
        if slips.is_empty() || !self.newest(term.loosely(), 1).await?.is_empty() {
            return Ok(None);
        }
        let mut counts = BTreeMap::<String, u32>::new();
        for Match { name, description, .. } in self.newest(any_of(&slips), SAMPLE as usize).await? {
            let words = words::located(&format!("{name} {description}")).into_iter();
            for word in words.filter(|it| slips.contains(&it.text) && !english::is_filler(&it.text))
            {
                *counts.entry(word.text).or_default() += 1;
            }
        }
        Ok(counts.into_iter().max_by_key(|(_, count)| *count).map(|(word, _)| word))
    }

    /// SQL: the newest listings that match the FTS5 query in `words`.
    fn matching(&self, columns: &str, words: &str, most: usize) -> String {
        format!(
            "SELECT {columns} FROM {INDEXED} WHERE search MATCH {words} AND search.rowid <= :ceiling
             AND {} ORDER BY search.rowid DESC LIMIT {most}",
            self.filter
        )
    }

    async fn all<T: serde::de::DeserializeOwned>(&self, select: Sql) -> Result<Vec<T>> {
        self.cx.db().all((self.bind)(select).with("ceiling", &self.ceiling)).await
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
