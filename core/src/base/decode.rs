//! Decides which files are text, and decodes them. The review rules, the diffs and the viewer all
//! use this one definition.

use std::borrow::Cow;

use encoding::DecoderTrap;
use encoding::all::UTF_8;

use crate::base::limits::DECODED_BYTES;
use crate::base::path::has_extension;

/// Extensions of scripts. An interpreter runs these even if they contain binary bytes.
const SCRIPTS: &str = "sh bash zsh fish ksh command ps1 psm1 bat cmd vbs py pyw js mjs cjs jsx ts \
                       tsx rb pl php lua r applescript";
/// Extensions of documents that a model reads.
const DOCUMENTS: &str = "md markdown mdx txt";
/// Extensions of binary formats, whose files may still have few control characters.
pub(crate) const MEDIA: &str =
    "png jpg jpeg gif webp ico pdf ttf otf woff woff2 docx xlsx pptx mp3 mp4 wav";
/// Any other file is binary if it has more than one control character per this many bytes.
/// Compressed or random data has about one in ten.
const BYTES_PER_CONTROL: usize = 64;

/// A short file may have this many control characters, up to one byte in 16.
const STRAY_CONTROLS: usize = 8;
/// Every media format except PDF has a non-text byte within this many bytes of its start.
const MAGIC_BYTES: usize = 20;

/// Why a file has no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoText {
    /// It is a picture, an archive, a compiled program or other data.
    Binary,
    /// It is not UTF-8, and is larger than [`DECODED_BYTES`].
    TooLarge,
}

/// The text of the file at `path`: UTF-8, or UTF-16 after a byte order mark.
///
/// An invalid byte becomes U+FFFD and does not make the file binary, because a script would still
/// run.
pub fn text_of<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, NoText> {
    if !is_text(path, bytes) {
        Err(NoText::Binary)
    } else if bytes.len() > DECODED_BYTES && simdutf8::basic::from_utf8(bytes).is_err() {
        Err(NoText::TooLarge)
    } else {
        Ok(decode(bytes))
    }
}

/// Whether the file at `path` is text. Unlike [`text_of`], this has no size limit.
pub fn is_text(path: &str, bytes: &[u8]) -> bool {
    let is_media = || {
        let has_mark =
            bytes.starts_with(b"%PDF") || bytes.iter().take(MAGIC_BYTES).any(|it| !is_plain(it));
        has_extension(path, MEDIA) && has_mark && simdutf8::basic::from_utf8(bytes).is_err()
    };
    is_named_as_text(path)
        || is_script(path, bytes)
        || ((is_utf16(bytes) || has_few_controls(bytes)) && !is_media())
}

/// Whether the file's extension alone makes it text, whatever its content.
pub fn is_named_as_text(path: &str) -> bool {
    has_extension(path, DOCUMENTS) || has_extension(path, SCRIPTS)
}

pub(crate) fn is_script(path: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || has_extension(path, SCRIPTS)
}

/// Decodes two versions of a file for a diff, or returns `None` if either is binary. The texts are
/// equal only if the bytes are.
pub fn texts_to_compare(path: &str, versions: [&[u8]; 2]) -> Option<[String; 2]> {
    // Escape invalid bytes, so that two different ones do not both become U+FFFD.
    let escaped = |bytes: &[u8]| -> String {
        bytes
            .utf8_chunks()
            .map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii()))
            .collect()
    };
    let shown = |bytes: &[u8]| if is_utf16(bytes) { decode(bytes).into() } else { escaped(bytes) };
    versions.iter().all(|bytes| is_text(path, bytes)).then(|| match versions.map(shown) {
        [old, new] if old == new && versions[0] != versions[1] => versions.map(escaped),
        texts => texts,
    })
}

/// Decodes UTF-8 or UTF-16. Valid UTF-8 is borrowed, not copied.
///
/// `encoding_rs` would add 100 KB to the browser's wasm for encodings that are never used here.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match simdutf8::basic::from_utf8(bytes) {
        Ok(text) => text.strip_prefix('\u{feff}').unwrap_or(text).into(),
        Err(_) if !is_utf16(bytes) => {
            String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
                .into_owned()
                .into()
        }
        Err(_) => encoding::decode(bytes, DecoderTrap::Replace, UTF_8).0.unwrap_or_default().into(),
    }
}

/// Whether `bytes` are really UTF-16. A BOM is not enough: put before an ASCII script, it makes the
/// text decode as Chinese while a shell still runs it. Real UTF-16 has no long run of ASCII bytes,
/// except in kana, where every other byte is the digit `0`.
fn is_utf16(bytes: &[u8]) -> bool {
    let mut stretches = bytes.split(|byte| !is_plain(byte) || *byte == b'0');
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) && stretches.all(|it| it.len() < 24)
}

fn is_plain(byte: &u8) -> bool {
    byte.is_ascii_graphic() || byte.is_ascii_whitespace()
}

pub(crate) fn has_few_controls(bytes: &[u8]) -> bool {
    // Tabs, line ends, form feeds and a terminal's escapes belong in text.
    let is_control = |byte: u8| byte < 0x20 && !matches!(byte, b'\t'..=b'\r' | 0x1b);
    let mut room = (bytes.len() / BYTES_PER_CONTROL).max(STRAY_CONTROLS.min(bytes.len() / 16));
    bytes.chunks(4096).all(|piece| {
        let controls = crate::base::text::sum_bytes(piece, |byte| is_control(byte).into());
        room.checked_sub(controls).map(|left| room = left).is_some()
    })
}
