//! Converts the core's results to the WIT types.

use skillpin_core::{
    Capability, Evidence, FileInfo, Finding, FixedFile, HostId, HostReport, Reason, Severity,
    SkillReport, SourceLocation, TokenEstimate, Verdict,
};

use crate::wit;

pub fn each<T, U: From<T>>(items: impl IntoIterator<Item = T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}

impl From<SkillReport> for wit::SkillReport {
    fn from(report: SkillReport) -> Self {
        Self {
            path: report.path,
            within: report.within,
            name: report.name,
            description: report.description,
            license: report.license,
            valid: report.valid,
            digest: report.digest.map(String::from),
            files: each(report.files),
            left_out: report.left_out,
            left_out_reasons: (report.left_out_reasons.into_iter())
                .map(|(path, reason)| (path, reason.id().into()))
                .collect(),
            instructions_only: report.instructions_only,
            capabilities: each(report.capabilities),
            tokens: report.tokens.into(),
            findings: each(report.findings),
            hosts: each(report.hosts),
        }
    }
}

impl From<Capability> for wit::Capability {
    fn from(Capability { kind, automatic, detail, place, .. }: Capability) -> Self {
        Self { kind: kind.id().into(), automatic, detail, place: place.into() }
    }
}

impl From<FileInfo> for wit::FileInfo {
    fn from(FileInfo { path, size, .. }: FileInfo) -> Self {
        Self { path, size }
    }
}

impl From<TokenEstimate> for wit::TokenEstimate {
    fn from(TokenEstimate { description, body, resources, .. }: TokenEstimate) -> Self {
        Self { description, body, resources }
    }
}

impl From<Finding> for wit::Finding {
    fn from(Finding { rule, severity, message, help, fixable, place, .. }: Finding) -> Self {
        Self { rule, severity: severity.into(), message, help, fixable, place: place.into() }
    }
}

impl From<SourceLocation> for wit::Place {
    fn from(SourceLocation { file, line, column, end_column, .. }: SourceLocation) -> Self {
        Self { file, line, column, end_column }
    }
}

impl From<(HostId, HostReport)> for wit::HostReport {
    fn from((host, report): (HostId, HostReport)) -> Self {
        Self {
            host: host.id().into(),
            verdict: report.verdict.into(),
            evidence: report.evidence.into(),
            reasons: each(report.reasons),
        }
    }
}

impl From<Reason> for wit::Reason {
    fn from(Reason { verdict, message, place, .. }: Reason) -> Self {
        Self { verdict: verdict.into(), message, place: place.into() }
    }
}

impl From<FixedFile> for wit::ChangedFile {
    fn from(FixedFile { path, renamed_from, bytes, .. }: FixedFile) -> Self {
        Self { path, renamed_from, bytes }
    }
}

/// Converts an enum whose variants have the same names on both sides.
macro_rules! same_variants {
    ($name:ident: $($variant:ident)*) => {
        impl From<$name> for wit::$name {
            fn from(value: $name) -> Self {
                match value { $($name::$variant => Self::$variant,)* }
            }
        }
    };
}

same_variants!(Severity: Error Warning Note);
same_variants!(Verdict: Loads Warns Damaged Rejects);
same_variants!(Evidence: Run Source Docs);
