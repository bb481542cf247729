use super::unquoted_colon::is_unquoted_colon;
use crate::document::{Document, Field};
use crate::rules::{Check, Findings};
use crate::text::{lines, quoted};
use crate::yaml::{Error, ErrorKind, SlipKind};

rule! {
    /// The frontmatter is not a YAML map.
    ///
    /// Most agents skip such a skill, and some load it without its description. The usual causes are
    /// a wrapped line that is not indented, a tab, a quote inside quotes, and a value that starts
    /// with a character that YAML gives a meaning to.
    "invalid-yaml", Error, Check::Document(check)
}

const QUOTE_IT: &str = "put the whole value in single quotes, and type each `'` in it twice";
const INDENT_IT: &str = "start each line that continues a value with two spaces";

fn check(document: &Document<'_>, findings: &mut Findings) {
    let frontmatter = &document.frontmatter;
    for (field, error) in frontmatter.all_errors() {
        if error.kind.is_limit()
            || field.is_some_and(|field| is_unquoted_colon(document, field, error))
        {
            continue;
        }
        let (at, cause, help) = explain(document.text(), field, error);
        let what = field.map_or("the frontmatter".into(), |field| quoted(&field.key));
        findings.add(document.at(at..at), format!("{what} is not valid YAML: {cause}"), help);
    }
    for slip in &frontmatter.slips {
        if slip.kind.is_invalid() {
            let message = format!("the frontmatter is not valid YAML: {}", slip.kind.phrase());
            let help = match slip.kind { SlipKind::CloseComment => "add one", SlipKind::TabAfterBlock => "indent with spaces", _ => INDENT_IT };
            findings.add(document.at(slip.span.clone()), message, help);
        }
    }
    if let Some(root) = frontmatter.root().filter(|root| root.map().is_none()) {
        let message =
            format!("the frontmatter is {}, not keys with values", root.type_of().phrase());
        findings.add(
            document.at(root.span.clone()),
            message,
            "write each field as a key, a colon, a space and a value",
        );
    }
    let inside = document.fences.as_ref().map_or(0..0, |fences| fences.inside.clone());
    let is_forbidden = |c: char| c.is_control() && !"\t\n\r\u{85}".contains(c);
    if let Some(at) = document.text()[inside.clone()].find(is_forbidden) {
        let at = inside.start + at;
        findings.add(
            document.at(at..at),
            "the frontmatter holds a control character, which YAML forbids",
            "delete it",
        );
    }
}

/// Where the fault is, its cause in an author's terms, and what to do.
fn explain<'a>(
    text: &str,
    field: Option<&Field>,
    error: &'a Error,
) -> (usize, &'a str, &'static str) {
    let ErrorKind::Syntax(message) = &error.kind else {
        return (error.at, "a second document starts here", "remove the `...` or `---` before it");
    };
    let Some(field) = field else {
        return (error.at, message, "write each field as a key, a colon, a space and a value");
    };
    let value = &text[field.span.clone()];
    let later_line = |is_it: fn(&str) -> bool| {
        let typed = &text[field.key_span.start..field.span.end];
        lines(typed)
            .skip(1)
            .find(|line| is_it(line.text))
            .map(|line| field.key_span.start + line.start)
    };
    let unindented =
        later_line(|line| line.starts_with(|c: char| !c.is_whitespace() && !"#-".contains(c)));
    if text[field.key_span.end..field.span.start].ends_with(':') && !value.is_empty() {
        (field.span.start, "there is no space after the colon", "add one")
    } else if let Some(at) = later_line(|line| line.trim_start_matches(' ').starts_with('\t'))
        .filter(|_| error.says("tab"))
    {
        (at, "this line is indented with a tab", "indent with spaces")
    } else if error.says("escape") {
        (
            error.at,
            "a backslash inside double quotes starts an escape",
            "type each `\\` twice, or use single quotes",
        )
    } else if error.says("unexpected end of stream") {
        (error.at, "this quote is never closed", "add the closing quote")
    } else if error.says("trailing content") {
        (error.at, "more follows the closing quote", QUOTE_IT)
    } else if value.starts_with(['[', '{']) {
        (
            error.at,
            "a bracket at its start makes it a list or a map, and the rest does not fit one",
            QUOTE_IT,
        )
    } else if value.starts_with(['@', '`', '%', '*', '&', '!', ']', '}', ',']) {
        (field.span.start, "it starts with a character that YAML reserves", QUOTE_IT)
    } else if let Some(at) = unindented {
        (at, "this line is not indented, and is not a field", INDENT_IT)
    } else if error.says("block scalar, did not find expected comment") {
        (
            error.at,
            "text follows `|` or `>` on the same line",
            "move the text to the next line and indent it, or put the value in quotes",
        )
    } else {
        (error.at.min(field.span.end), message, "check the indentation, or put the value in quotes")
    }
}
