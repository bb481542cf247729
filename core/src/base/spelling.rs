//! Compares spellings, to detect typos.

/// `text` in lower case, with only its letters and digits.
pub(crate) fn normalized(text: &str) -> String {
    normalized_chars(text).collect()
}

pub(crate) fn normalized_chars(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// Longer text is not compared, since the work grows with the product of the two lengths.
const LONGEST_COMPARED: usize = 64;

/// The edit distance between `a` and `b`, if it is at most `most`. One edit adds, drops or replaces
/// a character, or swaps two adjacent ones.
pub(crate) fn distance(a: &str, b: &str, most: usize) -> Option<usize> {
    let may_be_near = a.len().max(b.len()) <= LONGEST_COMPARED && a.len().abs_diff(b.len()) <= most;
    may_be_near.then(|| strsim::osa_distance(a, b)).filter(|edits| *edits <= most)
}

#[cfg(test)]
mod tests {
    use super::distance;

    #[test]
    fn each_kind_of_edit_counts_once() {
        for typed in ["descripton", "descriptiion", "discription", "descritpion"] {
            assert_eq!(distance(typed, "description", 2), Some(1), "{typed}");
        }
        assert_eq!(distance("description", "description", 2), Some(0));
        assert_eq!(distance("discripton", "description", 2), Some(2));
        assert_eq!(distance("discripton", "description", 1), None);
    }

    #[test]
    fn long_text_is_not_compared() {
        let long = "a".repeat(1 << 20);
        assert_eq!(distance(&long, "description", 2), None);
        assert_eq!(distance(&long, &long, 2), None);
    }
}
