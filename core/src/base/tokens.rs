//! A token estimate that needs no tokenizer.

use crate::base::text::count_by_width;

/// About four ASCII characters make a token. Other scripts cost more: about half a token for a
/// letter of two UTF-8 bytes, and a whole one for a CJK character or an emoji.
pub(crate) fn estimate(text: &str) -> u32 {
    let [ascii, two, three, four] = count_by_width(text);
    (ascii + 2 * two + 4 * (three + four)).div_ceil(4) as u32
}

/// The estimate, if it is more than `limit`.
pub(crate) fn over_limit(text: &str, limit: u32) -> Option<u32> {
    // No script costs more than a token for three bytes.
    (text.len() / 3 >= limit as usize).then(|| estimate(text)).filter(|cost| *cost > limit)
}
