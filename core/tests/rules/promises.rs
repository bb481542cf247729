//! Invariants of checking and fixing that hold for any skill. The fuzzers use this file too.

use skillpin_core::{Options, Severity, Skill, SkillReport, SourceLocation, Verdict};

/// Checks `skill` and fixes it, and panics if either breaks an invariant.
pub fn assert_kept(skill: &Skill, options: &Options) {
    let before = skill.check(options);
    assert_sound(skill, &before);
    let fix = skill.fix(options);
    let is_fixable = before.findings.iter().any(|finding| finding.fixable);
    assert!(fix.is_some() || !is_fixable, "a fix was offered and not made");
    let Some(fix) = fix else { return };
    assert!(fix.skill.fix(options).is_none(), "a second fix finds more");
    for file in fix.files.iter().filter(|file| file.renamed_from.is_some()) {
        assert!(before.files.iter().all(|it| it.path != file.path), "a rename replaces a file");
    }
    let after = fix.skill.check(options);
    assert_sound(&fix.skill, &after);
    assert!(after.valid || !before.valid, "the fix made a valid skill invalid");
    for (host, report) in &after.hosts {
        assert!(report.verdict <= before.hosts[host].verdict, "the fix is worse for {host}");
    }
}

fn assert_sound(skill: &Skill, report: &SkillReport) {
    let has_error = report.findings.iter().any(|finding| finding.severity == Severity::Error);
    assert_eq!(report.valid, !has_error);
    assert!(report.digest.is_some() || has_error, "there is no package, and no error says why");
    for finding in &report.findings {
        assert_shown(skill, &finding.message, &finding.place);
        assert_shown(skill, &finding.help, &finding.place);
    }
    for (host, judged) in &report.hosts {
        let worst = judged.reasons.iter().map(|reason| reason.verdict).max();
        assert_eq!(judged.verdict, worst.unwrap_or(Verdict::Loads), "{host}");
        judged.reasons.iter().for_each(|it| assert_shown(skill, &it.message, &it.place));
    }
}

/// A message is one line without control characters, and its location is inside its file.
fn assert_shown(skill: &Skill, message: &str, place: &SourceLocation) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
    let Some(((file, line), column)) = place.file.as_ref().zip(place.line).zip(place.column) else {
        return;
    };
    let mut lines = skill.content(file).expect("the file was read").split(|&byte| byte == b'\n');
    let text = lines.nth(line as usize - 1).expect("the line is in the file");
    assert!(column as usize <= text.len() + 1, "{place:?} is past its line: {message}");
}
