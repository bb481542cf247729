//! The words of a search: what each matches in the index, and in a listing's text.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::english;
use crate::error::{Error, Result};
use crate::limits::{SEARCH_CHARS, SEARCH_WORDS};
use crate::service::words::{self, Word, is_unspaced};

/// A shorter start of a word matches too much.
const SHORTEST_START: usize = 3;
/// How well a word matches if it is another form of the term, means the same, or starts with it.
const AS_FORM: f64 = 0.9;
pub const AS_SYNONYM: f64 = 0.5;
const AS_START: f64 = 0.4;

pub struct Terms {
    pub list: Vec<Term>,
    /// The search text as a skill's name, for exact matches.
    pub name: String,
}

#[derive(Clone)]
pub struct Term {
    pub word: String,
    /// A form with a space in it is the word written as two.
    forms: BTreeSet<String>,
    /// A listing that has only one of these is a near match.
    pub synonyms: BTreeSet<String>,
    /// Greater for a word that fewer listings have.
    pub weight: f64,
}

impl Terms {
    pub fn read(typed: &str) -> Result<Self> {
        if typed.chars().count() > SEARCH_CHARS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_CHARS} characters."
            )));
        }
        let all: Vec<_> = words::located(&typed.nfkc().collect::<String>())
            .into_iter()
            .map(|it| it.text)
            .collect();
        let mut words: Vec<String> = Vec::new();
        for word in all.iter().filter(|word| !english::is_filler(word)) {
            match words.last_mut() {
                Some(last) if word == "js" && last.is_ascii() && typed.contains('.') => {
                    last.push_str(word)
                }
                _ => words.push(word.clone()),
            }
        }
        let words = BTreeSet::from_iter(if words.is_empty() { &all } else { &words });
        if words.len() > SEARCH_WORDS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_WORDS} different words."
            )));
        }
        Ok(Self {
            list: words.into_iter().map(|word| Term::new(word)).collect(),
            name: all.join("-"),
        })
    }

    /// The FTS5 query that has each term's `part` between `operator`s.
    pub fn joined(&self, part: impl Fn(&Term) -> String, operator: &str) -> String {
        let parts: Vec<_> = self.list.iter().map(part).collect();
        format!("({})", parts.join(&format!(" {operator} ")))
    }
}

impl Term {
    pub fn new(word: &str) -> Self {
        let mut forms = english::forms(word);
        let synonyms = english::synonyms(&forms);
        forms.extend(
            word.strip_suffix("js").filter(|it| !it.is_empty()).map(|name| format!("{name} js")),
        );
        Self { word: word.into(), forms, synonyms, weight: 1.0 }
    }

    /// The term, and also the word with a space at any place in it.
    pub fn or_split(&self) -> Self {
        let places = (2..self.word.len().saturating_sub(1)).filter(|_| self.word.is_ascii());
        let splits = places.take(24).map(|at| [&self.word[..at], &self.word[at..]].join(" "));
        Self { forms: self.forms.iter().cloned().chain(splits).collect(), ..self.clone() }
    }

    /// In a script without spaces, a sentence arrives as one word. These are its pairs of characters.
    pub fn pairs(&self) -> Vec<Self> {
        let characters: Vec<_> = self.word.split(' ').take(SEARCH_WORDS / 2).collect();
        let pairs = characters.windows(2).filter(|_| characters.len() > 2);
        pairs.map(|pair| Self::new(&pair.join(" "))).collect()
    }

    /// The FTS5 query for its forms.
    pub fn whole(&self) -> String {
        any_of(&self.forms)
    }

    /// The FTS5 query for its forms, and the words that start with it.
    pub fn query(&self) -> String {
        if !self.matches_starts() {
            return self.whole();
        }
        let others = self.forms.iter().filter(|form| !form.starts_with(&self.word));
        others.fold(format!("(\"{}\"*", self.word), |query, form| format!("{query} OR \"{form}\""))
            + ")"
    }

    /// As [`Self::query`], and for its synonyms.
    pub fn loosely(&self) -> String {
        self.synonyms
            .iter()
            .fold(format!("({}", self.query()), |query, it| format!("{query} OR \"{it}\""))
            + ")"
    }

    /// How well it matches at each of `words`, from 0 to 1.
    pub fn hits<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = f64> + 'a {
        let is_unspaced = self.word.starts_with(is_unspaced);
        let is_pair = move |first: Option<&Word>, second: Option<&Word>| {
            let rest = first.and_then(|first| self.word.strip_prefix(&first.text));
            rest.zip(second).is_some_and(|(rest, second)| rest == second.text)
        };
        words.iter().enumerate().map(move |(index, Word { text, .. })| {
            let around = |step| words.get(index.wrapping_add_signed(step));
            if *text == self.word || (is_unspaced && text.contains(&self.word)) {
                1.0
            } else if self.forms.contains(text)
                || is_pair(around(0), around(1))
                || is_pair(around(-1), around(0))
            {
                AS_FORM
            } else if self.synonyms.contains(text) {
                AS_SYNONYM
            } else if self.matches_starts() && text.starts_with(&self.word) {
                AS_START
            } else {
                0.0
            }
        })
    }

    fn matches_starts(&self) -> bool {
        self.word.chars().filter(|c| c.is_alphanumeric()).count() >= SHORTEST_START
    }
}

/// The FTS5 query for any of these phrases.
pub fn any_of(phrases: &BTreeSet<String>) -> String {
    let quoted: Vec<_> = phrases.iter().map(|phrase| format!("\"{phrase}\"")).collect();
    format!("({})", quoted.join(" OR "))
}
