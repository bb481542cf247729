//! Finds the skills in a set that are described almost alike.
//!
//! Comparing every pair would be quadratic. Each description is instead filed under a few MinHash
//! keys, which similar descriptions are very likely to share, and is compared only with those.

use std::collections::{BTreeSet, HashMap};

use super::verbs::is_verb;
use super::words::{is_unspaced, stem, words};
use crate::base::limits::{DESCRIPTION_CHARS, NAME_CHARS};

/// The least share of their words, in percent, that two descriptions have in common.
const ALIKE_PERCENT: usize = 70;
/// With three hashes in a key, fewer than one pair in 1,000 at that threshold shares no key.
const KEYS: usize = 18;
/// The most descriptions under one key, which bounds the work for each skill.
const PER_KEY: u32 = 8;

/// Verbs that tell two skills apart. Any other may be a synonym, as `write` is of `draft`.
const CONTRASTING: &str = "update delete remove import export encrypt decrypt upload download stop";

/// For each skill, given as its name and description, the index of the first earlier one that is
/// described almost alike. The time is close to linear in the number of skills.
///
/// Skills with the same name are copies of one skill, and only the first copy is compared. Two
/// skills are not alike if the name and description of one have a subject that the other's lack,
/// such as `kotlin`.
///
/// ```
/// let skills = [
///     ("draft-notes", "Drafts release notes from merged changes."),
///     ("tag-release", "Tags a release."),
///     ("write-notes", "Drafts the release notes from the merged changes."),
/// ];
/// assert_eq!(skillpin_core::described_alike(skills), [None, None, Some(0)]);
/// ```
pub fn described_alike<'a>(
    skills: impl IntoIterator<Item = (&'a str, &'a str)>,
) -> Vec<Option<usize>> {
    let mut seen = Lookalikes::default();
    let add = |(index, (name, description))| Some(seen.add(index, name, description)?.0);
    skills.into_iter().enumerate().map(add).collect()
}

/// The descriptions of a set so far.
#[derive(Default)]
pub(crate) struct Lookalikes {
    /// By their index in the set. A later copy of a skill is left empty.
    skills: Vec<Described>,
    /// Positions in `skills`, by key. A key's second position is under the next number, and so on.
    filed: HashMap<u32, u32>,
}

#[derive(Default)]
struct Described {
    name: String,
    /// The sorted hashes of the description's words.
    terms: Vec<u32>,
    /// The hashes of its first words.
    opening: [u32; 3],
}

impl Lookalikes {
    /// Adds the skill at `index` of the set, and returns the index and name of the first one before
    /// it that is described almost alike. An index may be given again, after an edit.
    pub fn add(&mut self, index: usize, name: &str, description: &str) -> Option<(usize, &str)> {
        self.skills.resize_with(self.skills.len().max(index + 1), Described::default);
        self.skills[index] = Described::default();
        let new = Described::new(name, description);
        let mut near = BTreeSet::new();
        for key in keys(&new.terms).into_iter().flatten() {
            let mut is_filed = false;
            for place in (0..PER_KEY).map(|offset| key.wrapping_add(offset)) {
                let Some(&at) = self.filed.get(&place) else {
                    self.filed.extend((!is_filed).then_some((place, index as u32)));
                    break;
                };
                is_filed |= at as usize == index;
                near.extend(Some(at as usize).filter(|at| *at < index));
            }
        }
        let mut earlier = near.iter().copied();
        let is_copy =
            |at: usize| self.skills[at].name == new.name && self.skills[at].terms == new.terms;
        if earlier.clone().any(is_copy) {
            return None;
        }
        let found = earlier.find(|&at| self.skills[at].is_like(&new));
        self.skills[index] = new;
        found.map(|at| (at, &*self.skills[at].name))
    }
}

impl Described {
    /// Each pair of adjacent characters counts as a word in an unspaced script.
    fn new(name: &str, description: &str) -> Self {
        let text =
            description[..description.floor_char_boundary(4 * DESCRIPTION_CHARS)].to_lowercase();
        let (mut terms, mut opening) = (Vec::with_capacity(text.len() / 8), [0; 3]);
        let mut add = |word| {
            let term = hash(word);
            if let Err(at) = terms.binary_search(&term) {
                if let Some(slot) = opening.get_mut(terms.len()) {
                    *slot = term;
                }
                terms.insert(at, term);
            }
        };
        for word in words(&text) {
            if word.starts_with(is_unspaced) {
                let starts = word.char_indices().map(|(at, _)| at);
                let ends = starts.clone().skip(2).chain([word.len()]);
                starts.zip(ends).for_each(|(start, end)| add(&word[start..end]));
            } else {
                add(stem(word));
            }
        }
        Self { name: name[..name.floor_char_boundary(4 * NAME_CHARS)].into(), terms, opening }
    }

    fn is_like(&self, other: &Self) -> bool {
        let shared = self.terms.iter().filter(|it| other.terms.binary_search(it).is_ok()).count();
        let stands_out = |a: &Self, b: &Self| a.has_subject(&a.terms, &b.terms);
        // Descriptions that refer to each other have all the same words, but start differently.
        let opens_otherwise = |a: &Self, b: &Self| a.has_subject(&a.opening, &b.opening);
        shared * 100 >= (self.terms.len() + other.terms.len() - shared) * ALIKE_PERCENT
            && self.name != other.name
            && !(stands_out(self, other) || stands_out(other, self))
            && !(opens_otherwise(self, other) && opens_otherwise(other, self))
    }

    /// Whether a word of its name is among the terms `own` and not among `others`.
    fn has_subject(&self, own: &[u32], others: &[u32]) -> bool {
        words(&self.name.to_lowercase()).any(|word| {
            let term = hash(stem(word));
            own.contains(&term)
                && !others.contains(&term)
                && (!is_verb(word) || CONTRASTING.split(' ').any(|verb| verb == word))
        })
    }
}

/// A description's keys, or `None` if it has no terms.
fn keys(terms: &[u32]) -> Option<[u32; KEYS]> {
    /// For each hash function, a factor for each half of a term. Halves of 16 bits let any
    /// processor compute eight functions at once.
    static FACTORS: [[i16; 3 * KEYS]; 2] = {
        let (mut factors, mut number) = ([[0; 3 * KEYS]; 2], 0);
        while number < 3 * KEYS {
            let random = mix(number as u32 + 1);
            factors[0][number] = random as i16 | 1;
            factors[1][number] = (random >> 16) as i16 | 1;
            number += 1;
        }
        factors
    };
    terms.first()?;
    let mut least = [i16::MAX; 3 * KEYS];
    for &term in terms {
        let (low, high) = (term as i16, (term >> 16) as i16);
        for ((least, a), b) in least.iter_mut().zip(&FACTORS[0]).zip(&FACTORS[1]) {
            *least = (low.wrapping_mul(*a) ^ high.wrapping_mul(*b)).min(*least);
        }
    }
    let add = |key: u32, part: &i16| mix(key ^ u32::from(part.cast_unsigned()));
    Some(std::array::from_fn(|at| least[3 * at..][..3].iter().fold(mix(at as u32 + 1), add)))
}

/// The standard hasher may change between releases, and every front end must give the same result.
fn hash(word: &str) -> u32 {
    mix(word
        .bytes()
        .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
}

const fn mix(value: u32) -> u32 {
    let value = (value ^ (value >> 16)).wrapping_mul(0x9e37_79b1);
    (value ^ (value >> 15)).wrapping_mul(0x85eb_ca6b)
}
