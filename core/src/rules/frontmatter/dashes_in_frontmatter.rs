use crate::base::text::find_dashes;
use crate::document::Document;
use crate::rules::{Check, Findings};

rule! {
    /// A frontmatter value or comment contains `---`.
    ///
    /// That is valid YAML, but Claude Code and skills-ref end the frontmatter at the first `---`,
    /// wherever it is, and lose the rest.
    ///
    /// ```yaml bad
    /// description: Drafts release notes --- one line a change.
    /// ```
    ///
    /// ```yaml good
    /// description: Drafts release notes, one line a change.
    /// ```
    "dashes-in-frontmatter", Warning, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some(fences) = document.fences.as_ref().filter(|fences| fences.close.is_some()) else {
        return;
    };
    if let Some(at) = find_dashes(&document.text()[fences.inside.clone()])
        && !document.runs_into_body()
    {
        let at = fences.inside.start + at;
        findings.add(
            document.at(at..at + "---".len()),
            "some agents take this `---` for the end of the frontmatter",
            "use two hyphens or a dash",
        );
    }
}
