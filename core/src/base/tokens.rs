//! A token estimate that needs no tokenizer.

use crate::base::text::sum_bytes;

/// About four ASCII characters make a token. Other scripts cost more: about half a token for a
/// letter of two UTF-8 bytes, and a whole one for a CJK character or an emoji.
pub(crate) fn estimate(text: &str) -> u32 {
    let quarters =
        |byte: u8| u8::from(byte < 0x80) + 2 * u8::from(byte >= 0xc0) + 2 * u8::from(byte >= 0xe0);
    sum_bytes(text, quarters).div_ceil(4) as u32
}

/// The estimate, if it is more than `limit`.
pub(crate) fn over_limit(text: &str, limit: u32) -> Option<u32> {
    // No script costs more than a token for three bytes.
    (text.len() / 3 >= limit as usize).then(|| estimate(text)).filter(|cost| *cost > limit)
}
