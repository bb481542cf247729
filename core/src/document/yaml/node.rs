//! The nodes of the YAML tree.

use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    /// The value's range in the source, including quotes or a block indicator. Empty if there is no
    /// value.
    pub span: Range<usize>,
    pub value: Value,
    pub style: Style,
    /// `!name`, or `!!str` and the like for YAML's own tags.
    pub tag: Option<Rc<str>>,
    pub has_anchor: bool,
    /// An alias shares its anchor's value, and has a span of its own.
    pub is_alias: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Scalar(Rc<str>),
    List(Rc<[Node]>),
    Map(Rc<[(Node, Node)]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// A scalar without quotes, or a list or map that is laid out by indentation.
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A scalar after `|` or `>`.
    Block,
    /// A list or map in brackets.
    Flow,
}

impl Node {
    /// The root of an empty document.
    pub fn empty() -> Self {
        let value = Value::Scalar("".into());
        Self {
            span: 0..0,
            value,
            style: Style::Plain,
            tag: None,
            has_anchor: false,
            is_alias: false,
        }
    }

    /// Whether the node has no tag or anchor and is not an alias, so its span can be replaced
    /// safely.
    pub fn has_no_properties(&self) -> bool {
        self.tag.is_none() && !self.has_anchor && !self.is_alias
    }

    /// A scalar's characters, whatever type a schema would give them.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn map(&self) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Map(pairs) => Some(pairs),
            _ => None,
        }
    }

    /// The value of `key` in a map: the last one, if it is given twice.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let (_, value) = self.map()?.iter().rfind(|(name, _)| name.scalar() == Some(key))?;
        Some(value)
    }

    /// The keys of a map that are scalars.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.map().unwrap_or_default().iter().filter_map(|(key, _)| key.scalar())
    }

    /// This node and every key and value inside it, in source order. Aliases are not entered.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = Vec::with_capacity(32);
        waiting.push(self);
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            match &node.value {
                Value::List(items) if !node.is_alias => waiting.extend(items.iter().rev()),
                Value::Map(pairs) if !node.is_alias => {
                    waiting.extend(pairs.iter().rev().flat_map(|(key, value)| [value, key]));
                }
                _ => {}
            }
            Some(node)
        })
    }

    /// The duplicate keys of every map, at any depth.
    pub fn repeated_keys(&self) -> impl Iterator<Item = &Node> {
        let maps = self.descendants().filter(|node| !node.is_alias).filter_map(Node::map);
        maps.flat_map(|pairs| {
            let mut seen = std::collections::BTreeSet::new();
            let keys = pairs.iter().map(|(key, _)| key);
            keys.filter(move |key| key.scalar().is_some_and(|name| !seen.insert(name)))
        })
    }
}
