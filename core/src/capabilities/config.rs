//! Reads the hooks and the servers out of parsed YAML or JSON.

use super::{Found, Visit};
use crate::document::yaml::{Node, Value};

/// The keys that say what a hook or a server does, in the order in which they are shown.
const ACTIONS: [&str; 8] =
    ["command", "bash", "powershell", "args", "url", "httpUrl", "tool", "prompt"];

/// Visits each hook or server in `node` as a variation of `whole`, and returns how many there are.
/// The nodes' spans are used only if `is_placed`.
pub(super) fn each_action(
    node: &Node,
    is_placed: bool,
    whole: &Found<'_>,
    visit: &mut Visit<'_>,
) -> usize {
    let mut count = 0;
    walk(node, "", "", &mut |name, settings, action| {
        let parts: Vec<_> = ACTIONS.iter().filter_map(|key| action.get(key)).collect();
        let mut text = if name.is_empty() { String::new() } else { format!("{name}: ") };
        parts.iter().for_each(|part| flatten(part, " ", &mut text));
        let mut settings = settings.to_owned();
        flatten(action, "\0", &mut settings);
        let span = parts.first().filter(|_| is_placed).map(|part| part.span.clone());
        let span = span.or(whole.span.clone());
        visit(&Found { text: text.trim_end(), settings: &settings, span, ..*whole });
        count += 1;
    });
    count
}

/// Finds the maps that describe an action. `name` is the event or the server that they are under,
/// and `matcher` selects the tools that a hook fires for.
fn walk(node: &Node, name: &str, matcher: &str, visit: &mut dyn FnMut(&str, &str, &Node)) {
    match &node.value {
        Value::Scalar(_) => {}
        Value::List(items) => items.iter().for_each(|item| walk(item, name, matcher, visit)),
        Value::Map(pairs) => {
            if ACTIONS.iter().any(|key| node.get(key).is_some_and(|it| it.map().is_none())) {
                visit(name, matcher, node);
            }
            let matcher = short(node.get("matcher")).unwrap_or(matcher);
            for (key, value) in pairs.iter() {
                let is_wrapper = |key: &&str| matches!(*key, "hooks" | "mcpServers" | "<<");
                let name = short(Some(key)).filter(|key| !is_wrapper(key)).unwrap_or(name);
                walk(value, name, matcher, visit);
            }
        }
    }
}

/// The start of a scalar that is repeated for every action under it.
fn short(node: Option<&Node>) -> Option<&str> {
    node?.scalar().map(|text| &text[..text.floor_char_boundary(256)])
}

/// Appends every scalar in `node`, each followed by `separator`.
pub(super) fn flatten(node: &Node, separator: &str, text: &mut String) {
    match &node.value {
        Value::Scalar(scalar) => text.extend([scalar, separator]),
        Value::List(items) => items.iter().for_each(|item| flatten(item, separator, text)),
        Value::Map(pairs) => (pairs.iter().flat_map(|(key, value)| [key, value]))
            .for_each(|node| flatten(node, separator, text)),
    }
}
