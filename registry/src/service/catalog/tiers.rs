//! Turns search text into FTS5 queries.
//!
//! Results are ranked in a few tiers, each newest first. A score would have to be computed for
//! every match of a common word, and BM25 scores would depend on the words in private listings.

use crate::error::{Error, Result};
use crate::limits::{SEARCH_CHARS, SEARCH_WORDS};
use crate::service::words;

pub struct Terms {
    words: Vec<String>,
    /// The search text as a skill's name, for exact matches.
    pub name: String,
}

impl Terms {
    /// `None` if the text has no words, and so matches nothing.
    pub fn read(typed: &str) -> Result<Option<Self>> {
        if typed.chars().count() > SEARCH_CHARS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_CHARS} characters."
            )));
        }
        let mut words = words::of(typed);
        let name = words.join("-");
        words.sort();
        words.dedup();
        if words.len() > SEARCH_WORDS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_WORDS} different words."
            )));
        }
        Ok((!words.is_empty()).then_some(Self { words, name }))
    }

    /// The query for every matching listing.
    pub fn all(&self) -> String {
        self.joined("*", "AND")
    }

    /// Four queries that partition the results of [`Self::all`], most relevant first.
    pub fn tiers(&self) -> [String; 4] {
        let (starts, whole) = (self.all(), self.joined("", "AND"));
        let named = format!("(name: {})", self.joined("*", "OR"));
        let (best, good) = match self.words.len() {
            1 => (format!("(name: {whole})"), named.clone()),
            _ => (format!("(name: {starts})"), format!("({named} AND {starts})")),
        };
        let good = format!("{good} NOT {best}");
        [best, good, format!("{whole} NOT {named}"), format!("({starts} NOT {whole}) NOT {named}")]
    }

    fn joined(&self, ending: &str, operator: &str) -> String {
        let phrases: Vec<_> = self.words.iter().map(|word| format!("\"{word}\"{ending}")).collect();
        format!("({})", phrases.join(&format!(" {operator} ")))
    }
}

/// Adds the publisher's name to an FTS5 `query`, to read fewer rows. The match is not exact.
pub fn within(query: String, publisher: Option<&str>) -> String {
    match publisher {
        Some(name) => format!("({query}) AND publisher: \"{}\"", words::of(name).join(" ")),
        None => query,
    }
}
