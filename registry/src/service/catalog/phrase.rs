//! One or more words in a row, as the index looks them up and as a listing's text has them.

use super::english;
use crate::service::words::{self, Word, is_unspaced};

#[derive(Clone)]
pub struct Phrase(Vec<Part>);

#[derive(Clone)]
struct Part {
    word: String,
    stem: String,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        Self::of(words::located(text).into_iter().map(|it| it.text))
    }

    /// Of words as [`words::located`] gives them.
    pub fn of(words: impl IntoIterator<Item = String>) -> Self {
        Self(words.into_iter().map(|word| Part { stem: english::stem(&word), word }).collect())
    }

    pub fn word_count(&self) -> usize {
        self.0.len()
    }

    pub fn initial(&self) -> u8 {
        self.0[0].word.as_bytes()[0]
    }

    /// Its text, if it is in a script without spaces, and so may be any part of a word.
    pub fn run(&self) -> Option<String> {
        let word = &self.0.first()?.word;
        word.starts_with(is_unspaced).then(|| word.replace(' ', ""))
    }

    /// Whether `words` begin with it, in any form.
    pub fn begins(&self, words: &[Word]) -> bool {
        words.len() >= self.0.len() && self.0.iter().zip(words).all(|(part, it)| part.is(&it.text))
    }

    /// What to look up in the index.
    pub fn lookups(&self) -> Vec<String> {
        let words: Vec<_> = self.0.iter().map(|it| it.word.as_str()).collect();
        match &self.0[..] {
            // The index has `deploi` for `deploy` and `deploy` for `deployment`, and drops a last `e`.
            [Part { stem, .. }] if stem.ends_with('y') => {
                vec![stem.clone(), format!("{stem}e"), words[0].into()]
            }
            _ => vec![words.join(" ")],
        }
    }
}

impl Part {
    fn is(&self, word: &str) -> bool {
        if self.word.as_bytes()[0].is_ascii() && self.word.as_bytes()[0] != word.as_bytes()[0] {
            return false;
        }
        if !self.word.is_ascii() {
            return word == self.word
                || (self.word.starts_with(is_unspaced) && word.contains(&self.word));
        }
        // Stemming is slow, and changes at most the last letter of what it keeps.
        let kept = &self.stem[..self.stem.len().saturating_sub(1).max(1)];
        word == self.word || (word.starts_with(kept) && english::stem(word) == self.stem)
    }
}

/// The FTS5 query for any of these texts.
pub fn any_of(texts: impl IntoIterator<Item = String>) -> String {
    let texts = std::collections::BTreeSet::from_iter(texts);
    let quoted: Vec<_> = texts.iter().map(|text| format!("\"{text}\"")).collect();
    format!("({})", quoted.join(" OR "))
}
