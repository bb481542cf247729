//! Which files are text, and what their text is. The review, the diffs and the viewer all ask here.

use std::borrow::Cow;

use encoding::DecoderTrap;
use encoding::all::UTF_8;

use crate::base::limits::DECODED_BYTES;
use crate::base::path::has_extension;

/// What an interpreter runs, whatever else the file holds.
const SCRIPTS: &str = "sh bash zsh fish ksh command ps1 psm1 bat cmd vbs py pyw js mjs cjs jsx ts \
                       tsx rb pl php lua r applescript";
/// What a model is told to read.
const DOCUMENTS: &str = "md markdown mdx txt";
/// Formats whose files are binary, however few control codes they hold.
pub(crate) const MEDIA: &str =
    "png jpg jpeg gif webp ico pdf ttf otf woff woff2 docx xlsx pptx mp3 mp4 wav";
/// Any other file is binary if more than one in so many of its bytes is a control code. In compressed or
/// random data it is one in ten.
const BYTES_PER_CONTROL: usize = 64;

/// A short file may have this many, if that is at most one byte in 16.
const STRAY_CONTROLS: usize = 8;
/// Every media format but PDF has a byte that is not text among its first so many.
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
/// A stray byte stands as U+FFFD and does not make a file binary, since a script still runs with it.
pub fn text_of<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, NoText> {
    if !is_text(path, bytes) {
        Err(NoText::Binary)
    } else if bytes.len() > DECODED_BYTES && simdutf8::basic::from_utf8(bytes).is_err() {
        Err(NoText::TooLarge)
    } else {
        Ok(decode(bytes))
    }
}

/// Whether the file at `path` is text, of any size.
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

/// Whether a file of this name is text whatever it holds.
pub fn is_named_as_text(path: &str) -> bool {
    has_extension(path, DOCUMENTS) || has_extension(path, SCRIPTS)
}

pub(crate) fn is_script(path: &str, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || has_extension(path, SCRIPTS)
}

/// The texts of two versions of a file, unless one is binary. They are equal only if the bytes are.
pub fn texts_to_compare(path: &str, versions: [&[u8]; 2]) -> Option<[String; 2]> {
    // Two different stray bytes must not both become U+FFFD.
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

/// Valid UTF-8 is borrowed, so that a skill is in memory once.
///
/// `encoding_rs` would add 100 KB to the browser's wasm, for encodings that nothing here names.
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

/// Two bytes before a script would make its text look Chinese, and a shell would still run it. Real
/// UTF-16 has no long stretch of ASCII, but for kana, in which every other byte is a `0`.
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
