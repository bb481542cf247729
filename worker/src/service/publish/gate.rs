//! Whether an upload is one skill that this registry takes.

use std::collections::BTreeMap;

use skillpin_api::{Listing, Version};
use skillpin_core::{
    Demands, HostId, Options, Package, Report, SkillName, SkillReport, TokenEstimate, Upload,
    Verdict, visible,
};

use super::plan::Plan;
use crate::error::{Error, Result};
use crate::limits::LICENSE_CHARS;
use crate::memory::Lease;
use crate::service::SkillRef;
use crate::time::Time;

/// A valid skill, and all that its listing may say.
pub struct Admitted {
    pub package: Package,
    pub name: SkillName,
    pub description: String,
    pub license: Option<String>,
    pub instructions_only: bool,
    pub tokens: TokenEstimate,
    pub hosts: BTreeMap<HostId, Verdict>,
    /// For the uploader alone.
    pub report: SkillReport,
}

/// `lease` covers the body, and afterwards the package.
pub fn admit(body: Vec<u8>, lease: &mut Lease, required_hosts: &[HostId]) -> Result<Admitted> {
    let upload = Upload::open(None, &body);
    if let paths @ [_, _, ..] = &upload.paths()[..] {
        let mut some: Vec<_> = paths.iter().take(3).map(|path| visible(path)).collect();
        some.extend((paths.len() > 3).then(|| "…".into()));
        return Err(Error::SeveralSkills { count: paths.len(), some: some.join(", ") });
    }
    let mut skill =
        upload.into_skills().next().expect("an upload has an entry, if only for its fault");
    drop(body);
    lease.resize(skill.package().map_or(0, |package| package.bytes().len() as u64))?;

    let report = skill.check(&Options::default());
    // Hosts are given the package, so litter in the upload does not count against it.
    let mut packaged = report.clone();
    if !report.left_out.is_empty() {
        packaged.hosts = skill.judge_package();
    }
    judge(&packaged, &report, required_hosts)?;
    let name = report.name.as_ref().and_then(|name| name.parse().ok());
    let (Some(package), Some(name), Some(description)) =
        (skill.into_package(), name, report.description.clone())
    else {
        return Err(Error::internal("a valid skill lacks a package, a name or a description"));
    };
    Ok(Admitted {
        package,
        name,
        description,
        license: report.license.clone().map(shortened),
        instructions_only: report.instructions_only,
        tokens: report.tokens,
        hosts: packaged.hosts.iter().map(|(host, judged)| (*host, judged.verdict)).collect(),
        report,
    })
}

/// A refusal of `skill` comes with the report on the upload, as the command would give it.
fn judge(skill: &SkillReport, uploaded: &SkillReport, required_hosts: &[HostId]) -> Result<()> {
    let report = || Report::from_iter([uploaded.clone()]);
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

    /// What the store would show after `plan`.
    pub fn listing(&self, skill: &SkillRef, plan: &Plan, now: Time) -> Listing {
        Listing {
            publisher: skill.publisher.clone(),
            name: self.name.clone(),
            description: plan.after.store_description.as_ref().unwrap_or(&self.description).clone(),
            license: self.license.clone(),
            access: plan.after.access,
            version: Version {
                number: plan.version,
                digest: self.package.digest(),
                published_at: now.text(),
                size: self.size(),
                tokens: self.tokens,
                instructions_only: self.instructions_only,
                hosts: self.hosts.clone(),
                yanked: None,
            },
        }
    }
}
