//! Turns a warning into a note if it matters to none of the hosts that the user chose.

use std::collections::BTreeMap;

use super::{Level, Options, Rule, RuleSet};
use crate::{Finding, HostId, HostReport, Reason, Severity, Verdict};

/// The rules whose warnings are about loaders, so that the host models know whom they affect.
const ABOUT_LOADERS: [&str; 9] = [
    "bom",
    "unportable-yaml",
    "dashes-in-frontmatter",
    "field-type",
    "host-field-type",
    "number-as-text",
    "folder-mismatch",
    "too-long",
    "unknown-field",
];

/// A severity that the user set for a rule is left as it is.
pub(crate) fn narrow(
    findings: &mut [Finding],
    verdicts: &BTreeMap<HostId, HostReport>,
    options: &Options,
) {
    if options.hosts.is_empty() {
        return;
    }
    let chosen = options.hosts.iter().filter_map(|host| verdicts.get(host));
    let reasons = chosen.flat_map(|said| &said.reasons);
    for finding in findings {
        if finding.severity == Severity::Warning
            && ABOUT_LOADERS.contains(&&*finding.rule)
            && let Ok(rule) = Rule::find(&finding.rule)
            && options.level_of(rule) == Level::On
            && !reasons.clone().any(|reason| may_cause(rule, finding, reason))
        {
            finding.severity = Severity::Note;
        }
    }
}

/// A fault in the frontmatter's syntax can show on another line than its own.
fn may_cause(rule: &Rule, finding: &Finding, reason: &Reason) -> bool {
    (&reason.place.file, reason.place.line) == (&finding.place.file, finding.place.line)
        || (rule.set() == RuleSet::Frontmatter && reason.verdict >= Verdict::Damaged)
}
