use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A folder was empty when the skill was dropped on a web page.
    ///
    /// Browsers hide symlinks from web pages, and Safari also hides dot-files. If the folder is not
    /// really empty, the package is missing its files. Dropping an archive avoids this.
    ///
    /// ```files bad
    /// references (a dropped folder)
    /// ```
    ///
    /// ```files good
    /// references (a dropped folder)
    /// references/style.md
    /// ```
    "arrived-empty", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    for path in &subject.skill.outline.arrived_empty {
        findings.add(
            At::File(path),
            format!(
                "the folder {} arrived empty; the browser may have hidden links in it",
                quoted(path)
            ),
            "if it is not empty on your disk, drop an archive of the skill or of its repository",
        );
    }
}
