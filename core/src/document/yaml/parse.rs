//! Builds the tree from parser events, enforcing the limits on depth and alias expansion.

use std::ops::Range;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, Tag};

use super::deviation::{self, Deviation, Patch};
use super::{Node, Style, Value, simple};
use crate::base::limits::{FRONTMATTER_BYTES, YAML_DEPTH, YAML_EXPANSION};
use crate::base::sort::sort_by;
use crate::base::text::BLANK;

/// Recovering from a deviation costs another parse, so their number is limited.
const MAX_DEVIATIONS: usize = 32;
/// Hosts accept a BOM inside a value, but `saphyr_parser` rejects it. So it is replaced with a
/// Unicode noncharacter while parsing.
const BOM: char = '\u{feff}';
const BOM_SUBSTITUTE: char = '\u{fdd0}';

#[derive(Clone, Debug, Default)]
pub(crate) struct Parsed {
    /// `None` if there are only comments and blank lines.
    pub root: Option<Node>,
    pub deviations: Vec<Deviation>,
}

#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub at: usize,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// The parser's error message.
    Syntax(String),
    SecondDocument,
    TooLarge,
    TooDeep,
    TooManyAliases,
}

impl Error {
    /// Whether the parser's message contains `words`.
    pub fn says(&self, words: &str) -> bool {
        matches!(&self.kind, ErrorKind::Syntax(message) if message.contains(words))
    }
}

impl ErrorKind {
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::TooLarge | Self::TooDeep | Self::TooManyAliases)
    }
}

/// Parses a range of `source`. All offsets in the result are relative to `source`.
pub(crate) fn parse(source: &str, range: Range<usize>) -> Result<Parsed, Error> {
    let (text, base) = (&source[range.clone()], range.start);
    if text.len() > FRONTMATTER_BYTES {
        return Err(Error { at: base, kind: ErrorKind::TooLarge });
    }
    match simple::parse(text, base) {
        Some(root) => Ok(Parsed { root: Some(root), deviations: Vec::new() }),
        None => parse_in_full(source, range),
    }
}

fn parse_in_full(source: &str, range: Range<usize>) -> Result<Parsed, Error> {
    let (text, base) = (&source[range.clone()], range.start);
    // The parser skips an end marker at the very start, where it closes an empty first document.
    if text
        .trim_start()
        .strip_prefix("...")
        .is_some_and(|rest| rest.starts_with(['\n', '\r']) && !rest.trim().is_empty())
    {
        return Err(Error { at: base, kind: ErrorKind::SecondDocument });
    }
    let mut deviations: Vec<Deviation> = Vec::new();
    let mut patches = Vec::new();
    loop {
        let input = patched(text, base, &patches);
        let error = match (Builder { source, input: &input, end: range.end, ..Builder::default() })
            .build()
        {
            Ok(root) => {
                for Deviation { kind, span } in
                    root.iter().flat_map(|root| deviation::accepted_by_parser(text, base, root))
                {
                    let span = base + span.start..base + span.end;
                    if deviations.len() < MAX_DEVIATIONS
                        && deviations.iter().all(|deviation| deviation.span != span)
                    {
                        deviations.push(Deviation { kind, span });
                    }
                }
                return Ok(Parsed { root, deviations });
            }
            Err(error) => error,
        };
        let recovered = match &error.kind {
            ErrorKind::Syntax(message) => deviation::recover(text, error.at - base, message),
            _ => None,
        };
        let Some((Deviation { kind, span }, more)) = recovered else { return Err(error) };
        let span = base + span.start..base + span.end;
        if deviations.len() == MAX_DEVIATIONS
            || deviations.iter().any(|deviation| deviation.span == span)
        {
            return Err(error);
        }
        deviations.push(Deviation { kind, span });
        patches.extend(more);
        sort_by(&mut patches, |a, b| a.span.start.cmp(&b.span.start));
    }
}

/// The parser's input with `patches` applied, each character paired with its source offset.
fn patched(text: &str, base: usize, patches: &[Patch]) -> Vec<(char, u32)> {
    if patches.is_empty() && text.is_ascii() {
        return text.bytes().map(char::from).zip(base as u32..(base + text.len()) as u32).collect();
    }
    let mut input = Vec::with_capacity(text.len());
    let mut patches = patches.iter().peekable();
    let mut resume = 0;
    for (at, c) in text.char_indices() {
        while let Some(patch) = patches.next_if(|patch| patch.span.start <= at) {
            input.extend(patch.with.chars().map(|c| (c, (base + at) as u32)));
            resume = resume.max(patch.span.end);
        }
        if at >= resume {
            input.push((if c == BOM { BOM_SUBSTITUTE } else { c }, (base + at) as u32));
        }
    }
    input
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    input: &'a [(char, u32)],
    end: usize,
    open: Vec<Open>,
    /// Indexed by the parser's anchor ID.
    anchors: Vec<Option<(Node, ExpandedSize)>>,
    /// The total expanded size of the aliases so far.
    expansion: usize,
    root: Option<Node>,
}

/// A list or map that is still being parsed.
struct Open {
    node: Node,
    anchor: usize,
    children: Vec<Node>,
    size: ExpandedSize,
}

/// A node's size and depth with its aliases expanded.
#[derive(Clone, Copy)]
struct ExpandedSize {
    weight: usize,
    depth: usize,
}

impl Builder<'_> {
    fn build(mut self) -> Result<Option<Node>, Error> {
        let mut parser = Parser::new_from_iter(self.input.iter().map(|&(c, _)| c));
        while let Some(event) = parser.next_event() {
            let (event, span) = event.map_err(|error| Error {
                at: self.offset(error.marker()),
                kind: match error.info() {
                    // The parser reads ahead in flow style, and so meets its own limit before ours.
                    "recursion limit exceeded" => ErrorKind::TooDeep,
                    message => ErrorKind::Syntax(message.into()),
                },
            })?;
            self.take(event, span).map_err(|kind| Error { at: self.offset(&span.start), kind })?;
        }
        Ok(self.root)
    }

    fn offset(&self, marker: &Marker) -> usize {
        self.input.get(marker.index()).map_or(self.end, |&(_, at)| at as usize)
    }

    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), ErrorKind> {
        let start = self.offset(&span.start);
        let span = start..self.offset(&span.end).max(start);
        match event {
            Event::DocumentStart(_) if self.root.is_some() => {
                return Err(ErrorKind::SecondDocument);
            }
            Event::Scalar(text, style, anchor, tag) => {
                let (style, span) = self.scalar_extent(&text, style, span);
                let size = ExpandedSize { weight: 1 + text.len(), depth: 0 };
                let has_bom = !text.is_ascii() && self.source[span.clone()].contains(BOM);
                let text = if has_bom {
                    text.replace(BOM_SUBSTITUTE, "\u{feff}").into()
                } else {
                    text.into()
                };
                let node = node(Value::Scalar(text), style, span, anchor, tag.as_deref());
                self.add(node, anchor, size);
            }
            Event::Alias(anchor) => {
                // An alias inside its own anchor would expand for ever.
                let known = self.anchors.get(anchor).cloned().flatten();
                let (node, size) = known.ok_or(ErrorKind::TooManyAliases)?;
                self.expansion += size.weight;
                if self.expansion > YAML_EXPANSION {
                    return Err(ErrorKind::TooManyAliases);
                } else if self.open.len() + size.depth > YAML_DEPTH {
                    return Err(ErrorKind::TooDeep);
                }
                self.add(Node { span, has_anchor: false, is_alias: true, ..node }, 0, size);
            }
            Event::SequenceStart(anchor, tag) => {
                self.begin(Value::List(Rc::default()), span, anchor, tag.as_deref())?;
            }
            Event::MappingStart(anchor, tag) => {
                self.begin(Value::Map(Rc::default()), span, anchor, tag.as_deref())?;
            }
            Event::SequenceEnd | Event::MappingEnd => self.finish(start),
            _ => {}
        }
        Ok(())
    }

    /// A scalar's exact style and span. The parser's spans include trailing blanks and comments,
    /// and an absent value gets the next token's span.
    fn scalar_extent(
        &self,
        text: &str,
        style: ScalarStyle,
        span: Range<usize>,
    ) -> (Style, Range<usize>) {
        let typed = &self.source[span.clone()];
        let (style, length) = match style {
            ScalarStyle::Plain if text.is_empty() => {
                let before = self.open.last().and_then(|open| open.children.last());
                let at = before.map_or(span.start, |node| node.span.end);
                return (Style::Plain, at..at);
            }
            ScalarStyle::Plain => (Style::Plain, None),
            ScalarStyle::SingleQuoted => (Style::SingleQuoted, deviation::quoted_length(typed)),
            ScalarStyle::DoubleQuoted => (Style::DoubleQuoted, deviation::quoted_length(typed)),
            ScalarStyle::Literal | ScalarStyle::Folded => {
                (Style::Block, Some(typed.trim_end().len()))
            }
        };
        (style, span.start..span.start + length.unwrap_or(typed.len()))
    }

    fn begin(
        &mut self,
        value: Value,
        span: Range<usize>,
        anchor: usize,
        tag: Option<&Tag>,
    ) -> Result<(), ErrorKind> {
        if self.open.len() == YAML_DEPTH {
            return Err(ErrorKind::TooDeep);
        }
        let style = if self.source[span.clone()].starts_with(['[', '{']) {
            Style::Flow
        } else {
            Style::Plain
        };
        let before = self.source[..span.start].trim_end_matches(BLANK);
        if style == Style::Plain
            && before.ends_with(['\n', '\r'])
            && self.source[before.len()..span.start].contains('\t')
        {
            return Err(ErrorKind::Syntax("a tab indents this line".into()));
        }
        let node = node(value, style, span, anchor, tag);
        self.open.push(Open {
            node,
            anchor,
            children: Vec::new(),
            size: ExpandedSize { weight: 1, depth: 1 },
        });
        Ok(())
    }

    fn finish(&mut self, at: usize) {
        let Some(Open { mut node, anchor, children, size }) = self.open.pop() else { return };
        node.span.end = match (node.style, children.last()) {
            (Style::Flow, _) if self.source[at..].starts_with([']', '}']) => at + 1,
            (_, last) => last.map_or(0, |last| last.span.end).max(node.span.start),
        };
        node.value = if node.list().is_some() {
            Value::List(children.into())
        } else {
            let mut children = children.into_iter();
            Value::Map(std::iter::from_fn(|| children.next().zip(children.next())).collect())
        };
        self.add(node, anchor, size);
    }

    fn add(&mut self, node: Node, anchor: usize, size: ExpandedSize) {
        if anchor > 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some((node.clone(), size));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.size.weight += size.weight;
                parent.size.depth = parent.size.depth.max(size.depth + 1);
                parent.children.push(node);
            }
            None => self.root = Some(node),
        }
    }
}

fn node(value: Value, style: Style, span: Range<usize>, anchor: usize, tag: Option<&Tag>) -> Node {
    let tag = tag.map(|tag| {
        let handle = if tag.is_yaml_core_schema() { "!!" } else { &tag.handle };
        format!("{handle}{}", tag.suffix).into()
    });
    Node { span, value, style, tag, has_anchor: anchor > 0, is_alias: false }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simple_yaml_is_read_as_the_full_parser_reads_it() {
        let odd: Vec<char> =
            " :#-?,[]{}&*!|>%@`'\"\\~=<.\t\r\n\0\u{85}\u{a0}\u{2028}\u{feff}\u{fdd0}é中😀"
                .chars()
                .collect();
        let mut random = fastrand::Rng::with_seed(1);
        let (mut taken, mut nested) = (0, 0);
        for _ in 0..20_000 {
            let (mut text, mut indent) = (String::new(), 0);
            for _ in 0..random.usize(1..5) {
                let value =
                    random.choice(["", "", " a b", " 1", " \"a b\"", " 'a b'", " ''", " 中 b"]);
                text +=
                    &format!("{}key{}:{}\n", " ".repeat(indent), random.u8(..3), value.unwrap());
                indent = match value {
                    Some("") => indent + random.usize(..3),
                    _ => indent.saturating_sub(random.usize(..3)),
                };
            }
            for _ in 0..random.usize(..3) {
                let at = text.floor_char_boundary(random.usize(..=text.len()));
                text.insert(at, odd[random.usize(..odd.len())]);
            }
            let end = if random.bool() { text.len() } else { text.trim_end_matches('\n').len() };
            let (source, range) = (format!("---\n{text}---\n"), 4..4 + end);
            if let Some(root) = simple::parse(&source[range.clone()], range.start) {
                taken += 1;
                nested += usize::from(root.descendants().filter_map(Node::map).count() > 1);
                let simple: Result<_, Error> =
                    Ok(Parsed { root: Some(root), deviations: Vec::new() });
                let full = parse_in_full(&source, range);
                assert_eq!(format!("{simple:?}"), format!("{full:?}"), "{text:?}");
            }
        }
        assert!(taken > 3000 && nested > 300, "{taken}, {nested}");
    }
}
