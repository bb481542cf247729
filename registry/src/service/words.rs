//! Splits text into words for the search index.
//!
//! FTS5 splits at spaces and punctuation, which Chinese, Japanese and Thai do not put between
//! words. So each character of those scripts is indexed as a word, and a run of them is searched as
//! a phrase.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Names that the index would lose the symbols of, or take for plurals, and the word that the view
/// `searchable` indexes each as.
const NAMES: [(&str, &str); 6] = [
    ("c#", "csharp"),
    ("f#", "fsharp"),
    ("c++", "cpp"),
    (".net", "dotnet"),
    ("news", "news0"),
    ("ios", "ios0"),
];

/// A word as the index has it, and the bytes of the text that it came from.
pub struct Word {
    pub text: String,
    pub at: Range<usize>,
}

/// As [`of`], but without Latin accents, and with the [`NAMES`].
pub fn located(text: &str) -> Vec<Word> {
    let (mut words, mut from) = (Vec::new(), 0);
    while let Some(start) =
        skip(text, from, |byte| !byte.is_ascii_alphanumeric(), |c| !c.is_alphanumeric())
    {
        let unspaced = text[start..].starts_with(is_unspaced);
        let goes_on =
            |c: char| is_combining_mark(c) || (c.is_alphanumeric() && is_unspaced(c) == unspaced);
        let ascii_goes_on = |byte: u8| byte.is_ascii_alphanumeric() && !unspaced;
        from = skip(text, start, ascii_goes_on, goes_on).unwrap_or(text.len());
        let named =
            NAMES.iter().filter(|it| from - start <= it.0.len()).find_map(|(symbol, name)| {
                let first = start.checked_sub(symbol.starts_with('.').into())?;
                let at = first..first + symbol.len();
                let is_it = at.end >= from && text.get(at.clone())?.eq_ignore_ascii_case(symbol);
                is_it.then(|| Word { text: name.to_string(), at })
            });
        let (piece, at) = (&text[start..from], start..from);
        match named {
            Some(word) => words.push(word),
            None if piece.is_ascii() => words.push(Word { text: piece.to_ascii_lowercase(), at }),
            None => words.extend(of(piece).into_iter().map(|word| Word {
                text: word.chars().map(without_accent).collect(),
                at: at.clone(),
            })),
        }
    }
    words
}

/// The first place from `at` on that does not pass its test. A search reads hundreds of listings, and
/// testing ASCII as bytes is several times as fast.
fn skip(
    text: &str,
    mut at: usize,
    ascii: impl Fn(u8) -> bool,
    other: impl Fn(char) -> bool,
) -> Option<usize> {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        if bytes[at] < 0x80 {
            if !ascii(bytes[at]) {
                return Some(at);
            }
            at += 1;
        } else {
            let c = text[at..].chars().next()?;
            if !other(c) {
                return Some(at);
            }
            at += c.len_utf8();
        }
    }
    None
}

/// A word from [`located`], without what was added for the index.
pub fn as_written(word: &str) -> String {
    let name = NAMES.iter().find(|(name, indexed)| word == *indexed && word.starts_with(name));
    name.map_or_else(|| word.replace(' ', ""), |(name, _)| name.to_string())
}

fn without_accent(c: char) -> char {
    let is_latin = matches!(c, '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}');
    c.nfd().next().filter(|_| is_latin).unwrap_or(c)
}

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
pub fn is_unspaced(c: char) -> bool {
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
    fn a_word_knows_its_place_and_a_name_keeps_its_symbol() {
        let text = "Écrit du C#, 用C++和ASP.NET; doc#2 .network";
        let found: Vec<_> =
            located(text).into_iter().map(|it| format!("{}={}", &text[it.at], it.text)).collect();
        let expected = "Écrit=ecrit du=du C#=csharp 用=用 C++=cpp 和=和 ASP=asp .NET=dotnet doc=doc 2=2 network=network";
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn every_way_to_type_a_word_gives_the_same() {
        assert_eq!(of("Re\u{301}sume\u{301} ＰＤＦ🦀ﬁle"), ["résumé", "pdf", "file"]);
    }
}
