//! Models how JavaScript converts YAML values.

use crate::document::yaml::{Node, Type};

/// A value as JavaScript prints it, if that is not blank.
pub(crate) fn printed(node: &Node) -> Option<String> {
    let text = node.scalar().filter(|text| !text.trim().is_empty())?;
    match node.type_of() {
        Type::Null => None,
        Type::Boolean => Some(text.to_ascii_lowercase()),
        Type::Number if !is_shortest_number(text) => Some("a number".into()),
        _ => Some(text.into()),
    }
}

fn is_shortest_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "1"));
    digits.len() <= 16
        && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
        && (whole == "0" || whole.starts_with(|c| c != '0'))
        && fraction.ends_with(|c| c != '0')
}

pub(crate) fn is_falsy(node: &Node) -> bool {
    match node.type_of() {
        Type::Null => true,
        Type::Boolean => !node.is_true(),
        Type::Number => {
            node.scalar().is_some_and(|digits| digits.bytes().all(|digit| b"+-0.".contains(&digit)))
        }
        _ => node.scalar() == Some(""),
    }
}
