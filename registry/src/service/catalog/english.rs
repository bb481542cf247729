//! The other spellings that an English search word may stand for.
//!
//! They are generated and then looked up, so the index needs no list of its words, which would hold
//! those of private listings.

use std::collections::BTreeSet;

use rust_stemmers::{Algorithm, Stemmer};

/// What people put around the words that matter.
const FILLERS: &str = "\
    a about after all also am an and any are as at be been being best but by can could d did do \
    does for from get give has have help how i if in into is it its just let like ll m many me \
    might more much my need of on onto or our own please s should show so some something t than \
    that the their them then there these they this to too up us use using ve want was way we \
    were what when where which who why will with would you your";

const ENDINGS: &str = "e s es ed ing ings y ying ies ied er ers or ors ly al ally ive able ability ity \
    ment ments ement ements ion ions ate ates ated ating ation ations ator ators ize izes ized izing ization \
    izer ic ics ical ance ence ant ent ency";

/// Each line has words that stand for one another in talk of software and office work.
const SYNONYMS: &str = include_str!("synonyms.txt");

pub fn is_filler(word: &str) -> bool {
    FILLERS.split(' ').any(|filler| filler == word)
}

/// The spellings that have the same stem as `word`, and the word itself. Most are no real words.
pub fn forms(word: &str) -> BTreeSet<String> {
    let mut forms = BTreeSet::from([word.into()]);
    if word.len() < 2 || !word.is_ascii() {
        return forms;
    }
    let stemmer = Stemmer::create(Algorithm::English);
    let stem = stemmer.stem(word);
    let (start, last) = stem.split_at(stem.len() - 1);
    for root in [&*stem, start, &format!("{stem}{last}")] {
        let spellings = ENDINGS.split(' ').chain([""]).map(|ending| format!("{root}{ending}"));
        forms.extend(spellings.filter(|spelling| stemmer.stem(spelling) == stem));
    }
    // The stemmer leaves abbreviations such as `pdfs` and `prs` as they are.
    let has_vowel = word.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    match word.strip_suffix('s') {
        _ if has_vowel => {}
        Some(one) if one.len() > 1 && !one.ends_with('s') => drop(forms.insert(one.into())),
        _ => drop(forms.insert(format!("{word}s"))),
    }
    forms
}

/// The forms of the words that mean much the same as the one that has the forms `own`.
pub fn synonyms(own: &BTreeSet<String>) -> BTreeSet<String> {
    let groups = SYNONYMS.lines().filter(|line| line.split(' ').any(|word| own.contains(word)));
    groups
        .flat_map(|line| line.split(' '))
        .filter(|word| !own.contains(*word))
        .flat_map(forms)
        .collect()
}

/// What `word` would be with one letter dropped, added or changed, or with two swapped.
pub fn slips(word: &str) -> BTreeSet<String> {
    let mut meant = BTreeSet::new();
    if !(4..=24).contains(&word.len()) || !word.bytes().all(|it| it.is_ascii_lowercase()) {
        return meant;
    }
    for (before, rest) in (0..=word.len()).map(|at| word.split_at(at)) {
        let (this, after) = rest.split_at(rest.len().min(1));
        let (next, later) = after.split_at(after.len().min(1));
        meant.extend([format!("{before}{after}"), format!("{before}{next}{this}{later}")]);
        for letter in 'a'..='z' {
            meant.extend([format!("{before}{letter}{rest}"), format!("{before}{letter}{after}")]);
        }
    }
    meant
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_a_word_leads_to_the_others() {
        for family in [
            "merge merges merged merging",
            "plan plans planning",
            "query queries queried querying",
            "deploy deploys deployment deploying",
            "optimize optimization optimizing",
            "pdf pdfs",
            "api apis",
        ] {
            let words: Vec<_> = family.split(' ').collect();
            for (word, other) in words.iter().flat_map(|a| words.iter().map(move |b| (a, b))) {
                assert!(forms(word).contains(*other), "{word} {other}");
            }
        }
        assert!(!forms("plan").contains("plane") && !forms("css").contains("cs"));
    }
}
