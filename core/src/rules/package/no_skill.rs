use crate::base::message::quoted;
use crate::package::refusal::Refusal;
use crate::rules::{At, Check, Findings};

rule! {
    /// The input holds no `SKILL.md`.
    ///
    /// A skill is a folder with a file of exactly that name. An editor may have added `.txt` to it,
    /// or the skill may still be packed inside another archive.
    ///
    /// ```files bad
    /// SKILL.md.txt
    /// ```
    ///
    /// ```files good
    /// SKILL.md
    /// ```
    "no-skill", Error, Check::Refusal(check)
}

fn check(refusal: &Refusal, findings: &mut Findings) {
    if let Refusal::NotASkill = refusal {
        let help = "choose a skill's folder, an archive of it, or its `SKILL.md`";
        findings.add(At::Input, "this file is not a skill", help);
    }
    let Refusal::NoSkill { near } = refusal else { return };
    let help = match near {
        Some(path) if crate::has_archive_ending(path) => {
            format!("if {} holds the skill, check that archive itself", quoted(path))
        }
        Some(path) => format!("if {} is the skill, rename it to `SKILL.md`", quoted(path)),
        None => "choose a skill's folder, or one that has skills in it".into(),
    };
    findings.add(At::Input, "there is no `SKILL.md` here", help);
}
