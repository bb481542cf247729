use std::ops::Range;

use super::unquoted_colon::is_unquoted_colon;
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::message::quoted;
use crate::base::text::lines;
use crate::document::yaml::{DeviationKind, Error, ErrorKind, first_unprintable};
use crate::document::{Document, Field, is_usual_key};
use crate::repair::{Mistake, MistakeKind, Repair};
use crate::rules::{Check, Findings};

rule! {
    /// The frontmatter is not a YAML map.
    ///
    /// Most agents skip such a skill, and some load it without its description. The usual causes
    /// are a wrapped line that is not indented, a tab, a quote inside quotes, a missing space after
    /// a colon, and a value that starts with a character that is special in YAML.
    ///
    /// The fix quotes or indents the text as it was typed. It does not repair a malformed list or
    /// map.
    ///
    /// ```yaml bad
    /// description: `git log` is where these notes come from. Use it
    /// when a release is near.
    /// ```
    ///
    /// ```yaml good
    /// description: "`git log` is where these notes come from. Use it
    ///   when a release is near."
    /// ```
    "invalid-yaml", Error, Check::Document(check), fixes
}

const QUOTE_IT: &str = "put the whole value in single quotes, and type each `'` in it twice";
const INDENT_IT: &str = "start each line that continues a value with two spaces";
const WRITE_FIELDS: &str = "write each field as a key, a colon, a space and a value";

fn check(document: &Document<'_>, findings: &mut Findings) {
    let (frontmatter, text) = (&document.frontmatter, document.text());
    let Some(inside) = document.fences.as_ref().map(|fences| fences.inside.clone()) else { return };
    let is_map = frontmatter.yaml.is_ok() && frontmatter.is_complete();
    if inside.len() > FRONTMATTER_BYTES
        || document.runs_into_body()
        || (!is_map && bad_colons(document, inside.clone(), findings))
    {
        return;
    }
    for (field, error) in frontmatter.all_errors().filter(|(_, error)| !error.kind.is_limit()) {
        if field.is_some_and(|field| is_unquoted_colon(document, field, error)) {
            continue;
        }
        let (at, cause, help) = explain(text, field, error);
        let what = field.map_or("the frontmatter".into(), |field| quoted(&field.key));
        findings
            .add(document.at(at..at), format!("{what} is not valid YAML: {cause}"), help)
            .fix(field.and_then(|field| Repair::correct_field(document, field)));
    }
    for deviation in frontmatter.deviations.iter().filter(|deviation| deviation.kind.is_invalid()) {
        let message = format!("the frontmatter is not valid YAML: {}", deviation.kind.phrase());
        let help = match deviation.kind {
            DeviationKind::CloseComment => "add one",
            DeviationKind::TabAfterBlock => "indent with spaces",
            _ => INDENT_IT,
        };
        findings
            .add(document.at(deviation.span.clone()), message, help)
            .fix(Repair::deviation(document, deviation));
    }
    if let Some(root) = frontmatter.root().filter(|root| root.map().is_none()) {
        let message =
            format!("the frontmatter is {}, not keys with values", root.type_of().phrase());
        findings.add(document.at(root.span.clone()), message, WRITE_FIELDS);
    }
    if let Some(at) = first_unprintable(&text[inside.clone()]).map(|at| inside.start + at) {
        let message = "the frontmatter holds a control character, which YAML forbids";
        findings.add(document.at(at..at), message, "delete it");
    }
}

/// Reports each known key whose colon is full-width or has no space after it, and returns whether
/// there were any. YAML merges such a line with its neighbours, so the parser's own errors would
/// mislead.
fn bad_colons(document: &Document<'_>, inside: Range<usize>, findings: &mut Findings) -> bool {
    let mut found = false;
    for line in lines(&document.text()[inside.clone()]) {
        let Some((key, rest)) = line.text.split_once([':', '：']) else { continue };
        let is_wide = line.text[key.len()..].starts_with('：');
        if !is_usual_key(key) || !(is_wide || rest.starts_with(|c| c != ' ' && c != '\t')) {
            continue;
        }
        found = true;
        let cause = if is_wide { "its colon is full-width" } else { "no space follows its colon" };
        let start = inside.start + line.start;
        let colon = start + key.len()..start + line.text.len() - rest.trim_start().len();
        findings
            .add(
                document.at(colon.clone()),
                format!("`{key}` is not valid YAML: {cause}"),
                WRITE_FIELDS,
            )
            .fix(Repair::replace(colon, ": "));
    }
    found
}

/// The error's offset, a plain-language cause, and the help text.
fn explain<'a>(
    text: &str,
    field: Option<&Field>,
    error: &'a Error,
) -> (usize, &'a str, &'static str) {
    let ErrorKind::Syntax(message) = &error.kind else {
        return (error.at, "a second document starts here", "remove the `...` or `---` before it");
    };
    let Some(field) = field else { return (error.at, message, WRITE_FIELDS) };
    let mistake = Mistake::find(text, field.whole(), error);
    let (cause, help) = match mistake.kind {
        MistakeKind::NoSpace => ("no space follows the colon", "add one, or indent a wrapped line"),
        MistakeKind::Tab => ("this line is indented with a tab", "indent with spaces"),
        MistakeKind::BadEscape => (
            "a backslash inside double quotes starts an escape",
            "type each `\\` twice, or use single quotes",
        ),
        MistakeKind::UnclosedQuote => ("this quote is never closed", "add the closing quote"),
        MistakeKind::AfterQuote => ("more follows the closing quote", QUOTE_IT),
        MistakeKind::Bracket => (
            "a bracket at its start makes it a list or a map, and the rest does not fit one",
            "if it is text, put it in quotes; if not, check its brackets and commas",
        ),
        MistakeKind::ReservedStart => ("it starts with a character that YAML reserves", QUOTE_IT),
        MistakeKind::Unindented => ("this line is not indented, and is not a field", INDENT_IT),
        MistakeKind::IndentedField => (
            "this field is indented, so it is read as part of the value above",
            "line it up with the key above it; if it is text, put the whole value in quotes",
        ),
        MistakeKind::AfterIndicator => (
            "text follows `|` or `>` on the same line",
            "move the text to the next line and indent it, or put the value in quotes",
        ),
        MistakeKind::Comment => ("a space and `#` start a comment inside the value", QUOTE_IT),
        MistakeKind::Colon | MistakeKind::Other => {
            (message.as_str(), "check the indentation, or put the value in quotes")
        }
    };
    (mistake.at, cause, help)
}
