//! Splits text into words for the search index.
//!
//! FTS5 splits at spaces and punctuation, which Chinese, Japanese and Thai do not put between
//! words. So each character of those scripts is indexed as a word, and a run of them is searched as
//! a phrase.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The words of `text` in lower case, without anything that FTS5 could take for syntax.
pub fn of(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    // Whether the current word is in a script without spaces. `None` between words.
    let mut open = None;
    for c in text.nfkc().flat_map(char::to_lowercase) {
        let kind = match open {
            _ if is_combining_mark(c) => open,
            _ => c.is_alphanumeric().then(|| is_unspaced(c)),
        };
        match (kind, words.last_mut()) {
            (None, _) => {}
            (Some(unspaced), Some(word)) if kind == open => {
                word.extend((unspaced && !is_combining_mark(c)).then_some(' '));
                word.push(c);
            }
            _ => words.push(c.into()),
        }
        open = kind;
    }
    words
}

/// The text to index instead of `text`. `None` for ASCII, which FTS5 already splits as [`of`] does.
pub fn for_index(text: &str) -> Option<String> {
    (!text.is_ascii()).then(|| of(text).join(" "))
}

/// Thai, Lao, Burmese, Khmer, kana and Han. Also Hangul, whose words take suffixes and compound.
fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c),
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3005..=0x9fff | 0xac00..=0xd7ff
        | 0xf900..=0xfaff | 0x2_0000..=0x3_ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn syntax_is_only_a_separator() {
        assert_eq!(
            of(r#"name:"Draft-notes" OR (a* ^b_c)"#),
            ["name", "draft", "notes", "or", "a", "b", "c"]
        );
        assert!(of("\"*\" -- 🦀\u{fe0f} \0").is_empty());
    }

    #[test]
    fn a_script_without_spaces_becomes_a_phrase() {
        assert_eq!(of("把PDF转换为文本，ﾃﾞｰﾀ"), ["把", "pdf", "转 换 为 文 本", "デ ー タ"]);
    }

    #[test]
    fn every_way_to_type_a_word_gives_the_same() {
        assert_eq!(of("Re\u{301}sume\u{301} ＰＤＦ🦀ﬁle"), ["résumé", "pdf", "file"]);
    }
}
