//! How the YAML parsers that hosts use differ from one another.

use std::ops::Range;

use super::Tabs;
use crate::base::message::quoted;
use crate::document::Document;
use crate::document::yaml::DeviationKind::*;
use crate::document::yaml::{self, DeviationKind, Error, ErrorKind, Node, Parsed, Style};

/// A YAML parser, described by what it accepts.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub deviations: &'static [DeviationKind],
    pub repeated_keys: bool,
    /// Tags such as `!env`, which no schema defines.
    pub unknown_tags: bool,
    /// Control characters, other than a tab and the line ends.
    pub controls: bool,
    /// Whether U+0085, U+2028 and U+2029 end a line, as in YAML 1.1.
    pub unicode_line_ends: bool,
    pub tabs: Tabs,
    /// A colon with no key before it.
    pub empty_keys: bool,
    /// Flow style (brackets), anchors and tags.
    pub flow_and_properties: bool,
}

/// A parse error, as a host would hit it.
#[derive(Clone)]
pub(crate) struct Fault {
    pub at: usize,
    pub cause: String,
}

impl Dialect {
    /// The npm package `yaml`.
    pub const NPM_YAML: Self = Self {
        deviations: &[OutdentedBracket, SurrogatePair],
        repeated_keys: false,
        unknown_tags: true,
        controls: true,
        unicode_line_ends: false,
        tabs: Tabs::Standard,
        empty_keys: true,
        flow_and_properties: true,
    };
    /// The npm package `js-yaml`.
    pub const JS_YAML: Self = Self {
        deviations: &[
            OutdentedBracket,
            OutdentedBrackets,
            OutdentedFlow,
            OutdentedQuote,
            CloseComment,
            SurrogatePair,
            TabAfterBlock,
        ],
        unknown_tags: false,
        empty_keys: false,
        controls: false,
        ..Self::NPM_YAML
    };
    /// libyaml and its ports: serde_yaml, Go's yaml.v3 and PyYAML.
    pub const LIBYAML: Self = Self {
        deviations: &[
            OutdentedBracket,
            OutdentedBrackets,
            OutdentedFlow,
            OutdentedQuote,
            CloseComment,
        ],
        controls: false,
        unicode_line_ends: true,
        tabs: Tabs::NotBeforeTokens,
        empty_keys: false,
        ..Self::NPM_YAML
    };
    /// The subset that every full YAML parser accepts, provided that the text has no tabs.
    const COMMON: Self = Self {
        deviations: &[],
        repeated_keys: false,
        unknown_tags: false,
        controls: false,
        unicode_line_ends: true,
        tabs: Tabs::Standard,
        empty_keys: false,
        flow_and_properties: true,
    };

    /// Parses `text` from scratch, for a host that has rewritten the frontmatter.
    pub fn parse(self, text: &str) -> Result<Node, Fault> {
        self.judge(text, 0..text.len(), &yaml::parse(text, 0..text.len()))
    }

    pub(super) fn judge(
        self,
        source: &str,
        range: Range<usize>,
        parsed: &Result<Parsed, Error>,
    ) -> Result<Node, Fault> {
        let fault = |at: usize, cause: &str| Err(Fault { at, cause: cause.into() });
        let parsed = parsed
            .as_ref()
            .map_err(|error| Fault { at: error.at, cause: cause_of(source, error).into() })?;
        if let Some(deviation) =
            parsed.deviations.iter().find(|deviation| !self.deviations.contains(&deviation.kind))
        {
            return fault(deviation.span.start, deviation.kind.phrase());
        }
        if !self.controls
            && let Some(at) = yaml::first_unprintable(&source[range.clone()])
        {
            return fault(range.start + at, "it holds a control character");
        }
        let Some(root) = &parsed.root else { return Ok(Node::empty()) };
        if let Some(at) = self.tabs.first_refused(source, range, root) {
            return fault(at, "it allows no tab here");
        }
        if !self.repeated_keys
            && let Some(key) = root.repeated_keys().next()
        {
            return fault(
                key.span.start,
                &format!("the key {} is given twice", quoted(key.scalar().unwrap_or_default())),
            );
        }
        for node in root.descendants() {
            let at = node.span.start;
            if self.unicode_line_ends
                && matches!(node.style, Style::Plain | Style::Block)
                && node.scalar().is_some_and(|text| {
                    !text.is_ascii() && text.trim_end().contains(['\u{85}', '\u{2028}', '\u{2029}'])
                })
            {
                return fault(at, "it takes a Unicode line separator for the end of a line");
            }
            if !self.empty_keys
                && node.map().is_some_and(|pairs| pairs.iter().any(|(key, _)| key.span.is_empty()))
            {
                return fault(at, "a colon has no key before it");
            }
            match node.tag.as_deref() {
                Some(_) if !self.flow_and_properties => return fault(at, "it allows no tags"),
                Some(tag)
                    if !self.unknown_tags
                        && (!yaml::is_standard_tag(tag) || node.contradicts_tag()) =>
                {
                    return fault(at, "`!` starts a tag that it cannot apply");
                }
                _ if self.flow_and_properties => {}
                _ if node.style == Style::Flow => {
                    return fault(at, "it allows no lists or maps in brackets");
                }
                _ if node.has_anchor || node.is_alias => {
                    return fault(at, "it allows no anchors or aliases");
                }
                _ => {}
            }
        }
        Ok(root.clone())
    }
}

/// The parsed frontmatter, if every full YAML parser accepts it. That is the usual case, and saves
/// checking it per host.
pub(super) fn common_to_all(document: &Document<'_>) -> Option<Node> {
    let (text, inside) = (document.text(), document.fences.as_ref()?.inside.clone());
    let has_tabs = text[inside.clone()].contains('\t');
    Dialect::COMMON.judge(text, inside, &document.frontmatter.yaml).ok().filter(|_| !has_tabs)
}

fn cause_of<'a>(source: &str, error: &'a Error) -> &'a str {
    match &error.kind {
        _ if error.says("mapping values are not allowed")
            && source[error.at..].starts_with(':') =>
        {
            "a value without quotes holds a colon and a space"
        }
        ErrorKind::Syntax(message) => message,
        ErrorKind::SecondDocument => "a second document starts here",
        _ => "it is past Skillpin's limits, so the host's answer is not known",
    }
}
