//! The preview of an update: the diff, host verdicts, affected agents and warnings.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Digest, HostId, Package, Risks, SkillReport, Verdict};

use super::agents;
use super::plan::{Change, Context, PinUpdate};
use crate::client::cache::Kept;
use crate::project::lock::{Entry, Lock, Pin, Source};
use crate::project::{DiskCopy, ensure_loads, inspect};
use crate::skill::convert::{check_package, risks_between};
use crate::skill::diff::{self, FileChange};
use crate::skill::report::{self, risks};
use crate::system::terminal::{GOOD, STRONG, WARNING, in_words, table, visible, word};
use crate::upstream::{Fetcher, Replacement, needs};

#[derive(Serialize)]
pub struct Preview {
    pub name: String,
    skill: String,
    pub change: Change,
    /// The sets that newly hold it, and those that no longer do.
    joins: Vec<String>,
    leaves: Vec<String>,
    from: Option<Version>,
    to: Option<Version>,
    paths: Vec<String>,
    /// What the publisher says of each version up to the new one, by its number.
    notes: BTreeMap<u32, String>,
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
    /// The previewed package, which is the one that gets installed. `None` if none is.
    #[serde(skip)]
    pub package: Option<Kept>,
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
        let Context { project, fetcher, force, .. } = *context;
        let PinUpdate { change, old, new, copies } = &planned;
        let version = |source: &Source, digest| Version {
            version: source.version(),
            commit: source.commit().map(Into::into),
            digest,
        };
        let had: BTreeSet<_> = old.iter().flat_map(Entry::sets).cloned().collect();
        let mut preview = Self {
            name: new.name.clone(),
            skill: match &new.source {
                Source::Registry(source) => source.skill.skill(),
                source => format!("{} from {}", new.name, source.address()),
            },
            change: *change,
            joins: new.sets.difference(&had).map(ToString::to_string).collect(),
            leaves: had.difference(&new.sets).map(ToString::to_string).collect(),
            from: old
                .as_ref()
                .map(|old| version(&old.source, old.pin.as_ref().map(|pin| pin.digest))),
            to: (*change != Change::Removed).then(|| version(&new.source, Some(new.digest))),
            paths: copies.iter().map(|on_disk| project.label(&on_disk.path)).collect(),
            notes: BTreeMap::new(),
            risks: Risks::default(),
            hosts: BTreeMap::new(),
            agents: agents::defined_in(project, new),
            warnings: Vec::new(),
            files: Vec::new(),
            skipped: None,
            package: None,
            planned,
        };
        if matches!(preview.change, Change::Updated | Change::Added) {
            preview.compare(context)?;
        }
        let mut losses = Vec::new();
        for on_disk in &preview.planned.copies {
            let plan = preview.replacement(fetcher, on_disk)?;
            losses.extend(plan.warning(project, on_disk, force));
        }
        if !force && !losses.is_empty() {
            preview.skipped.get_or_insert(losses.join("; "));
        }
        preview.warnings.extend(losses);
        Ok(preview)
    }

    /// Fetches the new package, and fills in how it differs.
    fn compare(&mut self, context: &Context<'_>) -> Result<()> {
        let Context { project, lock, policy, fetcher, .. } = *context;
        let PinUpdate { old, new, copies, .. } = &self.planned;
        let (package, folder) = (fetcher.package(new, &[])?, new.folder());
        let report = check_package(&folder, &package);
        let mut warnings = report::host_errors(&report, &new.hosts);
        let before = old.as_ref().map(|old| match &old.pin {
            Some(pin) => fetcher.package(pin, copies),
            None => fetcher.find_hashed(old).map(|found| found.package).or_else(|error| {
                let intact = copies.iter().find(|it| inspect::is_intact(old, it).unwrap_or(false));
                intact.and_then(|it| it.package.clone()).ok_or(error)
            }),
        });
        let before = (before.transpose())
            .inspect_err(|error| warnings.push(format!("every file is shown as new: {error:#}")))
            .unwrap_or_default();
        let folder_in = |source: &Source| source.files().and_then(|it| it.folder.clone());
        if let Some(from) = old.as_ref().and_then(|old| folder_in(&old.source))
            && let Some(to) = folder_in(&new.source).filter(|to| *to != from)
        {
            warnings.push(format!(
                "its source no longer has it in `{from}`; this is its namesake in `{to}`"
            ));
        }
        warnings.extend(new_needs(lock, before.as_ref(), &package));
        let is_foreign =
            |it: &&DiskCopy| old.is_none() && !it.is_vacant() && it.digest() != Some(new.digest);
        let foreign = copies.iter().find(is_foreign).map(|it| {
            format!(
                "{} is there already, and is not in the lock; move it away first",
                project.label(&it.path)
            )
        });
        let refusal = policy.admit(&folder, &package).and(ensure_loads(new, &report));
        self.skipped = refusal.err().map(|error| error.to_string()).or(foreign);
        warnings.extend(self.skipped.clone());
        if let Some(source) = new.source.registry() {
            let client = fetcher.client(source)?;
            let from = old.as_ref().and_then(|old| old.source.version());
            let is_new = |number| {
                Some(number) == source.version
                    || (from.is_some_and(|it| it < number) && Some(number) < source.version)
            };
            let versions = client.find(&source.skill)?.into_iter().flat_map(|it| it.versions);
            self.notes = versions
                .filter(|it| is_new(it.number))
                .filter_map(|it| Some((it.number, it.note?)))
                .collect();
            match agents::at_registry(&client, &source.skill) {
                Ok(served) => self.agents.extend(served),
                Err(error) => warnings.push(format!("cannot list your agents: {error:#}")),
            }
        }
        if let Some(from) = &mut self.from {
            from.digest = from.digest.or(before.as_ref().map(Package::digest));
        }
        self.risks = risks_between(&folder, before.as_ref(), &package);
        self.hosts = before
            .iter()
            .flat_map(|it| verdict_changes(check_package(&folder, it), &report))
            .collect();
        self.files = diff::packages(before.as_ref(), &package);
        (self.warnings, self.package) = (warnings, Some(Kept::new(package)));
        Ok(())
    }

    /// What the update would keep and lose of one folder.
    pub fn replacement(&self, fetcher: &Fetcher, on_disk: &DiskCopy) -> Result<Replacement> {
        match &self.planned.old {
            // A new member is refused unless its folder is vacant or already has its files.
            None => Ok(Replacement::default()),
            Some(_) if self.change == Change::Removed && on_disk.path.is_symlink() => {
                Ok(Replacement::default())
            }
            old => {
                let package = self.package.as_ref().map(Kept::get).transpose()?;
                Replacement::plan(fetcher, old.as_ref(), on_disk, package.as_deref())
            }
        }
    }

    pub fn text(&self) -> String {
        let version = |name: &str, it: &Version| {
            let number = it.version.map(|number| format!("version {number}, "));
            let number =
                number.or(it.commit.as_ref().map(|commit| format!("commit {commit:.12}, ")));
            let digest = it.digest.map_or("unknown".into(), |digest| digest.to_string());
            [format!("  {name}"), number.unwrap_or_default() + &digest]
        };
        let joins = self.joins.iter().map(|set| ["  joins".into(), set.clone()]);
        let leaves = self
            .leaves
            .iter()
            .map(|set| ["  leaves".into(), format!("{set}, as far as you may see")]);
        let mut facts: Vec<_> = joins.chain(leaves).collect();
        match self.change {
            Change::Regrouped => facts.extend(self.to.iter().map(|it| version("stays at", it))),
            Change::Removed => facts.push(["  removes".into(), in_words(&self.paths)]),
            Change::Updated | Change::Added => {
                facts.extend(self.from.iter().map(|it| version("from", it)));
                facts.extend(self.to.iter().map(|it| version("to", it)));
            }
        }
        facts.extend(
            self.notes
                .iter()
                .map(|(number, note)| ["  note".into(), format!("version {number}: {note}")]),
        );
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
        let mut text = format!("{GOOD}{}{GOOD:#} {}\n", word(self.change), pinned(new));
        if let Some(old) = old.as_ref().filter(|_| self.change == Change::Updated) {
            text += &format!("    was {}\n", old.pin.as_ref().map_or("not pinned".into(), pinned));
        }
        if !self.paths.is_empty() {
            text += &format!("     in {}\n", visible(&in_words(&self.paths)));
        }
        text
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
