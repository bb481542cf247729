//! What a rule is given, and how its findings are collected.

use std::ops::Range;

use super::RULES;
use crate::document::Document;
use crate::limits::FINDINGS_PER_RULE;
use crate::refusal::Refusal;
use crate::source::Source;
use crate::{Finding, Place, Severity, Skill};

pub(crate) struct Subject<'a> {
    pub skill: &'a Skill,
    pub document: Option<&'a Document<'a>>,
}

pub(crate) struct Rule {
    pub id: &'static str,
    /// The severity of its findings, unless one says otherwise.
    pub severity: Severity,
    pub check: Check,
}

/// What a rule looks at.
pub(crate) enum Check {
    /// Each reason why the input has no package.
    Refusal(fn(&Refusal, &mut Findings)),
    /// `SKILL.md`, when there is one.
    Document(fn(&Document<'_>, &mut Findings)),
    Skill(fn(&Subject<'_>, &mut Findings)),
}

/// One rule's findings.
pub(crate) struct Findings {
    id: &'static str,
    severity: Severity,
    listed: Vec<Finding>,
    unlisted: usize,
}

/// Where a finding is. A line and a column are worked out only for a finding that is listed.
pub(crate) enum At<'a> {
    Span(&'a Source<'a>, Range<usize>),
    File(&'a str),
    Input,
}

impl Document<'_> {
    pub(crate) fn at(&self, span: Range<usize>) -> At<'_> {
        At::Span(&self.source, span)
    }
}

impl Findings {
    pub fn add(&mut self, at: At<'_>, message: impl Into<String>, help: impl Into<String>) {
        self.add_as(self.severity, at, message.into(), help.into());
    }

    pub fn add_as(&mut self, severity: Severity, at: At<'_>, message: String, help: String) {
        if self.listed.len() >= FINDINGS_PER_RULE {
            self.unlisted += 1;
            // An error must not hide behind a hundred warnings.
            if self.listed.last().is_some_and(|last| last.severity <= severity) {
                return;
            }
            self.listed.pop();
        }
        let place = match at {
            At::Span(source, span) => source.place(span),
            At::File(path) => Place::of_file(path),
            At::Input => Place::default(),
        };
        self.listed.push(Finding { rule: self.id.into(), severity, message, help, place });
    }
}

/// Every rule's findings: errors first, and then in file order.
pub(crate) fn run(subject: &Subject<'_>) -> Vec<Finding> {
    let mut all = Vec::new();
    for rule in RULES {
        let mut findings =
            Findings { id: rule.id, severity: rule.severity, listed: Vec::new(), unlisted: 0 };
        match rule.check {
            Check::Refusal(check) => {
                subject
                    .skill
                    .outline
                    .refusals
                    .iter()
                    .for_each(|refusal| check(refusal, &mut findings));
            }
            Check::Document(check) => {
                subject.document.into_iter().for_each(|document| check(document, &mut findings))
            }
            Check::Skill(check) => check(subject, &mut findings),
        }
        if let Some(last) = findings.listed.last_mut().filter(|_| findings.unlisted > 0) {
            last.message += &format!(" (and {} more like it)", findings.unlisted);
        }
        all.append(&mut findings.listed);
    }
    all.sort_by(|a, b| {
        let is_minor = |finding: &Finding| finding.severity != Severity::Error;
        (is_minor(a), &a.place).cmp(&(is_minor(b), &b.place))
    });
    all
}
