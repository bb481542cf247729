//! A token estimate that needs no tokenizer.

/// About four ASCII characters make a token. Other scripts cost more: about half a token for a
/// letter of two UTF-8 bytes, and a whole one for a CJK character or an emoji.
pub(crate) fn estimate(text: &str) -> u32 {
    let quarters = |byte: u8| match byte {
        0x00..=0x7f => 1,
        0x80..=0xbf => 0,
        0xc0..=0xdf => 2,
        0xe0..=0xff => 4,
    };
    text.bytes().map(quarters).sum::<u32>().div_ceil(4)
}

/// The estimate, if it is more than `limit`.
pub(crate) fn past(text: &str, limit: u32) -> Option<u32> {
    // No script costs more than a token for three bytes.
    (text.len() / 3 >= limit as usize).then(|| estimate(text)).filter(|cost| *cost > limit)
}
