//! Whether an upload is one skill that this registry takes.

use std::collections::BTreeMap;
use std::sync::Arc;

use skillpin_api::PublishOptions;
use skillpin_core::limits::SKILL_BYTES;
use skillpin_core::{
    Demands, Found, HostId, Options, Package, Report, SkillName, SkillReport, TokenEstimate,
    Upload, Verdict, visible,
};

use crate::error::{Error, Result};
use crate::limits::LICENSE_CHARS;

/// A valid skill, and all that its listing may say.
pub struct Admitted {
    pub package: Arc<Package>,
    pub name: SkillName,
    pub description: String,
    pub license: Option<String>,
    pub instructions_only: bool,
    pub tokens: TokenEstimate,
    pub hosts: BTreeMap<HostId, Verdict>,
    /// The credentials that the uploader has allowed.
    pub secrets: usize,
    /// For the uploader alone.
    pub report: Report,
}

/// How many of a kind one message names.
const NAMED: usize = 3;
/// The least that a skill within the upload counts for, so that at most 128 are reported.
const INNER_COST: u64 = SKILL_BYTES / 128;

pub fn admit(
    body: Vec<u8>,
    options: &PublishOptions,
    required_hosts: &[HostId],
) -> Result<Admitted> {
    let upload = Upload::open(None, &body);
    if let paths @ [_, _, ..] = &upload.outermost()[..] {
        let some = some_of(paths.iter().map(|path| visible(path)), ", ");
        return Err(Error::SeveralSkills { count: paths.len(), some });
    }
    // Only a dry run is worth the work of reporting the skills within it, and only so many.
    let mut room = if options.dry_run { SKILL_BYTES } else { 0 };
    let fits = |found: &Found| {
        found.within().is_some()
            && room.checked_sub(found.size().max(INNER_COST)).map(|left| room = left).is_some()
    };
    let inner: Vec<_> = upload.skills(fits).map(|skill| skill.check(&Options::default())).collect();
    let mut skill = upload.first();
    drop(upload);
    drop(body);

    let report = skill.check(&Options::default());
    let whole = Report::from_iter([report.clone()].into_iter().chain(inner));
    // Hosts are given the package, so links and what is left out do not count against it.
    let mut packaged = report.clone();
    if let Some(hosts) = skill.judge_package() {
        packaged.hosts = hosts;
    }
    judge(&packaged, &whole, required_hosts)?;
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
        instructions_only: report.instructions_only,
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

/// A refusal of `skill` comes with the report on the upload, as the command would give it.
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

/// Some skills put the whole text of their licence in the field.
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
