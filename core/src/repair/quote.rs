//! Quotes text for YAML.

use super::Repair;
use crate::document::Document;
use crate::document::yaml::{self, Node};

/// `typed` as a quoted scalar. It prefers a quote style that needs no escapes, because some hosts
/// strip the quotes without processing escapes.
pub(crate) fn quote(typed: &str) -> String {
    if typed.contains(['"', '\\']) {
        ["'", &typed.replace('\'', "''"), "'"].concat()
    } else {
        ["\"", typed, "\""].concat()
    }
}

/// `word` as a YAML scalar, quoted only if some parser would otherwise misread it.
pub(crate) fn scalar(word: &str) -> String {
    let root = yaml::parse(word, 0..word.len()).ok().and_then(|parsed| parsed.root);
    let is_text =
        root.is_some_and(|node| node.scalar() == Some(word) && node.misread_as().is_none());
    if is_text { word.into() } else { quote(word) }
}

impl Repair {
    /// Quotes `value`, so that it is read as the literal text in the source.
    pub fn quote(document: &Document<'_>, value: &Node) -> Option<Self> {
        let typed = &document.text()[value.span.clone()];
        value.has_no_properties().then(|| Self::replace(value.span.clone(), quote(typed)))
    }
}
