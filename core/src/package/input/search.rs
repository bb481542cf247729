//! Searches an input for its top-level skills.

use std::collections::BTreeSet;

use super::budget::Budget;
use super::repository::TreeContext;
use crate::base::left_out::VENV_CONFIG;
use crate::base::path::{has_archive_ending, is_litter};
use crate::base::sort::sort_by;
use crate::package::refusal::Refusal;
use crate::package::tree::{Child, Kind, TreeError, as_folder, map_in_parallel, shown};
use crate::{LeftOut, is_skill_md};

/// A folder that the search has reached.
pub(super) struct Root {
    /// The path from the input's root, which may pass through symlinks.
    pub path: Vec<u8>,
    /// Its path in the tree.
    pub real: Vec<u8>,
    pub is_linked: bool,
    pub children: Vec<Child>,
}

impl Child {
    pub(super) fn makes_a_skill(&self) -> bool {
        self.kind != Kind::Folder && is_skill_md(&self.name)
    }
}

#[derive(Default)]
pub(super) struct Search {
    pub skills: Vec<Root>,
    pub errors: Vec<TreeError>,
    /// A file that looks like a misnamed `SKILL.md`, or like an archive of a skill.
    pub near_miss: Option<String>,
    /// The real path of each folder that has been reached.
    reached: BTreeSet<Vec<u8>>,
    /// Links that are still to be followed.
    links: Vec<Root>,
}

impl Search {
    /// Searches breadth-first. Symlinks are followed last, so a skill is reported at its real path
    /// when possible.
    pub fn run(context: &TreeContext<'_>, start: &[u8], budget: &Budget) -> Result<Self, Refusal> {
        let mut search = Self::default();
        let (path, children) = (Vec::new(), Vec::new());
        let mut level = vec![Root { path, real: start.into(), is_linked: false, children }];
        while !level.is_empty() {
            level.retain(|folder| search.reached.insert(folder.real.clone()));
            let listed =
                map_in_parallel(context.tree, &level, |it| context.tree.children(&it.real));
            let mut next = Vec::new();
            for (folder, children) in level.into_iter().zip(listed) {
                match children {
                    Ok(children) => {
                        search.take(context, Root { children, ..folder }, &mut next, budget)?
                    }
                    Err(cause) => search.errors.push(TreeError { path: folder.real, cause }),
                }
            }
            if next.is_empty() {
                let mut links = std::mem::take(&mut search.links);
                sort_by(&mut links, |a, b| a.path.cmp(&b.path));
                next.extend(links.into_iter().filter_map(|link| followed(context, start, link)));
            }
            level = next;
        }
        Ok(search)
    }

    fn take(
        &mut self,
        context: &TreeContext<'_>,
        folder: Root,
        next: &mut Vec<Root>,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        if folder.children.iter().any(Child::makes_a_skill) {
            self.skills.push(folder);
            return Ok(());
        }
        if !folder.path.is_empty() && folder.children.iter().any(|child| child.name == VENV_CONFIG)
        {
            return Ok(());
        }
        for Child { name, kind } in folder.children.iter().filter(|child| is_searched(child)) {
            let path = || [&*folder.path, name, b"/"].concat();
            let list = match kind {
                Kind::Folder => &mut *next,
                Kind::Link => &mut self.links,
                _ if self.skills.is_empty() && is_near_miss(name) => {
                    self.near_miss =
                        self.near_miss.take().into_iter().chain([shown(&path())]).min();
                    continue;
                }
                _ => continue,
            };
            let (path, real) = (path(), [&*folder.real, name, b"/"].concat());
            if context.origin.archive {
                budget.list(path.len())?;
            }
            if !context.tree.is_excluded(&real) {
                list.push(Root { path, real, is_linked: folder.is_linked, children: Vec::new() });
            }
        }
        Ok(())
    }
}

fn is_searched(child: &Child) -> bool {
    !is_litter(&child.name) && LeftOut::by_name(&child.name) != Some(LeftOut::VirtualEnvironment)
}

/// The folder that a symlink points to, if the search should follow it.
///
/// A symlink is followed if it stays in the repository or points directly at a skill. Outside a
/// repository, one named `skills` is followed too, because that is how people share skills between
/// agents.
fn followed(context: &TreeContext<'_>, start: &[u8], link: Root) -> Option<Root> {
    let (target, stat) = context.follow(link.real.strip_suffix(b"/")?).ok()?;
    let real = as_folder(&target);
    let repository = context.repository(start);
    let is_skill =
        || context.tree.children(&real).is_ok_and(|it| it.iter().any(Child::makes_a_skill));
    let is_shared = repository.is_none() && [b"/", &*link.real].concat().ends_with(b"/skills/");
    let is_wanted = stat.kind == Kind::Folder
        && !start.starts_with(&real)
        && (real.starts_with(repository.unwrap_or(start)) || is_shared || is_skill())
        && !is_excluded_below(context, repository.unwrap_or(start), &real);
    is_wanted.then_some(Root { real, is_linked: true, ..link })
}

/// Whether `folder`, or any ancestor of it below `top`, is excluded.
pub(super) fn is_excluded_below(context: &TreeContext<'_>, top: &[u8], folder: &[u8]) -> bool {
    let ends = memchr::memchr_iter(b'/', folder).map(|end| &folder[..=end]);
    ends.filter(|folder| !top.starts_with(folder)).any(|folder| context.tree.is_excluded(folder))
}

fn is_near_miss(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_ascii_lowercase();
    let misnamed = name.trim_start().starts_with("skill")
        && [".md", ".txt", ".markdown"].iter().any(|ending| name.contains(ending));
    misnamed || has_archive_ending(&name)
}
