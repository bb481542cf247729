//! How near two spellings are.

/// `text` in lower case, without what is neither a letter nor a digit.
pub(crate) fn bare(text: &str) -> String {
    bare_chars(text).collect()
}

pub(crate) fn bare_chars(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}

/// How many slips of the hand turn `a` into `b`, if at most `most` do. A slip adds, drops or
/// replaces a byte, or swaps two neighbours. The work grows fourfold with each one allowed.
pub(crate) fn distance(a: &str, b: &str, most: usize) -> Option<usize> {
    (0..=most).find(|&slips| within(a.as_bytes(), b.as_bytes(), slips))
}

fn within(a: &[u8], b: &[u8], slips: usize) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[same..], &b[same..]);
    let after = |in_a, in_b| within(&a[in_a..], &b[in_b..], slips - 1);
    match (a, b) {
        ([], rest) | (rest, []) => rest.len() <= slips,
        _ if slips == 0 => false,
        ([a0, a1, ..], [b0, b1, ..]) if a0 == b1 && a1 == b0 && after(2, 2) => true,
        _ => after(1, 1) || after(1, 0) || after(0, 1),
    }
}

#[cfg(test)]
mod tests {
    use super::distance;

    #[test]
    fn each_kind_of_slip_counts_once() {
        for typed in ["descripton", "descriptiion", "discription", "descritpion"] {
            assert_eq!(distance(typed, "description", 2), Some(1), "{typed}");
        }
        assert_eq!(distance("description", "description", 2), Some(0));
        assert_eq!(distance("discripton", "description", 2), Some(2));
        assert_eq!(distance("discripton", "description", 1), None);
    }
}
