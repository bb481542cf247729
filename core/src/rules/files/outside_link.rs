use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::Severity;
use crate::base::message::quoted;
use crate::rules::targets::Target;
use crate::rules::{Check, Findings, Subject};

rule! {
    /// A link leads out of the skill's folder.
    ///
    /// A skill is installed by itself, so a file elsewhere in its repository or on its author's
    /// disk will be missing. The digest does not cover that file either. Web links are not
    /// reported. A link to another skill works if both are installed, so it is a note. So is a
    /// second link into the same folder, or into one below it.
    ///
    /// ```markdown bad
    /// Follow [the style](../../docs/style.md).
    /// ```
    ///
    /// ```markdown good
    /// Follow [the style](references/style.md).
    /// ```
    ///
    /// ```files good
    /// references/style.md
    /// ```
    "outside-link", Warning, Check::Skill(check)
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if subject.links_stay_inside.get() {
        return;
    }
    let folders = RefCell::new(BTreeSet::new());
    subject.each_link(findings, &|link, findings| {
        if let Target::Outside = link.target {
            let is_skill = link.typed().starts_with("../") && link.typed().ends_with("/SKILL.md");
            let folder = link.typed().rsplit_once('/').map_or("", |it| it.0);
            let mut folders = folders.borrow_mut();
            // `..` and `/` are above everything, so they do not count as a shared folder.
            let above = folder.match_indices('/').map(|(end, _)| &folder[..end]);
            let mut named =
                above.filter(|it| !it.is_empty() && !it.ends_with(['.', '~', ':', '/']));
            let is_again = named.any(|it| folders.contains(it))
                || (!findings.is_full() && !folders.insert(folder.to_owned()));
            findings.add_as(
                if is_skill || is_again { Severity::Note } else { Severity::Warning },
                link.at(),
                format!("the link leads out of the skill's folder, to {}", quoted(link.typed())),
                "copy the file into the skill; if it is another skill, refer to that by its name"
                    .into(),
            );
        }
    });
}
