//! The preview of an update: the diff, host verdicts, affected agents and warnings.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, HostId, Package, Risks, SkillReport, Verdict};

use super::{PinUpdate, agents};
use crate::project::lock::Pin;
use crate::project::{Policy, Project};
use crate::skill::convert::{check_package, risks_between};
use crate::skill::diff::{self, FileChange};
use crate::skill::report::{self, risks};
use crate::system::terminal::{GOOD, STRONG, WARNING, in_words, table, visible, word};
use crate::upstream::{Fetcher, Replacement};

#[derive(Serialize)]
pub struct Preview {
    pub name: String,
    skill: String,
    from: Version,
    to: Version,
    paths: Vec<String>,
    /// What the new version can run, and what the review finds, that the old one did not have.
    pub risks: Risks,
    /// The hosts whose verdicts change.
    hosts: BTreeMap<HostId, VerdictChange>,
    /// The user's agents that use the skill.
    agents: Vec<agents::Agent>,
    warnings: Vec<String>,
    files: Vec<FileChange>,
    /// Why this skill is skipped while the others are updated.
    pub skipped: Option<String>,
    #[serde(skip)]
    pub planned: PinUpdate,
    /// The previewed package, which is the one that gets installed.
    #[serde(skip)]
    pub package: Package,
}

#[derive(Serialize)]
struct Version {
    version: Option<u32>,
    digest: Digest,
}

#[derive(Serialize)]
struct VerdictChange {
    from: Verdict,
    to: Verdict,
}

impl Preview {
    pub fn of(project: &Project, policy: &Policy, planned: PinUpdate, force: bool) -> Result<Self> {
        let (PinUpdate { old, new, copies, .. }, fetcher) = (&planned, Fetcher::default());
        let client = fetcher.client(new)?;
        let package = new.verify_and_cache(client.package(&new.skill, new.digest)?)?;
        let report = check_package(&new.skill.name, &package);
        let mut warnings = report::host_errors(&report, &new.hosts);
        let before = fetcher.package(old, copies);
        let before = before
            .inspect_err(|error| warnings.push(format!("every file is shown as new: {error:#}")))
            .ok();
        let plan = |on_disk| Replacement::plan(&fetcher, old, on_disk, Some(&package));
        let replacements = copies.iter().map(plan).collect::<Result<Vec<_>>>()?;
        let losses = copies.iter().zip(&replacements);
        let losses: Vec<_> =
            losses.filter_map(|(on_disk, it)| it.warning(project, on_disk, force)).collect();
        let forbidden = policy.admit(&new.skill.name, &package).err().map(|it| it.to_string());
        warnings.extend(forbidden.clone());
        let skipped = forbidden.or((!force && !losses.is_empty()).then(|| losses.join("; ")));
        warnings.extend(losses);
        let mut agents = agents::defined_in(project, old);
        match agents::at_registry(&client, old) {
            Ok(served) => agents.extend(served),
            Err(error) => warnings.push(format!("cannot list your agents: {error:#}")),
        }
        let version = |pin: &Pin| Version { version: pin.version, digest: pin.digest };
        Ok(Self {
            name: new.skill.name.to_string(),
            skill: new.skill.skill(),
            from: version(old),
            to: version(new),
            paths: copies.iter().map(|on_disk| project.label(&on_disk.path)).collect(),
            risks: risks_between(&new.skill.name, before.as_ref(), &package),
            hosts: before
                .iter()
                .flat_map(|it| verdict_changes(check_package(&old.skill.name, it), &report))
                .collect(),
            agents,
            warnings,
            files: diff::packages(before.as_ref(), &package),
            skipped,
            planned,
            package,
        })
    }

    pub fn text(&self) -> String {
        let version = |name: &str, it: &Version| {
            let number = it.version.map(|number| format!("version {number}, "));
            [format!("  {name}"), format!("{}{}", number.unwrap_or_default(), it.digest)]
        };
        let mut facts = vec![version("from", &self.from), version("to", &self.to)];
        facts.extend(self.hosts.iter().map(|(host, shift)| {
            [
                "  host".into(),
                format!("{}: {} -> {}", host.label(), word(shift.from), word(shift.to)),
            ]
        }));
        facts.extend(self.agents.iter().map(|agent| ["  agent".into(), agent.to_string()]));
        let warning = |it: &String| format!("  {WARNING}warning{WARNING:#}: {}\n", visible(it));
        let warnings: String = self.warnings.iter().map(warning).collect();
        let diff = diff::for_review(&self.files);
        let risks = risks::new_in_version(&self.risks);
        format!("{STRONG}{}{STRONG:#}\n{risks}{}{warnings}\n{diff}\n", self.skill, table(facts))
    }

    pub fn receipt(&self) -> String {
        let PinUpdate { old, new, .. } = &self.planned;
        let [old, new] = [old, new].map(|pin| format!("{} {}", pin.reference(), pin.digest));
        let paths = in_words(&self.paths);
        format!("{GOOD}updated{GOOD:#} {new}\n    was {old}\n     in {}\n", visible(&paths))
    }
}

fn verdict_changes(
    old: SkillReport,
    new: &SkillReport,
) -> impl Iterator<Item = (HostId, VerdictChange)> {
    old.hosts.into_iter().filter_map(|(host, said)| {
        let shift = VerdictChange { from: said.verdict, to: new.hosts.get(&host)?.verdict };
        (shift.from != shift.to).then_some((host, shift))
    })
}
