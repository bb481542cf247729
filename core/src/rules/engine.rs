//! Runs the rules on a skill.

use super::findings::{Findings, RuleResults};
use super::options::{Level, Options};
use super::subject::{Check, Subject};
use super::{RULES, Rule};
use crate::Skill;
use crate::document::Document;
use crate::document::source::Source;

/// Runs the rules that `options` enables and `wanted` selects.
pub(crate) fn run(
    skill: &Skill,
    document: Option<&Document<'_>>,
    options: &Options,
    wanted: fn(&Rule) -> bool,
) -> RuleResults {
    let mut running = enabled(options, wanted);
    let subject = document.map(|document| Subject {
        skill,
        document,
        hosts: &options.hosts,
        allowed_keys: &options.allowed_keys,
        links_stay_inside: false.into(),
    });
    for (check, findings) in &mut running {
        match (*check, &subject) {
            (Check::Refusal(check), _) => {
                skill.outline.refusals.iter().for_each(|refusal| check(refusal, findings));
            }
            (Check::Document(check), Some(subject)) => check(subject.document, findings),
            (Check::Skill(check), Some(subject)) => check(subject, findings),
            _ => {}
        }
    }
    if let Some(document) = document
        && running.iter().any(|(check, _)| matches!(check, Check::Text(_)))
    {
        let mut scan = |source: &Source<'_>| {
            for (check, findings) in &mut running {
                if let Check::Text(check) = check {
                    check(source, findings);
                }
            }
        };
        scan(&document.source);
        skill.resources().filter_map(Source::of_file).for_each(|source| scan(&source));
    }
    running.into_iter().map(|(_, findings)| findings).collect()
}

/// Runs the rules about a skill that is described like the one named `other`.
pub(crate) fn run_on_lookalike(
    document: &Document<'_>,
    other: &str,
    options: &Options,
) -> RuleResults {
    let mut running = enabled(options, |rule| matches!(rule.check, Check::Lookalike(_)));
    for (check, findings) in &mut running {
        if let Check::Lookalike(check) = check {
            check(document, other, findings);
        }
    }
    running.into_iter().map(|(_, findings)| findings).collect()
}

fn enabled(options: &Options, wanted: fn(&Rule) -> bool) -> Vec<(Check, Findings)> {
    let levels =
        RULES.iter().filter(|rule| wanted(rule)).map(|rule| (rule, options.level_of(rule)));
    let mut running = Vec::with_capacity(RULES.len());
    for (rule, level) in levels.filter(|(_, level)| *level != Level::Off) {
        let findings = Findings::new(rule.id, rule.severity, rule.has_fix, level.severity());
        running.push((rule.check, findings));
    }
    running
}
