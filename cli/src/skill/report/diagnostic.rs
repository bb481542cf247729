//! Decides whether a skill passes, and which diagnostics to show.

use std::sync::LazyLock;

use skillpin_core::{
    CapabilityKind, Finding, HostId, HostReport, Reason, Severity, SkillReport, SourceLocation,
    Verdict,
};

/// The options that decide whether a skill passes, and how much is shown.
#[derive(Default)]
pub struct Criteria {
    /// Hosts that must neither reject nor damage the skill. If there are any, no other is shown.
    pub hosts: Vec<HostId>,
    /// The kinds of capability that fail the skill.
    pub forbid: Vec<CapabilityKind>,
    /// Whether warnings fail the skill.
    pub strict: bool,
    /// Whether a failing nested skill fails the check.
    pub nested: bool,
    /// Whether to show only the diagnostics that fail the skill.
    pub quiet: bool,
    /// Whether to show the reasons of hosts that are not required.
    pub verbose: bool,
}

/// A rule's finding or a host's reason, in one form for printing.
pub struct Diagnostic<'a> {
    /// The rule's ID or the host's.
    pub id: &'a str,
    pub severity: Severity,
    pub message: String,
    pub help: Option<&'a str>,
    pub fixable: bool,
    pub place: &'a SourceLocation,
}

impl<'a> From<&'a Finding> for Diagnostic<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            id: &finding.rule,
            severity: finding.severity,
            message: finding.message.clone(),
            help: Some(&finding.help),
            fixable: finding.fixable,
            place: &finding.place,
        }
    }
}

impl Criteria {
    pub fn passes(&self, report: &SkillReport) -> bool {
        let required = self.hosts.iter().filter_map(|host| report.hosts.get(host));
        let mut reasons = required.flat_map(|said| &said.reasons);
        !report.findings.iter().any(|finding| self.fails_on(finding.severity))
            && self.forbidden(report).next().is_none()
            && reasons.all(|reason| !self.fails_on(severity_of(reason.verdict)))
    }

    /// The required hosts, or without any all hosts, with the widely used ones first.
    pub fn shown_hosts(&self) -> Vec<HostId> {
        static ALL: LazyLock<Vec<HostId>> = LazyLock::new(HostId::by_prominence);
        ALL.iter()
            .copied()
            .filter(|host| self.hosts.is_empty() || self.hosts.contains(host))
            .collect()
    }

    /// What each of [`Self::shown_hosts`] does with the skill.
    pub fn shown<'a>(&self, report: &'a SkillReport) -> Vec<(HostId, &'a HostReport)> {
        let hosts = self.shown_hosts().into_iter();
        hosts.filter_map(|host| Some((host, report.hosts.get(&host)?))).collect()
    }

    fn forbidden<'a>(&self, report: &'a SkillReport) -> impl Iterator<Item = Diagnostic<'a>> {
        report.capabilities.iter().filter(|it| self.forbid.contains(&it.kind)).map(|it| {
            Diagnostic {
                id: "forbid",
                severity: Severity::Error,
                message: format!(
                    "`{}` is forbidden: the {} `{}`",
                    it.kind,
                    it.kind.label(),
                    it.detail
                ),
                help: Some("remove it, or take its kind out of `forbid` in skillpin.toml"),
                fixable: false,
                place: &it.place,
            }
        })
    }

    fn fails_on(&self, severity: Severity) -> bool {
        severity == Severity::Error || (self.strict && severity == Severity::Warning)
    }

    /// The findings, then the reasons of the required hosts, or if verbose of all that are shown.
    pub fn diagnostics<'a>(&self, report: &'a SkillReport) -> Vec<Diagnostic<'a>> {
        let mut all: Vec<_> = report.findings.iter().map(Diagnostic::from).collect();
        all.extend(self.forbidden(report));
        for (host, said) in self.shown(report) {
            let required = self.hosts.contains(&host);
            if required || self.verbose {
                all.extend(said.reasons.iter().map(|reason| of_host(host, reason, required)));
            }
        }
        all.retain(|diagnostic| !self.quiet || self.fails_on(diagnostic.severity));
        all
    }
}

/// A sentence for each reason why one of these hosts rejects or damages a skill.
pub fn host_errors<'a>(
    report: &SkillReport,
    hosts: impl IntoIterator<Item = &'a HostId>,
) -> Vec<String> {
    let said = hosts.into_iter().filter_map(|host| report.hosts.get_key_value(host));
    let reasons =
        said.flat_map(|(host, said)| said.reasons.iter().map(|it| of_host(*host, it, true)));
    reasons.filter(|it| it.severity == Severity::Error).map(|it| it.message).collect()
}

fn severity_of(verdict: Verdict) -> Severity {
    match verdict {
        Verdict::Rejects | Verdict::Damaged => Severity::Error,
        Verdict::Warns => Severity::Warning,
        Verdict::Loads => Severity::Note,
    }
}

fn of_host(host: HostId, reason: &Reason, required: bool) -> Diagnostic<'_> {
    let does = match reason.verdict {
        Verdict::Rejects => "rejects",
        Verdict::Damaged => "damages",
        Verdict::Warns => "warns about",
        Verdict::Loads => "loads",
    };
    Diagnostic {
        id: host.id(),
        severity: if required { severity_of(reason.verdict) } else { Severity::Note },
        message: format!("{} {does} the skill: {}", host.label(), reason.message),
        help: None,
        fixable: false,
        place: &reason.place,
    }
}
