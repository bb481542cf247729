use crate::base::message::quoted;
use crate::is_skill_md;
use crate::repair::Repair;
use crate::rules::targets::{Link, Target, after_own_folder};
use crate::rules::{Check, Findings, Subject};

rule! {
    /// A link leads to a file that is not in the skill.
    ///
    /// An agent that follows it finds nothing, and continues without that content. A link with the
    /// wrong letter case or with backslashes works on the author's computer and fails on Linux; the
    /// fix corrects those in `SKILL.md`.
    ///
    /// The rule reads `SKILL.md` and the other Markdown files. It skips code, READMEs, and anything
    /// in `assets/`, `templates/` and `examples/`. If `SKILL.md` is checked without its folder,
    /// every link to a file is broken.
    ///
    /// ```markdown bad
    /// Follow [the style](References/Style.md).
    /// ```
    ///
    /// ```files bad
    /// references/style.md
    /// ```
    ///
    /// ```markdown good
    /// Follow [the style](references/style.md).
    /// ```
    ///
    /// ```files good
    /// references/style.md
    /// ```
    "broken-link", Warning, Check::Skill(check), fixes
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    subject.each_link(findings, &|link, findings| {
        let Target::Missing(path) = &link.target else { return };
        let near = subject.file_like(path);
        let message =
            format!("the link leads to {}, which is not in the skill", quoted(link.typed()));
        let help = match near {
            Some(path) => format!("the file is {}; spell the link exactly so", quoted(path)),
            None => subject.help_for_missing(path, "add the file, or correct the link"),
        };
        findings.add(link.at(), message, help).fix(near.and_then(|path| respell(link, path)));
    });
}

fn respell(link: &Link<'_>, path: &str) -> Option<Repair> {
    let typed = after_own_folder(link.typed()).unwrap_or(link.typed());
    let typed = typed.strip_prefix("./").unwrap_or(typed);
    let needs_escapes = path.contains([' ', '(', ')', '#', '?', '%']);
    (is_skill_md(link.source.path) && !needs_escapes)
        .then(|| Repair::replace(link.span.end - typed.len()..link.span.end, path))
}
