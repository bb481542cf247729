//! Validates an upload: it must be exactly one skill that this registry accepts.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillpin_api::{CapabilityPolicy, PublishOptions};
use skillpin_core::limits::SKILL_BYTES;
use skillpin_core::{
    Capability, Demands, Found, HostId, Options, Package, Report, Skill, SkillName, SkillReport,
    SkillSet, TokenEstimate, Upload, Verdict, visible,
};

use crate::error::{Error, Result};
use crate::limits::LICENSE_CHARS;
use crate::storage::Runs;

/// A validated skill, with the fields of its listing.
pub struct Admitted {
    pub package: Arc<Package>,
    pub name: SkillName,
    pub description: String,
    pub license: Option<String>,
    pub runs: Runs,
    pub tokens: TokenEstimate,
    pub hosts: BTreeMap<HostId, Verdict>,
    /// How many credentials were found in the skill and allowed by the uploader.
    pub secrets: usize,

    /// Shown only to the uploader.
    pub report: Report,
}

/// The most items that one error message lists.
const NAMED: usize = 3;
/// The minimum size charged for a nested skill, so that at most 128 are reported.
const INNER_COST: u64 = SKILL_BYTES / 128;

pub fn admit(
    body: Vec<u8>,
    options: &PublishOptions,
    required_hosts: &[HostId],
    policy: &CapabilityPolicy,
) -> Result<Admitted> {
    let upload = Upload::open(None, &body);
    if let paths @ [_, _, ..] = &upload.outermost()[..] {
        let some = some_of(paths.iter().map(|path| visible(path)), ", ");
        return Err(Error::SeveralSkills { count: paths.len(), some });
    }
    // Nested skills are checked only in a dry run, and only up to a total size.
    let mut room = if options.dry_run { SKILL_BYTES } else { 0 };
    let fits = |found: &Found| {
        found.within().is_some()
            && room.checked_sub(found.size().max(INNER_COST)).map(|left| room = left).is_some()
    };
    let mut set = SkillSet::default();
    let check = |(index, skill): (usize, Skill)| {
        let mut report = skill.check(&Options::default());
        set.add(index, &skill, &mut report, &Options::default());
        report
    };
    let inner: Vec<_> = upload.skills(fits).enumerate().map(check).collect();
    let mut skill = upload.first();
    drop(upload);
    drop(body);

    let report = skill.check(&Options::default());
    let whole = Report::from_iter([report.clone()].into_iter().chain(inner));
    // Hosts get the package, so judge that, not the upload with its links and excluded files.
    let mut packaged = report.clone();
    if let Some(hosts) = skill.judge_package() {
        packaged.hosts = hosts;
    }
    judge(&packaged, &whole, required_hosts)?;
    let runs = Runs::of(&report);
    if runs.is_withheld(policy) {
        let (rule, causes) = (policy.phrase(), forbidden(&report, policy));
        return Err(Error::ForbiddenCapability { rule, causes, report: whole });
    }
    if skill.git_ignored().next().is_some() {
        let files = some_of(skill.git_ignored().map(visible), ", ");
        return Err(Error::GitIgnored { files, report: whole });
    }
    let is_suspect = report.findings.iter().any(|finding| finding.rule == "credential");
    let secrets = if is_suspect { skill.secrets() } else { Vec::new() };
    if !(secrets.is_empty() || options.allow_credentials) {
        return Err(Error::CredentialFound {
            places: some_of(secrets.iter(), "; "),
            report: whole,
        });
    }
    let name = report.name.as_ref().and_then(|name| name.parse().ok());
    let (Some(package), Some(name), Some(description)) =
        (skill.into_package(), name, report.description.clone())
    else {
        return Err(Error::internal("a valid skill lacks a package, a name or a description"));
    };
    Ok(Admitted {
        package: package.into(),
        name,
        description,
        license: report.license.clone().map(shortened),
        runs,
        tokens: report.tokens,
        hosts: packaged.hosts.iter().map(|(host, judged)| (*host, judged.verdict)).collect(),
        secrets: secrets.len(),

        report: whole,
    })
}

fn some_of(items: impl Iterator<Item = impl ToString>, joint: &str) -> String {
    let named = |(index, item): (usize, _)| {
        if index < NAMED { ToString::to_string(&item) } else { "…".into() }
    };
    items.take(NAMED + 1).enumerate().map(named).collect::<Vec<_>>().join(joint)
}

/// Fails if `skill` is invalid or a required host does not load it. The error carries `uploaded`,
/// the report that `skillpin check` would give.
fn judge(skill: &SkillReport, uploaded: &Report, required_hosts: &[HostId]) -> Result<()> {
    let report = || uploaded.clone();
    let mut demands = Demands::default();
    if let Err(fault) = skill.admit(&demands) {
        let why = format!("Nothing was published, since {fault}.");
        return Err(if skill.findings.iter().any(|finding| finding.rule == "size-limit") {
            Error::TooLarge { why, report: Some(report()) }
        } else {
            Error::InvalidSkill { why, report: report() }
        });
    }
    required_hosts.iter().try_for_each(|host| {
        demands.host = Some(*host);
        skill.admit(&demands).map_err(|fault| Error::HostRequired {
            why: format!(
                "This registry takes only skills that {} loads, and {fault}.",
                host.label()
            ),
            report: report(),
        })
    })
}

/// Names the capabilities that `policy` forbids, with their places.
fn forbidden(report: &SkillReport, policy: &CapabilityPolicy) -> String {
    let all = report.capabilities.iter();
    let mut causes: Vec<_> =
        all.filter(|it| policy.forbids(it.kind, report.instructions_only)).collect();
    // A tool that only reads is no cause. A report lists only so many, so it may have no other.
    let is_cause = |it: &&Capability| it.can_run() || policy.forbid.contains(&it.kind);
    if causes.iter().any(is_cause) {
        causes.retain(is_cause);
    }
    let named = |Capability { kind, detail, place, .. }: &Capability| {
        let file = place.file.as_deref().filter(|file| place.line.is_some() || file != detail);
        let file = file.map(|file| format!(" in {}", visible(file))).unwrap_or_default();
        let line = place.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("the {} `{}`{file}{line}", kind.label(), visible(detail))
    };
    some_of(causes.into_iter().map(named), ", ")
}

/// Truncates the `license` field, in which some skills put their whole licence text.
fn shortened(license: String) -> String {
    match license.char_indices().nth(LICENSE_CHARS) {
        Some((end, _)) => format!("{}…", &license[..end]),
        None => license,
    }
}

impl Admitted {
    pub fn size(&self) -> u64 {
        self.package.bytes().len() as u64
    }
}
