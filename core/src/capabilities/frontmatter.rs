//! The hooks and the allowed tools in a frontmatter.

use super::config::{each_action, flatten};
use super::{Found, Visit};
use crate::CapabilityKind::{AllowedTools, Hook};
use crate::document::Document;
use crate::document::yaml::Node;
use crate::hosts::claude_code;

/// Tools that cannot run a program, change a file or reach the network.
const READING_TOOLS: &str = "Read Grep Glob LS NotebookRead TodoRead TodoWrite AskUserQuestion";

/// Whether an allowed tool, such as `Read(docs/*)`, can only read.
pub(crate) fn only_reads(tool: &str) -> bool {
    let name = tool.split('(').next().unwrap_or(tool);
    READING_TOOLS.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn each(document: &Document<'_>, automatic: bool, visit: &mut Visit<'_>) {
    let (source, text) = (&document.source, document.text());
    let front = claude_code::frontmatter(text).map_or("", |front| &text[front]);
    let written = document.fences.as_ref().map_or("", |fences| &text[fences.inside.clone()]);
    // Claude Code acts on what it parses. Where that may differ from our parse, ask its model.
    let root = document.frontmatter.root().filter(|_| front.trim() == written.trim());
    let repaired = root.is_none().then(|| claude_code::parse_with_repairs(front)).flatten();
    // It also reads what is past our limits, and takes the key `[hooks]` for `hooks`.
    let nodes = root.or(repaired.as_ref()).into_iter().flat_map(Node::descendants);
    let is_unclear = nodes.filter_map(Node::map).flatten().any(|(key, _)| key.list().is_some())
        || (root.is_none() && claude_code::is_past_limits(front));
    for (key, kind) in [("hooks", Hook), ("allowed-tools", AllowedTools)] {
        let field = document.field(key);
        let span = field.map(|field| field.mark());
        let whole = Found { span, ..Found::file(kind, automatic && kind == Hook, source) };
        let mut values = Vec::new();
        // An escape can spell any key.
        if is_unclear && (front.contains(key) || (kind == Hook && front.contains('\\'))) {
            visit(&Found { text: key, settings: front, ..whole });
            continue;
        }
        match root.or(repaired.as_ref()) {
            Some(root) => values_of(root, key, &mut values),
            // Its parser may accept what ours does not, so an unreadable field counts.
            None if front.lines().any(|line| {
                line.trim_start_matches(['"', '\'', '[', '{', '?', ' ']).starts_with(key)
            }) =>
            {
                values.extend(field.and_then(|field| field.node()));
                if values.is_empty() {
                    let text = field.and_then(|field| field.text()).unwrap_or(key);
                    visit(&Found { text, settings: front, ..whole.clone() });
                }
            }
            None => {}
        }
        for value in values {
            match kind {
                Hook => hooks(value, root.is_some(), &whole, visit),
                _ => tools(value, &whole, visit),
            }
        }
    }
}

/// The values of `key` in a map, and in the maps that YAML's `<<` merges into it.
fn values_of<'n>(node: &'n Node, key: &str, values: &mut Vec<&'n Node>) {
    node.list().unwrap_or_default().iter().for_each(|item| values_of(item, key, values));
    for (name, value) in node.map().unwrap_or_default() {
        match name.scalar() {
            Some("<<") => values_of(value, key, values),
            name => values.extend(Some(value).filter(|_| name == Some(key))),
        }
    }
}

fn hooks(value: &Node, is_placed: bool, whole: &Found<'_>, visit: &mut Visit<'_>) {
    // No host that we model runs hooks of another shape, but some other tool may.
    if each_action(value, is_placed, whole, visit) == 0 && value.keys().next().is_some() {
        let mut text = String::new();
        flatten(value, " ", &mut text);
        visit(&Found { automatic: false, text: text.trim_end(), ..whole.clone() });
    }
}

/// Commas and white space separate tools, except in parentheses: `Read, Bash(git add *)`.
fn tools(value: &Node, whole: &Found<'_>, visit: &mut Visit<'_>) {
    let items = value.list().unwrap_or(std::slice::from_ref(value));
    for text in items.iter().filter_map(Node::scalar) {
        let mut is_inside = false;
        let is_separator = |c: char| {
            is_inside = c == '(' || (is_inside && c != ')');
            !is_inside && (c == ',' || c.is_whitespace())
        };
        for text in text.split(is_separator).filter(|tool| !tool.is_empty()) {
            visit(&Found { text, ..whole.clone() });
        }
    }
}
