//! Parses the frontmatter, falling back to one field at a time when the whole is not valid YAML.

use std::ops::Range;

use crate::base::text::{BLANK, lines};
use crate::document::yaml::{self, Deviation, Error, Node, Parsed, Type};

pub(crate) struct Frontmatter {
    /// The result of parsing the whole frontmatter.
    pub yaml: Result<Parsed, Error>,
    /// In source order, including duplicate keys.
    pub fields: Vec<Field>,
    /// Errors that belong to no field.
    pub errors: Vec<Error>,
    pub deviations: Vec<Deviation>,
}

pub(crate) struct Field {
    pub key: String,
    pub key_span: Range<usize>,
    /// The value's range in the source.
    pub span: Range<usize>,
    pub value: Result<Node, Broken>,
}

/// A value that is not valid YAML even on its own.
pub(crate) struct Broken {
    pub error: Error,
    /// The intended text: its lines joined by spaces, without a block indicator or outer quotes.
    pub intended: String,
}

impl Default for Frontmatter {
    fn default() -> Self {
        Self {
            yaml: Ok(Parsed::default()),
            fields: Vec::new(),
            errors: Vec::new(),
            deviations: Vec::new(),
        }
    }
}

impl Frontmatter {
    pub fn read(source: &str, range: Range<usize>) -> Self {
        let yaml = yaml::parse(source, range.clone());
        let mut frontmatter = Self::default();
        match &yaml {
            Ok(parsed) => frontmatter.take(parsed),
            Err(error) => {
                if !error.kind.is_limit() {
                    frontmatter.recover(source, range);
                }
                if frontmatter.all_errors().next().is_none() {
                    frontmatter.errors.push(error.clone());
                }
            }
        }
        Self { yaml, ..frontmatter }
    }

    /// Whether every key was read, so that a key missing from `fields` is really absent.
    pub fn is_complete(&self) -> bool {
        let is_map = |root: &Node| root.map().is_some();
        self.errors.is_empty() && self.root().is_none_or(is_map)
    }

    /// The root node, if the frontmatter parses and is not empty.
    pub fn root(&self) -> Option<&Node> {
        self.yaml.as_ref().ok()?.root.as_ref()
    }

    /// Every error, with the field that it is in.
    pub fn all_errors(&self) -> impl Iterator<Item = (Option<&Field>, &Error)> {
        let broken = self
            .fields
            .iter()
            .filter_map(|field| Some((Some(field), &field.value.as_ref().err()?.error)));
        broken.chain(self.errors.iter().map(|error| (None, error)))
    }

    fn take(&mut self, parsed: &Parsed) {
        self.deviations.extend_from_slice(&parsed.deviations);
        let pairs = parsed.root.as_ref().and_then(Node::map).unwrap_or_default();
        self.fields.extend(pairs.iter().map(|(key, value)| Field {
            key: key.scalar().unwrap_or_default().into(),
            key_span: key.span.clone(),
            span: value.span.clone(),
            value: Ok(value.clone()),
        }));
    }

    /// Parses each top-level entry alone.
    fn recover(&mut self, source: &str, range: Range<usize>) {
        let has_anchors = source[range.clone()].contains('&');
        for entry in entries(source, range) {
            let text = &source[entry.clone()];
            match (yaml::parse(source, entry.clone()), key_of(text)) {
                // The alias may refer to an anchor in another entry.
                (Err(error), _) if has_anchors && error.says("unknown anchor") => {}
                (Ok(parsed), _) if parsed.root.as_ref().is_none_or(|root| root.map().is_some()) => {
                    self.take(&parsed)
                }
                (Ok(parsed), key) => {
                    let at = parsed.root.map_or(entry.start, |root| root.span.start);
                    let error =
                        Error { at, kind: yaml::ErrorKind::Syntax("expected a key".into()) };
                    self.add_broken(source, entry, key, error);
                }
                (Err(error), key) => self.add_broken(source, entry, key, error),
            }
        }
    }

    fn add_broken(&mut self, source: &str, entry: Range<usize>, key: Option<&str>, error: Error) {
        let Some(key) = key else { return self.errors.push(error) };
        let after_colon = source[entry.clone()].split_once(':').map_or("", |(_, rest)| rest);
        let start = entry.end - after_colon.trim_start().len();
        let typed = without_last_comments(after_colon).trim();
        self.fields.push(Field {
            key: key.into(),
            key_span: entry.start..entry.start + key.len(),
            span: start..start + typed.len(),
            value: Err(Broken { error, intended: intended_text(typed) }),
        });
    }
}

impl Field {
    pub fn node(&self) -> Option<&Node> {
        self.value.as_ref().ok()
    }

    /// The value as text. A number or a boolean counts as text; a list, a map or null does not.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Ok(node) => node.scalar().filter(|_| node.type_of() != Type::Null),
            Err(broken) => Some(&broken.intended),
        }
    }

    /// The range from the key to the end of the value.
    pub fn whole(&self) -> Range<usize> {
        self.key_span.start..self.span.end
    }

    /// The range that a finding highlights: the value, or the key if there is no value.
    pub fn mark(&self) -> Range<usize> {
        if self.span.is_empty() { self.key_span.clone() } else { self.span.clone() }
    }
}

/// The key that `text` starts with, if it is a simple one and a colon follows it.
pub(crate) fn key_of(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_.-".contains(c));
    let key = &text[..text.len() - rest.len()];
    (!key.is_empty() && rest.trim_start_matches(BLANK).starts_with(':')).then_some(key)
}

/// Splits `range` before each line that starts with a key.
fn entries(source: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let keyed = lines(&source[range.clone()]).skip(1).filter(|line| key_of(line.text).is_some());
    let starts = keyed.map(|line| range.start + line.start);
    let cuts: Vec<_> = [range.start].into_iter().chain(starts).chain([range.end]).collect();
    cuts.array_windows().map(|&[start, end]| start..end).collect()
}

fn without_last_comments(text: &str) -> &str {
    let counts = |text: &str| !text.starts_with('#') && !text.trim().is_empty();
    let last = lines(text).filter(|line| line.start == 0 || counts(line.text)).last();
    &text[..last.map_or(0, |line| line.span().end)]
}

/// Recovers the intended text of a value that is not valid YAML.
pub(crate) fn intended_text(typed: &str) -> String {
    let mut lines =
        lines(typed).map(|line| line.text.trim()).filter(|line| !line.is_empty()).peekable();
    lines.next_if(|line| matches!(*line, "|" | "|-" | "|+" | ">" | ">-" | ">+"));
    let text = lines.collect::<Vec<_>>().join(" ");
    let inner = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    inner.map(str::to_owned).unwrap_or(text)
}
