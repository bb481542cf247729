//! Works out what each host tells its model of the skills that it finds here.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use indexmap::IndexSet;
use skillpin_core::{HostId, Member, Offers, Shown, Site, SkillList, Upload};
use walkdir::WalkDir;

use super::Found;
use super::scan::SkillsDir;
use super::settings::Settings;
use crate::project::{self, Scope, in_home};
use crate::skill::input::read_bounded;
use crate::system::disk::{self, label};

const COMMANDS: &str = ".claude/commands";

/// A skill in one of a host's folders.
pub struct Sighting {
    on_disk: PathBuf,
    root: PathBuf,
    /// The path from `root`.
    inside: String,
    site: Site,
}

impl Sighting {
    pub(super) fn new(path: &Path, dir: &SkillsDir, here: &Path) -> Self {
        let site = match dir.scope {
            Scope::User => Site::User,
            Scope::Project if dir.base == here => Site::Project,
            Scope::Project => Site::Parent,
        };
        let inside = label(path.strip_prefix(&dir.path).unwrap_or(path));
        Self { on_disk: path.into(), root: dir.path.clone(), inside, site }
    }
}

/// The list of each measured host. Each of `skills` gets its `shown`.
pub fn skill_lists(
    skills: &mut [Found],
    sightings: &BTreeMap<HostId, Vec<Sighting>>,
    window: Option<u32>,
) -> Result<Vec<SkillList>> {
    let (here, home) = (disk::resolve(Path::new("."))?, project::home()?);
    let indices: HashMap<_, _> = skills.iter().map(|it| it.on_disk.clone()).zip(0usize..).collect();
    skills.iter_mut().for_each(|skill| skill.shown = Some(BTreeMap::new()));
    let mut lists = Vec::new();
    for (&host, sighted) in sightings {
        let mut settings = Settings::read(host, &here, &home);
        settings.list.window = window.or(settings.list.window);
        let sighted: Vec<_> =
            sighted.iter().filter_map(|it| Some((it, *indices.get(&it.on_disk)?))).collect();
        let (mut roots, mut members) = (IndexSet::new(), Vec::new());
        for &(sighting, index) in &sighted {
            let (skill, root) = (&skills[index], roots.insert_full(&sighting.root).0);
            let mut member = Member::new(&skill.offers, sighting.site, root, &sighting.inside);
            if skill.passed_over.contains_key(&host) {
                member.left_out = Some("the host does not load it");
            } else if settings.switches_off(skill) {
                member.left_out = Some("the host's settings say so");
            }
            members.push(member);
        }
        let commands = if host == HostId::ClaudeCode { commands(&here, &home) } else { Vec::new() };
        members.extend(
            commands.iter().map(|(name, offers)| Member::new(offers, Site::Command, 0, name)),
        );
        let Some(mut list) = host.skill_list(&members, &settings.list) else { continue };
        list.skills.truncate(sighted.len());
        // A host that gets one copy of a skill has the skill, so all its copies get that answer.
        let mut best = HashMap::new();
        for (&(_, index), listed) in sighted.iter().zip(&list.skills) {
            let answer =
                (listed.shown, skills[index].passed_over.contains_key(&host), listed.reason);
            let known = best.entry(skills[index].identity()).or_insert(answer);
            *known = answer.min(*known);
        }
        for skill in &mut *skills {
            let (shown, _, reason) =
                *best.get(&skill.identity()).unwrap_or(&(Shown::Nothing, false, None));
            skill.shown.get_or_insert_default().insert(host, shown);
            skill.shown_because.extend(reason.map(|reason| (host, reason)));
        }
        lists.push(list);
    }
    Ok(lists)
}

/// Claude Code's command files, each with the name that it is listed under.
fn commands(here: &Path, home: &Path) -> Vec<(String, Offers)> {
    let bases = project::ancestors(here).filter(|base| *base != home);
    let folders = bases.map(|base| base.join(COMMANDS));
    let mut commands = Vec::new();
    for folder in [in_home(HostId::ClaudeCode, home, COMMANDS)].into_iter().chain(folders) {
        let read = |entry: walkdir::DirEntry| {
            let inside = label(entry.path().strip_prefix(&folder).ok()?);
            let name = inside.strip_suffix(".md").filter(|_| entry.file_type().is_file())?;
            let text = read_bounded(entry.path()).ok()??;
            Some((name.replace('/', ":"), Upload::open(None, &text).first().offers()))
        };
        commands.extend(
            WalkDir::new(&folder).follow_links(true).into_iter().flatten().filter_map(read),
        );
    }
    commands
}
