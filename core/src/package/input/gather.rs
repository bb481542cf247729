//! Walks a skill's folder, deciding which files are packed and which prevent packing.

use super::budget::Budget;
use super::ignore::{Decision, Scope, is_ignore_file};
use super::outline::{collisions, exceeded_limits};
use super::repository::{Stop, Target, TreeContext};
use super::search::Root;
use crate::base::limits::{ARCHIVE_ENTRIES, LINKED_ENTRIES, PATH_BYTES};
use crate::base::path::{is_litter, raw_nfc};
use crate::base::sort::sort_by;
use crate::package::refusal::{BadLink, Limit, Refusal};
use crate::package::skill::{ListedFile, Outline};
use crate::package::tree::{Child, FileRef, Kind, Stat, TreeError, as_folder, shown};
use crate::{InvalidPath, LeftOut, SkillPath, is_skill_md};

/// Lists one skill's files. Also returns the skills nested in it, with paths relative to its
/// folder.
pub(super) fn gather(
    context: &TreeContext<'_>,
    root: &Root,
    budget: &Budget,
) -> Result<(Outline, Vec<Root>), TreeError> {
    let mut walk = Walk {
        context,
        budget,
        skill: &root.real,
        above: None,
        outline: Outline::default(),
        folders: Vec::new(),
        inner: Vec::new(),
        links: Vec::new(),
        linked_entries: 0,
    };
    let is_repository = root.children.iter().any(|child| child.name == b".git");
    if !(is_repository || context.origin.as_it_stands) {
        // Ignore files above the skill never affect the digest, so failing to read them is not an
        // error.
        walk.above = context.above(&root.real, budget).ok().flatten();
    }
    let top = Visit { real: root.real.clone(), ..Visit::default() };
    match walk.visit(top, root.children.clone()) {
        Ok(()) => {}
        Err(Stop::Refused(refusal)) => walk.outline.refusals.push(refusal),
        Err(Stop::Unread(error)) => return Err(error),
    }
    let Walk { mut outline, folders, inner, .. } = walk;
    sort_by(&mut outline.files, |a, b| a.path.cmp(&b.path));
    // If git ignores every file, it ignores the whole folder.
    if outline.files.iter().all(|file| file.ignored.is_some()) {
        outline.files.iter_mut().for_each(|file| file.ignored = None);
    }
    outline.refusals.extend(exceeded_limits(&outline));
    outline.refusals.extend(collisions(&outline.files, &folders));
    Ok((outline, inner))
}

struct Walk<'a> {
    context: &'a TreeContext<'a>,
    budget: &'a Budget,
    /// The skill's folder in the tree.
    skill: &'a [u8],
    above: Option<Scope>,
    outline: Outline,
    folders: Vec<SkillPath>,
    inner: Vec<Root>,
    /// The symlinks that were followed to reach the current folder.
    links: Vec<Vec<u8>>,
    linked_entries: usize,
}

/// A folder that is being listed.
#[derive(Default)]
struct Visit {
    /// Its path in the package.
    path: Vec<u8>,
    /// Its path in the tree.
    real: Vec<u8>,
    /// The ignore files that apply to `path`.
    scope: Scope,
    /// Inside a symlinked folder: the ignore files that apply to `real`.
    real_scope: Option<Scope>,
    /// Which kind of ignore file above the skill ignores it.
    ignored: Option<LeftOut>,
}

impl Walk<'_> {
    fn visit(&mut self, mut folder: Visit, mut children: Vec<Child>) -> Result<(), Stop> {
        // `SKILL.md` comes first, so that it is checked even if a limit ends the walk.
        let is_other = |child: &Child| !is_skill_md(&child.name);
        sort_by(&mut children, |a, b| (is_other(a), &a.name).cmp(&(is_other(b), &b.name)));
        let has_rules = children.iter().any(|child| is_ignore_file(&child.name));
        if has_rules && !self.context.origin.as_it_stands {
            let files = self.context.ignore_files(&folder.real, self.budget)?;
            folder.scope.add(&folder.path, &files);
            if let Some(scope) = &mut folder.real_scope {
                scope.add(&raw_nfc(&folder.real), &files);
            }
        }
        if children.is_empty() && self.context.origin.from_browser {
            self.outline.arrived_empty.push(shown(&folder.path));
        }
        for child in &children {
            // The skill is already far over its file limit, so listing more would not change the
            // result.
            if self.outline.files.len() >= ARCHIVE_ENTRIES {
                break;
            }
            if self.take(&folder, child)? && child.makes_a_skill() && !folder.path.is_empty() {
                let (path, real) = (folder.path.clone(), folder.real.clone());
                let is_linked = !self.links.is_empty();
                self.inner.push(Root { path, real, is_linked, children: Vec::new() });
            }
        }
        Ok(())
    }

    /// Adds one child of `folder` to the skill. False if it is left out.
    fn take(&mut self, folder: &Visit, child: &Child) -> Result<bool, Stop> {
        let path = [&*folder.path, &raw_nfc(&child.name)].concat();
        let real = [&*folder.real, &child.name].concat();
        self.budget.list(path.len() + real.len())?;
        self.linked_entries += usize::from(!self.links.is_empty());
        if self.linked_entries > LINKED_ENTRIES {
            let link = self.outline.links.last().map(|(link, _)| link.clone());
            return Err(Refusal::Limit { path: link, limit: Limit::LinkedEntries }.into());
        }
        let followed = (child.kind == Kind::Link).then(|| self.context.follow(&real));
        // Treat a symlink as its target's kind, or as a folder if the target is unknown.
        let is_folder = match &followed {
            Some(Ok((_, stat))) => stat.kind == Kind::Folder,
            Some(Err(_)) => true,
            None => child.kind == Kind::Folder,
        };
        let (decision, real_decision) = self.decide(folder, child, (&path, &real), is_folder)?;
        let is_main = folder.path.is_empty() && child.makes_a_skill();
        if let (Decision::Out(reason), false) = (decision, is_main) {
            self.outline.left_out.insert(shown(&path), reason);
            return Ok(false);
        }
        let ignored = match decision {
            Decision::AskedFor => None,
            Decision::Out(reason) => Some(reason).filter(|it| *it == LeftOut::Gitignore),
            _ => self.ignored_above(folder, (&path, &real), is_folder)?,
        };

        let mut real_scope = folder.real_scope.as_ref().map(|scope| scope.enter(real_decision));
        let (mut source, mut kind) = (real.clone(), child.kind);
        if let Some(followed) = followed {
            let target = match self.target(&real, followed.map_err(BadLink::from))? {
                Ok(target) => target,
                Err(fault) => {
                    self.outline.refusals.push(Refusal::Link { path: shown(&path), fault });
                    return Ok(true);
                }
            };
            (source, kind, real_scope) = (target.path, target.stat.kind, Some(target.scope));
            self.outline.links.push((shown(&path), kind));
        }

        let valid = str::from_utf8(&path).map_err(|_| InvalidPath::NotUtf8).and_then(str::parse);
        match (kind, valid) {
            (Kind::Folder, valid) if path.len() <= PATH_BYTES => {
                self.folders.extend(valid);
                let (path, scope) = (as_folder(&path), folder.scope.enter(decision));
                let inside = Visit { path, real: as_folder(&source), scope, real_scope, ignored };
                let children =
                    self.context.tree.children(&inside.real).map_err(TreeError::at(&source))?;
                let depth = self.links.len();
                self.links.extend((child.kind == Kind::Link).then_some(real));
                self.visit(inside, children)?;
                self.links.truncate(depth);
            }
            (_, Err(fault)) => {
                self.outline.refusals.push(Refusal::Path { path: shown(&path), fault })
            }
            (Kind::File, Ok(path)) => {
                let Stat { size, executable, entry, .. } = self.stat(&source)?;
                let (source, asked_for) =
                    (FileRef { path: source, entry }, decision == Decision::AskedFor);
                self.outline.files.push(ListedFile {
                    path,
                    size,
                    executable,
                    source,
                    asked_for,
                    ignored,
                });
            }
            _ => self.outline.refusals.push(Refusal::Special { path: shown(&path) }),
        }
        Ok(true)
    }

    /// Decides whether a child is packed. Also returns the decision of the ignore files at its real
    /// location, which can differ inside a symlinked folder.
    fn decide(
        &self,
        folder: &Visit,
        child: &Child,
        (path, real): (&[u8], &[u8]),
        is_folder: bool,
    ) -> Result<(Decision, Decision), Refusal> {
        let by_default = if self.context.origin.as_it_stands {
            is_litter(&child.name).then_some(LeftOut::Litter)
        } else {
            self.context.left_out_by_default(real, &child.name, child.kind == Kind::Folder)
        };
        let decision = folder.scope.decide(path, is_folder, by_default, self.budget)?;
        let Some(scope) = &folder.real_scope else { return Ok((decision, decision)) };
        let real_decision = scope.decide(&raw_nfc(real), is_folder, by_default, self.budget)?;
        Ok((if decision == Decision::Kept { real_decision } else { decision }, real_decision))
    }

    fn ignored_above(
        &self,
        folder: &Visit,
        (path, real): (&[u8], &[u8]),
        is_folder: bool,
    ) -> Result<Option<LeftOut>, Refusal> {
        let Some(above) = self.above.as_ref().filter(|_| self.links.is_empty()) else {
            return Ok(None);
        };
        if above.excludes(&raw_nfc(real), is_folder, self.budget)? {
            return Ok(Some(LeftOut::Skillignore));
        }
        // A `!` in the skill's own `.gitignore` overrules one above it.
        let by_git = above.git_ignores(&raw_nfc(real), is_folder, self.budget)? == Some(true)
            && folder.scope.git_ignores(path, is_folder, self.budget)?.is_none();
        Ok(folder.ignored.or(by_git.then_some(LeftOut::Gitignore)))
    }

    fn target(
        &self,
        link: &[u8],
        followed: Result<(Vec<u8>, Stat), BadLink>,
    ) -> Result<Result<Target, BadLink>, Stop> {
        let target = match followed {
            _ if self.context.origin.as_it_stands => return Ok(Err(BadLink::NotFollowed)),
            Ok(target) => self.context.admit(self.skill, target, self.budget)?,
            Err(fault) => Err(fault),
        };
        // A target that contains this symlink, or one followed earlier, would recurse forever.
        let loops = |target: &Target| {
            let (folder, mut links) =
                (as_folder(&target.path), self.links.iter().map(Vec::as_slice));
            link.starts_with(&folder) || links.any(|link| link.starts_with(&folder))
        };
        Ok(target.and_then(|target| if loops(&target) { Err(BadLink::Loops) } else { Ok(target) }))
    }

    fn stat(&self, path: &[u8]) -> Result<Stat, TreeError> {
        let stat = self.context.tree.stat(path);
        stat.and_then(|stat| stat.ok_or(std::io::ErrorKind::NotFound.into()))
            .map_err(TreeError::at(path))
    }
}
