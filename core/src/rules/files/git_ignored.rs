use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A `.gitignore`, or a `.skillignore` above the skill, ignores a file that is in the package.
    ///
    /// Only ignore files inside a skill exclude files, so that its digest does not depend on where
    /// the folder is. But a file that is ignored from above was probably not meant to be shared, so
    /// such a skill is not packed or published. This does not apply if git ignores the whole skill.
    ///
    /// `SKILL.md` is never left out, so it is reported if the skill's own `.gitignore` ignores it.
    ///
    /// ```files bad
    /// ../.git/HEAD
    /// ../.gitignore: *.csv
    /// assets/customers.csv
    /// ```
    ///
    /// ```files good
    /// ../.git/HEAD
    /// ../.gitignore: *.csv
    /// .skillignore: *.csv
    /// assets/customers.csv
    /// ```
    "git-ignored", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    for (path, kind) in subject.skill.ignored() {
        findings.add(
            At::File(path),
            format!("a `.{}` ignores {}, but it is in the package", kind.id(), quoted(path)),
            "name it in the skill's `.skillignore` to leave it out, or there after a `!` to keep it",
        );
    }
}
