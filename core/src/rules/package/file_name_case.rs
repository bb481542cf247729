use crate::SKILL_MD;
use crate::document::Document;
use crate::fix::Repair;
use crate::rules::{At, Check, Findings};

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
    "file-name-case", Error, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let path = document.source.path;
    if path != SKILL_MD {
        let message = format!("the file is named `{path}`, and agents look for `SKILL.md`");
        findings
            .add(
                At::File(path),
                message,
                format!("rename it; in Git, run `git mv {path} SKILL.md`"),
            )
            .fix(Repair::Rename);
    }
}
