//! The words of a description that carry its meaning.

/// English words that nearly every description has.
fn is_filler(word: &str) -> bool {
    matches!(
        word,
        "a" | "an"
            | "and"
            | "any"
            | "are"
            | "as"
            | "ask"
            | "asked"
            | "asks"
            | "at"
            | "be"
            | "being"
            | "by"
            | "can"
            | "for"
            | "from"
            | "if"
            | "in"
            | "into"
            | "is"
            | "it"
            | "its"
            | "of"
            | "on"
            | "or"
            | "should"
            | "skill"
            | "that"
            | "the"
            | "this"
            | "to"
            | "use"
            | "used"
            | "user"
            | "users"
            | "using"
            | "want"
            | "wants"
            | "when"
            | "whenever"
            | "with"
            | "you"
            | "your"
    )
}

/// Whether `c` is of a script that puts no spaces between words, such as Chinese or Thai.
pub(super) fn is_unspaced(c: char) -> bool {
    if c.is_ascii() {
        return false;
    }
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
        || matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}

/// The words of lower-case `text`, without fillers. A run of an unspaced script is one word.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_letter = |c: char| c.is_alphanumeric() || is_unspaced(c);
    let mut rest = text;
    let all = std::iter::from_fn(move || {
        rest = &rest[rest.find(is_letter)?..];
        let unspaced = rest.starts_with(is_unspaced);
        // `C++` and `C#` are not `C`.
        let goes_on = |c| (is_letter(c) || matches!(c, '+' | '#')) && is_unspaced(c) == unspaced;
        let word;
        (word, rest) = rest.split_at(rest.find(|c| !goes_on(c)).unwrap_or(rest.len()));
        Some(word)
    });
    all.filter(|word| !is_filler(word))
}

/// `word` without its English ending, so that "merges", "merged" and "merge" are equal.
pub(super) fn stem(word: &str) -> &str {
    let without = |ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2);
    ["ing", "ed", "es", "e", "s"].into_iter().find_map(without).unwrap_or(word)
}
