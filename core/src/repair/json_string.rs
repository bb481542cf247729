//! Converts a JSON string into a real YAML map.

use super::{Repair, scalar};
use crate::document::Document;
use crate::document::yaml::{self, Node, Style};

impl Repair {
    /// Rewrites the JSON object in the string `value` as a YAML map. It uses block style, because
    /// not every host reads flow style.
    pub fn json_to_block(document: &Document<'_>, value: &Node) -> Option<Self> {
        let json = value.scalar().filter(|_| value.has_no_properties())?;
        let root = yaml::parse(json, 0..json.len()).ok()?.root?;
        let key = document.text()[..value.span.start].trim_ascii_end();
        if root.style != Style::Flow || root.map()?.is_empty() || !key.ends_with(':') {
            return None;
        }
        let mut block = String::new();
        write(&mut block, json, &root, &[document.newline(), "  "].concat());
        Some(Self::replace(key.len()..value.span.end, block))
    }
}

/// `margin` is a line ending followed by the indentation for this node's entries.
fn write(block: &mut String, json: &str, node: &Node, margin: &str) {
    let pairs = node.map().unwrap_or_default().iter();
    let pairs = pairs.map(|(key, value)| (scalar(key.scalar().unwrap_or_default()) + ":", value));
    let items = node.list().unwrap_or_default().iter().map(|item| ("-".into(), item));
    let before = block.len();
    for (lead, value) in pairs.chain(items) {
        block.extend([margin, &lead]);
        write(block, json, value, &[margin, "  "].concat());
    }
    if block.len() == before {
        block.extend([" ", &json[node.span.clone()]]);
    }
}
