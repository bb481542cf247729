//! The preview of an update: the diff, host verdicts, affected agents and warnings.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, HostId, Package, Risks, SkillReport, Verdict};

use super::{PinUpdate, agents};
use crate::project::lock::{Lock, Pin, Source};
use crate::project::{Policy, Project, ensure_loads, inspect};
use crate::skill::convert::{check_package, risks_between};
use crate::skill::diff::{self, FileChange};
use crate::skill::report::{self, risks};
use crate::system::terminal::{GOOD, STRONG, WARNING, in_words, table, visible, word};
use crate::upstream::{Fetcher, Replacement, needs};

/// What the previews of one run share.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub project: &'a Project,
    pub lock: &'a Lock,
    pub policy: &'a Policy,
    pub fetcher: &'a Fetcher,
    pub force: bool,
}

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
    commit: Option<String>,
    /// Unknown for another tool's entry whose files cannot be found.
    digest: Option<Digest>,
}

#[derive(Serialize)]
struct VerdictChange {
    from: Verdict,
    to: Verdict,
}

impl Preview {
    pub fn of(context: &Context<'_>, planned: PinUpdate) -> Result<Self> {
        let Context { project, lock, policy, fetcher, force } = *context;
        let PinUpdate { old, new, copies } = &planned;
        let (package, folder) = (fetcher.package(new, &[])?, new.folder());
        let report = check_package(&folder, &package);
        let mut warnings = report::host_errors(&report, &new.hosts);
        let before = match &old.pin {
            Some(pin) => fetcher.package(pin, copies),
            None => fetcher.find_hashed(old).map(|found| found.package).or_else(|error| {
                let intact = copies.iter().find(|it| inspect::is_intact(old, it).unwrap_or(false));
                intact.and_then(|it| it.package.clone()).ok_or(error)
            }),
        };
        let before = before
            .inspect_err(|error| warnings.push(format!("every file is shown as new: {error:#}")))
            .ok();
        warnings.extend(new_needs(lock, before.as_ref(), &package));
        let plan = |on_disk| Replacement::plan(fetcher, Some(old), on_disk, Some(&package));
        let replacements = copies.iter().map(plan).collect::<Result<Vec<_>>>()?;
        let losses = copies.iter().zip(&replacements);
        let losses: Vec<_> =
            losses.filter_map(|(on_disk, it)| it.warning(project, on_disk, force)).collect();
        let refusal = policy.admit(&folder, &package).and(ensure_loads(new, &report));
        let refusal = refusal.err().map(|error| error.to_string());
        warnings.extend(refusal.clone());
        let skipped = refusal.or((!force && !losses.is_empty()).then(|| losses.join("; ")));
        warnings.extend(losses);
        let mut agents = agents::defined_in(project, new);
        if let Some(source) = new.source.registry() {
            match agents::at_registry(&fetcher.client(source)?, &source.skill) {
                Ok(served) => agents.extend(served),
                Err(error) => warnings.push(format!("cannot list your agents: {error:#}")),
            }
        }
        let version = |source: &Source, digest| Version {
            version: source.version(),
            commit: source.commit().map(Into::into),
            digest,
        };
        let old_digest =
            old.pin.as_ref().map(|pin| pin.digest).or(before.as_ref().map(Package::digest));
        Ok(Self {
            name: new.name.clone(),
            skill: match &new.source {
                Source::Registry(source) => source.skill.skill(),
                source => format!("{} from {}", new.name, source.address()),
            },
            from: version(&old.source, old_digest),
            to: version(&new.source, Some(new.digest)),
            paths: copies.iter().map(|on_disk| project.label(&on_disk.path)).collect(),
            risks: risks_between(&folder, before.as_ref(), &package),
            hosts: before
                .iter()
                .flat_map(|it| verdict_changes(check_package(&folder, it), &report))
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
            let number =
                number.or(it.commit.as_ref().map(|commit| format!("commit {commit:.12}, ")));
            let digest = it.digest.map_or("unknown".into(), |digest| digest.to_string());
            [format!("  {name}"), number.unwrap_or_default() + &digest]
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
        format!(
            "{STRONG}{}{STRONG:#}\n{risks}{}{warnings}\n{diff}\n",
            visible(&self.skill),
            table(facts)
        )
    }

    pub fn receipt(&self) -> String {
        let PinUpdate { old, new, .. } = &self.planned;
        let pinned = |pin: &Pin| visible(&format!("{} {}", pin.label(), pin.digest)).into_owned();
        let (old, new) = (old.pin.as_ref().map_or("not pinned".into(), pinned), pinned(new));
        let paths = in_words(&self.paths);
        format!("{GOOD}updated{GOOD:#} {new}\n    was {old}\n     in {}\n", visible(&paths))
    }
}

/// A warning for each sibling that the new version links to, and the lock lacks.
fn new_needs(lock: &Lock, old: Option<&Package>, new: &Package) -> Vec<String> {
    let had = old.map(needs::of).unwrap_or_default();
    let needs = needs::of(new);
    let names: BTreeSet<_> = needs.difference(&had).filter_map(needs::Need::sibling).collect();
    let lacking = names.into_iter().filter(|name| lock.get(name).is_none());
    lacking
        .map(|name| format!("it now refers to `{name}` beside it, which is not in the lock"))
        .collect()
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
