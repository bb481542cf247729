use crate::package::refusal::Refusal;
use crate::repair::Repair;
use crate::rules::{At, Check, Findings, Subject};
use crate::{SKILL_MD, is_skill_md};

rule! {
    /// The main file is named `SKILL.md` in another letter case.
    ///
    /// That may work on macOS or Windows, where case is ignored. On Linux no agent finds the skill.
    ///
    /// ```files bad
    /// skill.md
    /// ```
    ///
    /// ```files good
    /// SKILL.md
    /// ```
    "file-name-case", Error, Check::Skill(check), fixes
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let path = subject.document.source.path;
    if path == SKILL_MD {
        return;
    }
    let message = format!("the file is named `{path}`, and agents look for `SKILL.md`");
    if subject.skill.outline.refusals.iter().any(collides_with_main_file) {
        let help = "something else here has that name too; keep one, and name it `SKILL.md`";
        findings.add(At::File(path), message, help);
    } else {
        let help = format!("rename it; in Git, run `git mv {path} SKILL.md`");
        findings.add(At::File(path), message, help).fix(Repair::Rename);
    }
}

/// Whether another entry collides with `SKILL.md`. Only the author can choose between them.
fn collides_with_main_file(refusal: &Refusal) -> bool {
    match refusal {
        Refusal::SamePath { path, .. }
        | Refusal::FileAndFolder { path, .. }
        | Refusal::Link { path, .. }
        | Refusal::Special { path } => is_skill_md(path),
        _ => false,
    }
}
