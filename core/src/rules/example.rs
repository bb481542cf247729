//! Writes a rule's example for people. `docs/development.md` has the notation that it is made from.

use std::fmt::Write;

use crate::base::message::byte_size;

/// How many copies of a repeated text are shown.
const COPIES: usize = 2;

/// One code block of a doc comment, as Markdown that says in words what it is.
pub(super) fn render(language: &str, block: &str) -> String {
    match language {
        "files" => {
            block.lines().fold("With these files:\n\n".to_owned(), |all, it| all + &file(it))
        }
        "yaml" => format!("In the frontmatter:\n\n{}", code("yaml", block)),
        "markdown" => format!("In the body:\n\n{}", code("markdown", block)),
        _ => format!("As the whole `SKILL.md`:\n\n{}", code("", block)),
    }
}

/// One item of a list of files.
fn file(line: &str) -> String {
    if let Some((path, target)) = line.split_once(" -> ") {
        return format!("- `{path}`, a symlink to `{target}`\n");
    }
    let (head, content) = line.split_once(": ").unwrap_or((line, ""));
    let (path, remark) = head.split_once(" (").unwrap_or((head, ""));
    let remark = remark.trim_end_matches(')');
    let mut item = match remark.strip_suffix(" bytes").and_then(|size| size.parse().ok()) {
        Some(size) => format!("- `{path}`, of {}", byte_size(size)),
        None if remark.is_empty() => format!("- `{path}`"),
        None => format!("- `{path}`, {remark}"),
    };
    if !content.is_empty() {
        item += ", with:";
        for line in code("", content).lines() {
            item.extend([if line.is_empty() { "\n" } else { "\n  " }, line]);
        }
    }
    item + "\n"
}

/// A code block, followed by a sentence for whatever it cannot show as it is.
fn code(language: &str, text: &str) -> String {
    let (mut shown, mut notes) = (String::new(), Vec::new());
    let text = text.replace("<LF>", "\n");
    let mut rest = &*text;
    while let Some((before, after)) = rest.split_once('<') {
        shown += before;
        let marked = after.split_once('>').and_then(|(mark, rest)| Some((stand_in(mark)?, rest)));
        let Some(((stand_in, note), after)) = marked else {
            shown.push('<');
            rest = after;
            continue;
        };
        shown += &stand_in;
        if !notes.contains(&note) {
            notes.push(note);
        }
        rest = after;
    }
    shown += rest;
    let mut block = format!("```{language}\n{}\n```\n", shown.trim_end());
    if !notes.is_empty() {
        _ = write!(block, "\n{}\n", notes.join(" "));
    }
    block
}

/// What is shown in place of `<mark>`, and the sentence that explains it.
fn stand_in(mark: &str) -> Option<(String, String)> {
    if let Some((count, text)) = mark.split_once(" times: ") {
        let space = if text.ends_with('\n') { "" } else { " " };
        let note = format!("The `…` stands for more of the same, {count} times in all.");
        Some((format!("{}…{space}", text.repeat(COPIES)), note))
    } else if mark == "CR" {
        Some(("␍".into(), "Each `␍` is a carriage return.".into()))
    } else if mark.starts_with("U+") {
        Some((format!("‹{mark}›"), "A code in `‹ ›` stands for one invisible character.".into()))
    } else if mark.starts_with("0x") {
        Some((format!("‹{mark}›"), "A number in `‹ ›` stands for one byte.".into()))
    } else {
        None
    }
}
