//! A finding or a host's reason, with the text that it points at.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use skillpin_core::{
    Digest, HostId, LineCursor, Skill, SkillReport, SourceLocation, Verdict, text_of,
};

pub struct Remark<'a> {
    /// The rule's ID or the host's.
    pub id: &'a str,
    pub message: &'a str,
    pub file: Option<&'a str>,
    pub line: Option<&'a Line>,
    /// Stands for what neither the message nor the line shows of a long command.
    pub unseen: Option<Digest>,
}

/// A source line with those that continue it, without the white space around it.
pub struct Line {
    pub text: String,
    pub digest: Digest,
}

/// Removes the findings and the reasons of `hosts` that `is_accepted`, and counts them.
pub fn remove(
    skill: &Skill,
    report: &mut SkillReport,
    hosts: &[HostId],
    mut is_accepted: impl FnMut(&Remark<'_>) -> bool,
) -> usize {
    let reasons = hosts.iter().filter_map(|host| report.hosts.get(host)).flat_map(|it| &it.reasons);
    let places = report.findings.iter().map(|it| &it.place).chain(reasons.map(|it| &it.place));
    let lines = lines_at(skill, places);
    let automatic = LazyCell::new(|| skill.automatic_digest());
    let mut count = 0;
    let mut stays = |id: &str, message: &str, place: &SourceLocation| {
        let file = place.file.as_deref();
        let line = file.zip(place.line).and_then(|(file, line)| lines.get(file)?.get(&line));
        let unseen = (id == "runs-by-itself" && message.contains('…')).then(|| *automatic);
        let goes = is_accepted(&Remark { id, message, file, line, unseen });
        count += usize::from(goes);
        !goes
    };
    report.findings.retain(|it| stays(&it.rule, &it.message, &it.place));
    for (host, said) in report.hosts.iter_mut().filter(|(host, _)| hosts.contains(host)) {
        said.reasons
            .retain(|it| it.verdict == Verdict::Loads || stays(host.id(), &it.message, &it.place));
    }
    count
}

/// The lines at `places`, by file and number. Each file is read once.
fn lines_at<'a>(
    skill: &Skill,
    places: impl Iterator<Item = &'a SourceLocation>,
) -> BTreeMap<String, BTreeMap<u32, Line>> {
    let mut wanted: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
    for (file, line) in places.filter_map(|place| place.file.as_deref().zip(place.line)) {
        wanted.entry(file).or_default().insert(line);
    }
    let read = |(file, numbers): (&str, BTreeSet<u32>)| {
        let text = text_of(file, skill.content(file).unwrap_or_default()).unwrap_or_default();
        let line = |text: &str| Line { text: text.into(), digest: Digest::of(text.as_bytes()) };
        let mut cursor = LineCursor::default();
        let lines = numbers.into_iter().map(|it| (it, line(cursor.continued_line(&text, it))));
        (file.into(), lines.collect())
    };
    wanted.into_iter().map(read).collect()
}
