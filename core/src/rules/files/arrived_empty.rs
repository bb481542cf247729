use crate::base::message::quoted;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A folder of a skill that was dropped on a page arrived empty.
    ///
    /// A browser hides links from a page, and Safari hides dot-files too. If the folder is not really
    /// empty, the package lacks its files. An archive of the skill has no such gap.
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
