//! What the rules find, and the repairs that they propose.

use std::ops::Range;

use super::Rule;
use crate::document::Document;
use crate::fix::Repair;
use crate::limits::{FINDINGS_COUNTED, FINDINGS_PER_RULE};
use crate::source::Source;
use crate::{Finding, Level, Place, Severity};

/// Where a finding is. A line and a column are worked out only for a finding that is listed.
pub(super) enum At<'a> {
    Span(&'a Source<'a>, Range<usize>),
    File(&'a str),
    Input,
}

impl Document<'_> {
    pub(super) fn at(&self, span: Range<usize>) -> At<'_> {
        At::Span(&self.source, span)
    }
}

/// What all the rules found, rule by rule.
#[derive(Default)]
pub(crate) struct Outcome {
    pub findings: Vec<Finding>,
    pub proposals: Vec<Proposal>,
}

/// A repair that a rule proposes. It is made only if no host is the worse for it.
pub(crate) struct Proposal {
    pub repair: Repair,
    /// An index into the findings, unless its finding is one of those past the limit.
    pub finding: Option<usize>,
}

/// One rule's findings.
pub(super) struct Findings {
    rule: &'static Rule,
    level: Level,
    outcome: Outcome,
    unlisted: usize,
    /// The index of the finding that was added last, if it is listed.
    last: Option<usize>,
}

impl Findings {
    pub fn new(rule: &'static Rule, level: Level) -> Self {
        Self { rule, level, outcome: Outcome::default(), unlisted: 0, last: None }
    }

    /// Adds a finding of the rule's usual severity.
    pub fn add(
        &mut self,
        at: At<'_>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Self {
        self.add_as(self.rule.severity, at, message.into(), help.into())
    }

    pub fn add_as(
        &mut self,
        severity: Severity,
        at: At<'_>,
        message: String,
        help: String,
    ) -> &mut Self {
        let severity = self.level.severity().unwrap_or(severity);
        let Outcome { findings, proposals } = &mut self.outcome;
        self.last = None;
        if findings.len() == FINDINGS_PER_RULE {
            self.unlisted += 1;
            // An error must not hide behind a hundred warnings.
            if findings.pop_if(|last| last.severity > severity).is_none() {
                return self;
            }
            for proposal in proposals {
                proposal.finding.take_if(|index| *index == findings.len());
            }
        }
        let place = match at {
            At::Span(source, span) => source.place(span),
            At::File(path) => Place::of_file(path),
            At::Input => Place::default(),
        };
        self.last = Some(findings.len());
        let rule = self.rule.id.into();
        findings.push(Finding { rule, severity, message, help, fixable: false, place });
        self
    }

    /// Whether so many are counted that a rule which could find millions should stop looking.
    pub fn is_full(&self) -> bool {
        self.outcome.findings.len() + self.unlisted >= FINDINGS_COUNTED
    }

    /// Proposes a repair for the finding that was just added.
    pub fn fix(&mut self, repair: impl Into<Option<Repair>>) {
        debug_assert!(self.rule.has_fix, "{} is not declared to have a fix", self.rule.id);
        let proposal = repair.into().map(|repair| Proposal { repair, finding: self.last });
        self.outcome.proposals.extend(proposal);
    }
}

impl FromIterator<Findings> for Outcome {
    fn from_iter<I: IntoIterator<Item = Findings>>(rules: I) -> Self {
        let mut all = Self::default();
        for findings in rules {
            let bound = if findings.is_full() { "at least " } else { "" };
            let Findings { mut outcome, unlisted, .. } = findings;
            if let Some(last) = outcome.findings.last_mut().filter(|_| unlisted > 0) {
                last.message += &format!(" (and {bound}{unlisted} more like it)");
            }
            for index in outcome.proposals.iter_mut().filter_map(|each| each.finding.as_mut()) {
                *index += all.findings.len();
            }
            all.findings.append(&mut outcome.findings);
            all.proposals.append(&mut outcome.proposals);
        }
        all
    }
}
