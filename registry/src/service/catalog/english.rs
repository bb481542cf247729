//! What a search knows of English: fillers, stems, words of like meaning, and typing slips.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// What people put around the words that matter.
const FILLERS: &str = "\
    a about after all also am an and any are as at be been being best but by can could d did do \
    does for from get give has have help how i if in into is it its just let like ll m many me \
    might more much my need of on onto or our own please s should show so some something t than \
    that the their them then there these they this to too up us use using ve want was way we \
    were what when where which who why will with would you your";

const SYNONYMS: &str = include_str!("synonyms.txt");

/// By the [`key`] of a word or phrase, those that it leads to.
static THESAURUS: LazyLock<BTreeMap<String, BTreeSet<&str>>> = LazyLock::new(|| {
    let mut thesaurus = BTreeMap::<_, BTreeSet<_>>::new();
    for line in SYNONYMS.lines().filter(|line| !line.starts_with('#')) {
        let (from, to) = line.split_once('>').unwrap_or((line, line));
        for word in from.split_whitespace() {
            let others = to.split_whitespace().filter(|other| *other != word);
            thesaurus.entry(key(word)).or_default().extend(others);
        }
    }
    thesaurus
});

/// The letters that may follow one another, as far as the thesaurus shows.
static PAIRS: LazyLock<BTreeSet<&[u8]>> =
    LazyLock::new(|| SYNONYMS.as_bytes().windows(2).collect());

pub fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == word)
}

pub fn stem(word: &str) -> String {
    // The stemmer leaves abbreviations such as `pdfs` and `prs` as they are.
    let is_short_for = |one: &&str| one.len() > 1 && !one.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    let word =
        word.strip_suffix('s').filter(is_short_for).filter(|it| !it.ends_with('s')).unwrap_or(word);
    Stemmer::create(Algorithm::English).stem(word).into()
}

fn key(phrase: &str) -> String {
    phrase.split('-').map(stem).collect::<Vec<_>>().join("-")
}

/// What means much the same as `phrase`, in any of its forms. Hyphens join the words of a phrase.
pub fn synonyms(phrase: &str) -> Option<&'static BTreeSet<&'static str>> {
    THESAURUS.get(&key(phrase))
}

/// What `word` would be with one letter dropped, added or changed, or with two swapped. Each costs a
/// lookup, so a letter is not tried where English would not have it.
pub fn slips(word: &str) -> BTreeSet<String> {
    let mut meant = BTreeSet::new();
    if !(4..=24).contains(&word.len()) || !word.bytes().all(|it| it.is_ascii_lowercase()) {
        return meant;
    }
    let adjoin =
        |a: Option<u8>, b: Option<u8>| a.zip(b).is_none_or(|(a, b)| PAIRS.contains(&[a, b][..]));
    for (before, rest) in (0..=word.len()).map(|at| word.split_at(at)) {
        let (this, after) = rest.split_at(rest.len().min(1));
        let (next, later) = after.split_at(after.len().min(1));
        meant.extend([format!("{before}{after}"), format!("{before}{next}{this}{later}")]);
        for letter in (b'a'..=b'z').filter(|it| adjoin(before.bytes().last(), Some(*it))) {
            let ends = [rest, after].into_iter();
            let ends = ends.filter(|end| adjoin(Some(letter), end.bytes().next()));
            meant.extend(ends.map(|end| format!("{before}{}{end}", char::from(letter))));
        }
    }
    meant
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_have_one_stem() {
        for family in ["merge merges merging", "deploy deployment", "pdf pdfs", "api apis"] {
            assert_eq!(family.split(' ').map(stem).collect::<BTreeSet<_>>().len(), 1, "{family}");
        }
        assert!(stem("plan") != stem("plane") && stem("css") != stem("cs"));
    }

    #[test]
    fn a_line_of_the_thesaurus_with_an_arrow_leads_one_way() {
        let leads = |from, to| synonyms(from).is_some_and(|it| it.contains(to));
        assert!(leads("pull-requests", "pr") && leads("prs", "pull-request"));
        assert!(leads("hackers", "security") && !leads("security", "hacker"));
    }
}
