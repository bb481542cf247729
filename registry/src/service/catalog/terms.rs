//! The words of a search: what each matches in the index, and in a listing's text.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::english;
use super::phrase::{Phrase, any_of};
use crate::error::{Error, Result};
use crate::limits::{SEARCH_CHARS, SEARCH_WORDS};
use crate::service::words::{self, Word, is_unspaced};

/// A shorter start of a word matches too much.
const SHORTEST_START: usize = 3;
/// How well a word matches if it is another form of the term, means the same, or starts with it.
const AS_FORM: f64 = 0.9;
pub const AS_SYNONYM: f64 = 0.55;
const AS_START: f64 = 0.4;

pub struct Terms {
    pub list: Vec<Term>,
    /// The search text as a skill's name, for exact matches.
    pub name: String,
}

/// A word, or words that mean something together, such as `pull request` and `next.js`.
#[derive(Clone)]
pub struct Term {
    pub word: String,
    /// The first is as it was typed.
    spellings: Vec<Phrase>,
    /// A listing that has only one of these is a near match.
    synonyms: Vec<Phrase>,
    /// Whether the index is also asked for the words that start with it.
    pub seeks_starts: bool,
    /// Each is greater the fewer listings have it, and 0 if none has.
    pub weight: f64,
    pub weight_of_synonyms: f64,
}

/// Where a term matches: the index of a word, what begins there, and how well, from 0 to 1.
pub struct Hit<'a> {
    pub index: usize,
    pub phrase: &'a Phrase,
    pub strength: f64,
}

impl Terms {
    pub fn read(typed: &str) -> Result<Self> {
        if typed.chars().count() > SEARCH_CHARS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_CHARS} characters."
            )));
        }
        let typed: String = typed.nfkc().collect();
        let all = words::located(&typed);
        let (mut groups, mut rest) = (Vec::new(), &all[..]);
        while !rest.is_empty() {
            let together =
                |count: &usize| rest.get(..*count).is_some_and(|it| go_together(&typed, it));
            let (group, later) = rest.split_at([3, 2].into_iter().find(together).unwrap_or(1));
            groups.push(group);
            rest = later;
        }
        if !is_filler(&all) {
            groups.retain(|group| !is_filler(group));
        }
        let groups: BTreeMap<_, _> = groups.into_iter().map(|it| (hyphenated(it), it)).collect();
        if groups.len() > SEARCH_WORDS {
            return Err(Error::bad_request(format!(
                "A search has at most {SEARCH_WORDS} different words."
            )));
        }
        let term = |(word, group): (String, &[Word])| {
            let mut term = Term::new(&word);
            if is_dotted(&typed, group) {
                term.synonyms.push(Phrase::of([group[0].text.clone()]));
            }
            term
        };
        Ok(Self { list: groups.into_iter().map(term).collect(), name: hyphenated(&all) })
    }

    /// The FTS5 query that has each term's `part` between `operator`s.
    pub fn joined(&self, part: impl Fn(&Term) -> String, operator: &str) -> String {
        let parts: Vec<_> = self.list.iter().map(part).collect();
        format!("({})", parts.join(&format!(" {operator} ")))
    }
}

fn hyphenated(words: &[Word]) -> String {
    words.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("-")
}

fn is_filler(words: &[Word]) -> bool {
    words.iter().all(|it| english::is_filler(&it.text))
}

fn go_together(typed: &str, words: &[Word]) -> bool {
    is_dotted(typed, words)
        || (!is_filler(words) && english::synonyms(&hyphenated(words)).is_some())
}

/// As `next.js` and `AGENTS.md` are.
fn is_dotted(typed: &str, words: &[Word]) -> bool {
    matches!(words, [name, ending] if name.text.is_ascii() && ending.text.len() == 2
        && typed.get(name.at.end..ending.at.start) == Some("."))
}

impl Term {
    /// Hyphens join the words of a phrase.
    pub fn new(word: &str) -> Self {
        let mut spellings = vec![Phrase::of(word.split('-').map(String::from))];
        if word.contains('-') {
            spellings.push(Phrase::of([word.replace('-', "")]));
        } else if let Some(name) = word.strip_suffix("js").filter(|it| !it.is_empty()) {
            spellings.push(Phrase::of([name.into(), "js".into()]));
        }
        // The thesaurus has words as people write them.
        let synonyms = english::synonyms(&words::as_written(word)).into_iter().flatten();
        Self {
            word: word.into(),
            spellings,
            synonyms: synonyms.map(|it| Phrase::new(it)).collect(),
            seeks_starts: can_be_start(word),
            weight: 1.0,
            weight_of_synonyms: 1.0,
        }
    }

    /// The word with a space at each place in it.
    pub fn splits(&self) -> Vec<Phrase> {
        let is_plain = self.word.bytes().all(|it| it.is_ascii_alphanumeric());
        let places = (2..self.word.len().saturating_sub(1)).filter(|_| is_plain).take(24);
        places.map(|at| Phrase::of([self.word[..at].into(), self.word[at..].into()])).collect()
    }

    pub fn also_spelt(mut self, spelling: Phrase) -> Self {
        self.spellings.push(spelling);
        self
    }

    /// In a script without spaces, a sentence arrives as one word. These are its pairs of characters.
    pub fn pairs(&self) -> Vec<Self> {
        let characters: Vec<_> = self.word.split(' ').take(SEARCH_WORDS / 2).collect();
        let pairs = characters.windows(2).filter(|_| characters.len() > 2);
        pairs.map(|pair| Self::new(&pair.join(" "))).collect()
    }

    /// The FTS5 query for its forms.
    pub fn whole(&self) -> String {
        any_of(self.spellings.iter().flat_map(Phrase::lookups))
    }

    /// The FTS5 query for its forms, and the words that start with it if it seeks those.
    pub fn query(&self) -> String {
        match self.seeks_starts {
            true => format!("(\"{}\"* OR {})", self.word, self.whole()),
            false => self.whole(),
        }
    }

    /// The FTS5 query for its synonyms, if it has any.
    pub fn alike(&self) -> Option<String> {
        (!self.synonyms.is_empty()).then(|| any_of(self.synonyms.iter().flat_map(Phrase::lookups)))
    }

    pub fn hits<'a>(&'a self, words: &'a [Word]) -> impl Iterator<Item = Hit<'a>> + 'a {
        let can_be_start = can_be_start(&self.word);
        // Most words start with another letter than any that could match.
        let mut initials = [false; 256];
        for phrase in self.spellings.iter().chain(&self.synonyms) {
            initials[usize::from(phrase.initial())] = true;
        }
        let may_match = move |index: &usize| {
            let first = words[*index].text.as_bytes()[0];
            !first.is_ascii() || initials[usize::from(first)]
        };
        (0..words.len()).filter(may_match).filter_map(move |index| {
            let (rest, text) = (&words[index..], &words[index].text);
            let among = |phrases: &'a [Phrase]| phrases.iter().find(|it| it.begins(rest));
            let (phrase, strength) = if let Some(phrase) = among(&self.spellings) {
                let is_exact = *text == self.word || self.word.starts_with(is_unspaced);
                (phrase, if is_exact { 1.0 } else { AS_FORM })
            } else if let Some(phrase) = among(&self.synonyms) {
                (phrase, AS_SYNONYM)
            } else if can_be_start && text.starts_with(&self.word) {
                (&self.spellings[0], AS_START)
            } else {
                return None;
            };
            Some(Hit { index, phrase, strength })
        })
    }
}

fn can_be_start(word: &str) -> bool {
    !word.contains(['-', ' ']) && word.chars().count() >= SHORTEST_START
}
