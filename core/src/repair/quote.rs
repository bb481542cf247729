//! Putting text in YAML quotes.

use super::Repair;
use crate::document::Document;
use crate::document::yaml::{self, Node};

/// `typed` as a quoted scalar. Where it can, it takes quotes that need no escapes inside them,
/// since some hosts take the quotes off and read no escapes.
pub(crate) fn quote(typed: &str) -> String {
    if typed.contains(['"', '\\']) {
        ["'", &typed.replace('\'', "''"), "'"].concat()
    } else {
        ["\"", typed, "\""].concat()
    }
}

/// `word` as a scalar: in quotes only if some parser would read it as anything but this text.
pub(crate) fn scalar(word: &str) -> String {
    let root = yaml::parse(word, 0..word.len()).ok().and_then(|parsed| parsed.root);
    let is_text =
        root.is_some_and(|node| node.scalar() == Some(word) && node.misread_as().is_none());
    if is_text { word.into() } else { quote(word) }
}

impl Repair {
    /// Makes `value` the text that is typed for it.
    pub fn quote(document: &Document<'_>, value: &Node) -> Option<Self> {
        let typed = &document.text()[value.span.clone()];
        value.has_no_properties().then(|| Self::replace(value.span.clone(), quote(typed)))
    }
}
