use crate::Severity;
use crate::base::path::has_extension;
use crate::document::markdown::{blocks, line_around};
use crate::document::source::Source;
use crate::rules::{At, Check, Findings};

rule! {
    /// A text file contains merge conflict markers.
    ///
    /// The merge was not finished. An agent reads both sides as instructions, and a script does not
    /// run. A conflict that is entirely inside a Markdown code block may be an example, so it is a
    /// note.
    ///
    /// ```markdown bad
    /// <<<<<<< HEAD
    /// List the changes.
    /// =======
    /// Sort the changes.
    /// >>>>>>> topic
    /// ```
    ///
    /// ```markdown good
    /// List the changes.
    /// ```
    "merge-marker", Warning, Check::Text(check)
}

fn check(source: &Source<'_>, findings: &mut Findings) {
    let text = &*source.text;
    let is_markdown = has_extension(source.path, "md markdown mdx");
    let mut code =
        blocks(text, 0).filter(|block| is_markdown && block.language.is_some()).peekable();
    let mut markers = markers(text).peekable();
    while let Some(first) = markers.next().filter(|_| !findings.is_full()) {
        let is_start = text[first.clone()].starts_with('<');
        let last = markers.next_if(|next| is_start && text[next.clone()].starts_with('>'));
        let end = last.unwrap_or(first.clone()).end;
        while code.next_if(|block| block.span.end <= first.start).is_some() {}
        let is_example =
            code.peek().is_some_and(|it| it.span.start <= first.start && end <= it.span.end);
        findings.add_as(
            if is_example { Severity::Note } else { Severity::Warning },
            At::Span(source, first),
            "a merge conflict's marker is left here".into(),
            "finish the merge: keep one side, and delete the markers".into(),
        );
    }
}

/// Each line that starts or ends a conflict: seven `<` or `>`, alone or before a space and a label.
fn markers(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    let bytes = text.as_bytes();
    let starts =
        memchr::memchr2_iter(b'<', b'>', bytes).filter(|&at| at == 0 || bytes[at - 1] == b'\n');
    let is_marker = |&at: &usize| match bytes[at..].split_at_checked(7) {
        Some((mark, [] | [b' ' | b'\r' | b'\n', ..])) => mark.iter().all(|byte| *byte == bytes[at]),
        _ => false,
    };
    starts.filter(is_marker).map(|at| line_around(text, at))
}
