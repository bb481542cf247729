//! The names that clients and devices give themselves.

use skillpin_core::hidden_text;

use crate::limits::CLIENT_NAME_CHARS;

/// `name` on one short line, without what a person could not see. `None` if nothing is left.
pub fn label(name: &str) -> Option<String> {
    let (mut shown, mut start) = (String::new(), 0);
    for run in hidden_text(name) {
        shown += &name[start..run.start];
        start = run.end;
    }
    shown += &name[start..];
    let words = shown.split(|c: char| c.is_whitespace() || c.is_control());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    (!line.is_empty()).then(|| line.chars().take(CLIENT_NAME_CHARS).collect())
}
