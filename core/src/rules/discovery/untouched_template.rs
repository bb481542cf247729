use std::sync::LazyLock;

use crate::Template;
use crate::base::text::lines;
use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// The skill still has the text that `skillpin new` wrote.
    ///
    /// That description only repeats the name, and that body is advice to the author, which an agent
    /// would take for its instructions.
    ///
    /// ```markdown bad
    /// Replace this text with what an agent needs to know and would not work out by itself.
    /// ```
    ///
    /// ```markdown good
    /// List the changes.
    /// ```
    "untouched-template", Warning, Check::Document(check)
}

/// Twice the longer template. The rest of a long body is the author's own.
const LINES_READ: usize = 70;

/// The templates' lines that speak to the author. The others are fit to keep.
static ADVICE: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let marks = ["Replace ", "Say ", "Give ", "Name ", "Do the work", "is expected"];
    let all = [Template::Plain, Template::Procedure].into_iter().flat_map(|it| it.body().lines());
    all.filter(|line| marks.iter().any(|mark| line.contains(mark))).collect()
});

fn check(document: &Document<'_>, findings: &mut Findings) {
    if let Some((field, name)) = document.field("description").zip(document.field_text("name"))
        && document.field_text("description") == Some(&Template::description(name))
    {
        findings.add(
            document.at(field.mark()),
            "the description is still that of the template",
            "say what the skill does and when to use it, in the words that a user would ask with",
        );
    }
    let advice = &*ADVICE;
    if let Some(line) =
        lines(document.body_text()).take(LINES_READ).find(|line| advice.contains(&line.text))
    {
        let start = document.body.start + line.start;
        findings.add(
            document.at(start..start + line.text.len()),
            "the body still has the template's advice to its author",
            "replace it with the skill's own instructions",
        );
    }
}
