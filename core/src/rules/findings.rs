//! Collects the rules' findings and proposed repairs.

use std::ops::Range;

use crate::base::limits::{FINDINGS_COUNTED, FINDINGS_PER_RULE};
use crate::document::Document;
use crate::document::source::Source;
use crate::repair::Repair;
use crate::{Finding, Severity, SourceLocation};

/// A finding's location. Its line and column are computed only if the finding is listed.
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

/// The findings and proposed repairs of all rules, in rule order.
#[derive(Default)]
pub(crate) struct RuleResults {
    pub findings: Vec<Finding>,
    pub proposals: Vec<Proposal>,
}

/// A proposed repair. It is applied only if no host's verdict gets worse.
pub(crate) struct Proposal {
    pub repair: Repair,
    /// The index of its finding, or `None` if that was dropped by the per-rule limit.
    pub finding: Option<usize>,
}

/// One rule's findings.
pub(super) struct Findings {
    rule: &'static str,
    usual_severity: Severity,
    has_fix: bool,
    /// The severity that the user set for the rule. It overrides that of every finding.
    forced_severity: Option<Severity>,
    results: RuleResults,
    unlisted: usize,
    /// The index of the finding that was added last, if it is listed.
    last: Option<usize>,
}

impl Findings {
    pub fn new(
        rule: &'static str,
        usual_severity: Severity,
        has_fix: bool,
        forced_severity: Option<Severity>,
    ) -> Self {
        Self {
            rule,
            usual_severity,
            has_fix,
            forced_severity,
            results: RuleResults::default(),
            unlisted: 0,
            last: None,
        }
    }

    /// Adds a finding of the rule's usual severity.
    pub fn add(
        &mut self,
        at: At<'_>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Self {
        self.add_as(self.usual_severity, at, message.into(), help.into())
    }

    pub fn add_as(
        &mut self,
        severity: Severity,
        at: At<'_>,
        message: String,
        help: String,
    ) -> &mut Self {
        let severity = self.forced_severity.unwrap_or(severity);
        let RuleResults { findings, proposals } = &mut self.results;
        self.last = None;
        if findings.len() == FINDINGS_PER_RULE {
            self.unlisted += 1;
            // At the limit, a more severe finding replaces the last one, so warnings cannot crowd
            // out an error.
            if findings.pop_if(|last| last.severity > severity).is_none() {
                return self;
            }
            for proposal in proposals {
                proposal.finding.take_if(|index| *index == findings.len());
            }
        }
        let place = match at {
            At::Span(source, span) => source.place(span),
            At::File(path) => SourceLocation::of_file(path),
            At::Input => SourceLocation::default(),
        };
        self.last = Some(findings.len());
        let rule = self.rule.into();
        findings.push(Finding { rule, severity, message, help, fixable: false, place });
        self
    }

    /// Whether the count has reached its limit. A rule that could find millions should then stop.
    pub fn is_full(&self) -> bool {
        self.results.findings.len() + self.unlisted >= FINDINGS_COUNTED
    }

    /// Proposes a repair for the finding that was just added.
    pub fn fix(&mut self, repair: impl Into<Option<Repair>>) {
        debug_assert!(self.has_fix, "{} is not declared to have a fix", self.rule);
        let proposal = repair.into().map(|repair| Proposal { repair, finding: self.last });
        self.results.proposals.extend(proposal);
    }
}

impl FromIterator<Findings> for RuleResults {
    fn from_iter<I: IntoIterator<Item = Findings>>(rules: I) -> Self {
        let mut all = Self::default();
        for findings in rules.into_iter().filter(|it| !it.results.findings.is_empty()) {
            let bound = if findings.is_full() { "at least " } else { "" };
            let Findings { mut results, unlisted, .. } = findings;
            if let Some(last) = results.findings.last_mut().filter(|_| unlisted > 0) {
                last.message += &format!(" (and {bound}{unlisted} more like it)");
            }
            for index in results.proposals.iter_mut().filter_map(|each| each.finding.as_mut()) {
                *index += all.findings.len();
            }
            all.findings.append(&mut results.findings);
            all.proposals.append(&mut results.proposals);
        }
        all
    }
}
