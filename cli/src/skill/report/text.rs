//! The text report.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use indexmap::IndexMap;
use skillpin_core::{HostId, HostReport, LeftOut, Severity, SkillReport, SourceLocation, Verdict};

use super::diagnostic::Diagnostic;
use super::excerpt::Excerpts;
use super::{Criteria, risks};
use crate::skill::input::Input;
use crate::system::terminal::{self, BAD, FAINT, GOOD, count, in_words, visible};

/// The maximum number of paths that are listed for one reason. JSON lists them all.
const LEFT_OUT_NAMED: usize = 20;

/// A skill's diagnostics, and then a line with its result.
pub fn skill(input: &Input, report: &SkillReport, criteria: &Criteria) -> String {
    let passes = criteria.passes(report);
    if passes && criteria.quiet {
        return String::new();
    }
    let mut text = faults(input, report, criteria);
    let (style, word) = if passes { (GOOD, "ok") } else { (BAD, "failed") };
    text += &format!("{style}{word}{style:#} {}", visible(&report.path));
    if let Some(digest) = report.digest {
        text += &format!(" {FAINT}{digest}{FAINT:#}");
    }
    if let Some(outer) = &report.within {
        text += &format!("\n   within {}", visible(outer));
    }
    let shown = criteria.shown(report);
    let verdicts = shown.iter().map(|(id, said)| (*id, said.verdict));
    if criteria.verbose {
        let loading = verdicts.clone().filter(|(_, verdict)| *verdict <= Verdict::Warns);
        match in_words(loading.map(|(host, _)| host.label())) {
            hosts if hosts.is_empty() => {}
            hosts => text += &format!("\n   loads in {hosts}"),
        }
    }
    if let Some(broken) = broken_hosts(verdicts) {
        text += &format!("\n   {broken}");
    }
    text += "\n";
    if criteria.verbose && !report.capabilities.is_empty() {
        text +=
            &format!("   capabilities:\n{}", risks::capabilities(&report.capabilities, "     "));
    } else if criteria.verbose && report.instructions_only {
        text += "   instructions only\n";
    }
    text.extend(left_out(&report.left_out_reasons).map(|line| format!("   left out: {line}\n")));
    text
}

/// Prints the files of the source that are not in the package.
pub fn tell_left_out(input: &Input) {
    let (path, lines) = (visible(input.skill.path()), left_out(input.skill.left_out()));
    terminal::tell(&lines.map(|line| format!("Left out of {path}: {line}\n")).collect::<String>());
}

/// One line for each reason, such as ".env and .env.local (may hold secrets)".
fn left_out(reasons: &BTreeMap<String, LeftOut>) -> impl Iterator<Item = String> + use<> {
    let mut by_reason: IndexMap<_, Vec<_>> = IndexMap::new();
    for (path, reason) in reasons {
        by_reason.entry(reason.label()).or_default().push(visible(path).into_owned());
    }
    by_reason.into_iter().map(|(reason, mut paths)| {
        if paths.len() > LEFT_OUT_NAMED + 1 {
            let more = paths.split_off(LEFT_OUT_NAMED).len();
            paths.push(format!("{more} more"));
        }
        format!("{} ({reason})", in_words(paths))
    })
}

/// Only a skill's errors, to explain why a command rejects it.
pub fn errors(input: &Input, report: &SkillReport) -> String {
    faults(input, report, &Criteria { quiet: true, ..Criteria::default() })
}

/// A skill's diagnostics, without the result line.
pub fn faults(input: &Input, report: &SkillReport, criteria: &Criteria) -> String {
    render(input, report, &criteria.shown(report), &criteria.diagnostics(report))
}

/// Such as "skipped by pi and Soma; damaged in Ziggs". `None` if no host does either.
pub fn broken_hosts(verdicts: impl Iterator<Item = (HostId, Verdict)> + Clone) -> Option<String> {
    let clause = |(words, verdict)| {
        let mut hosts: Vec<_> = verdicts.clone().filter(|(_, said)| *said == verdict).collect();
        hosts.sort_by_key(|(host, _)| host.prominence());
        let hosts = in_words(hosts.into_iter().map(|(host, _)| host.label()));
        (!hosts.is_empty()).then(|| format!("{words} {hosts}"))
    };
    let kinds = [("skipped by", Verdict::Rejects), ("damaged in", Verdict::Damaged)];
    let clauses: Vec<_> = kinds.into_iter().filter_map(clause).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

fn render(
    input: &Input,
    report: &SkillReport,
    hosts: &[(HostId, &HostReport)],
    diagnostics: &[Diagnostic],
) -> String {
    let mut excerpts = Excerpts::new(&input.skill);
    let mut blamed = HashSet::new();
    let mut text = String::new();
    for diagnostic in diagnostics {
        let place = diagnostic.place;
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let title = level.primary_title(visible(&diagnostic.message)).id(diagnostic.id);
        let path = place.file.as_ref().map_or(report.path.clone(), |file| input.label_of(file));
        let path = visible(&path).into_owned();
        let mut group = Group::with_title(title);
        group = match (excerpts.at(place), place.line) {
            (Some(excerpt), Some(line)) => group.element(
                Snippet::source(excerpt.line)
                    .path(path)
                    .line_start(line as usize)
                    .annotation(AnnotationKind::Primary.span(excerpt.marked)),
            ),
            (_, Some(line)) => group.element(
                Origin::path(path)
                    .line(line as usize)
                    .char_column(place.column.unwrap_or(1) as usize),
            ),
            (_, None) => group.element(Origin::path(path)),
        };
        if let Some(help) = diagnostic.help {
            // List the affected hosts once for each source line, under its most severe finding.
            if diagnostic.severity != Severity::Note && blamed.insert((&place.file, place.line)) {
                let hosts = hosts.iter().map(|(id, said)| (*id, verdict_at(said, place)));
                let broken = broken_hosts(hosts).filter(|_| place.line.is_some());
                group = group.elements(broken.map(|hosts| Level::NOTE.no_name().message(hosts)));
            }
            let fix = if diagnostic.fixable { ", or run `skillpin check --fix`" } else { "" };
            group = group.element(Level::HELP.message(format!("{}{fix}", visible(help))));
        }
        text += &Renderer::styled().render(&[group]);
        text += "\n\n";
    }
    text
}

/// The host's worst verdict among its reasons on that line.
fn verdict_at(host: &HostReport, place: &SourceLocation) -> Verdict {
    let here = host
        .reasons
        .iter()
        .filter(|it| (&it.place.file, it.place.line) == (&place.file, place.line));
    here.map(|reason| reason.verdict).max().unwrap_or(Verdict::Loads)
}

/// The counts for the summary line.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub skills: usize,
    pub failed: usize,
    /// Nested skills that failed but do not fail the check.
    pub excused: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub fixable: usize,
    /// Findings that are ignored or in the baseline.
    pub silenced: usize,
}

impl Tally {
    pub fn of(report: &SkillReport, criteria: &Criteria) -> Self {
        let found = |severity| report.findings.iter().filter(|it| it.severity == severity).count();
        let (fails, is_taken) =
            (!criteria.passes(report), criteria.nested || report.within.is_none());
        Self {
            skills: 1,
            failed: fails.into(),
            excused: (fails && !is_taken).into(),
            errors: found(Severity::Error),
            warnings: found(Severity::Warning),
            notes: found(Severity::Note),
            fixable: report.findings.iter().filter(|it| it.fixable && is_taken).count(),
            silenced: 0,
        }
    }

    pub fn add(&mut self, other: Self) {
        self.skills += other.skills;
        self.failed += other.failed;
        self.excused += other.excused;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.notes += other.notes;
        self.fixable += other.fixable;
        self.silenced += other.silenced;
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Checked {}: ", count(self.skills, "skill"))?;
        write!(f, "{} passed, {} failed", self.skills - self.failed, self.failed)?;
        let found = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let found: Vec<_> =
            found.iter().filter(|(n, _)| *n > 0).map(|(n, noun)| count(*n, noun)).collect();
        if !found.is_empty() {
            write!(f, " ({})", found.join(", "))?;
        }
        match self.fixable {
            0 => writeln!(f, ".")?,
            fixable => writeln!(f, ". --fix repairs {}.", count(fixable, "finding"))?,
        }
        if self.silenced > 0 {
            writeln!(
                f,
                "Not shown: {} that the project has accepted.",
                count(self.silenced, "finding")
            )?;
        }
        if self.excused > 0 {
            let skills = count(self.excused, "skill");
            writeln!(
                f,
                "{skills} within another failed, which fails the check only with --nested."
            )?;
        }
        Ok(())
    }
}
