//! Finds the skills in a tree, including nested ones.

use std::collections::BTreeSet;

use super::budget::Budget;
use super::category::category;
use super::gather::gather;
use super::repository::TreeContext;
use super::search::{Root, Search, is_excluded_below};
use super::{Found, Origin};
use crate::base::path::nfc;
use crate::base::sort::sort_by;
use crate::package::refusal::Refusal;
use crate::package::skill::Folder;
use crate::package::tree::{Tree, TreeError, map_in_parallel, shown, split_last};

/// Finds every skill in or below the folder `start`, in path order, and each only once.
///
/// The result is never empty: an input without a skill gives one [`Found`] that reports the missing
/// skill. Folders that could not be read come last.
pub fn find_skills(
    tree: &dyn Tree,
    start: &[u8],
    origin: &Origin,
) -> Vec<Result<Found, TreeError>> {
    let (context, shared) = (TreeContext::new(tree, origin), Budget::default());
    let refused = |refusal| vec![Ok(Found::refused(origin.path_of(""), refusal))];
    let Search { skills: outermost, mut errors, near_miss, .. } =
        match Search::run(&context, start, &shared) {
            Ok(search) => search,
            Err(refusal) => return refused(refusal),
        };
    if outermost.is_empty() && errors.is_empty() {
        return refused(Refusal::NoSkill { near: near_miss });
    }

    let is_wrapped = origin.archive && outermost.len() == 1;
    let mut skills = Vec::new();
    let mut list = |roots: &[Root]| {
        let gathered = map_in_parallel(tree, roots, |root| {
            let own = Budget::default();
            let (mut outline, inner) =
                gather(&context, root, if origin.archive { &shared } else { &own })?;
            (outline.path, outline.folder) =
                (origin.path_of(&nfc(&shown(&root.path))), folder(root, origin, is_wrapped));
            outline.category = category(&context, root);
            Ok((Found { outline, reached_by: root.path.clone(), real: root.real.clone() }, inner))
        });
        let mut inside = Vec::new();
        for (root, gathered) in roots.iter().zip(gathered) {
            let Ok((found, inner)) = gathered.map_err(|error| errors.push(error)) else {
                continue;
            };
            skills.push(found);
            let inner =
                inner.into_iter().filter(|it| !is_excluded_below(&context, &root.real, &it.real));
            inside.extend(inner.map(|it| Root { path: [&*root.path, &it.path].concat(), ..it }));
        }
        inside
    };
    let mut inner = list(&outermost);
    if let Err(refusal) = shared.check() {
        return refused(refusal);
    }
    if !inner.is_empty() {
        let mut reached: BTreeSet<_> = outermost.into_iter().map(|root| root.real).collect();
        sort_by(&mut inner, |a, b| (a.is_linked, &a.path).cmp(&(b.is_linked, &b.path)));
        inner.retain(|root| reached.insert(root.real.clone()));
        for root in &mut inner {
            root.children = tree.children(&root.real).unwrap_or_default();
        }
        list(&inner);
    }

    sort_by(&mut skills, |a, b| a.reached_by.cmp(&b.reached_by));
    mark_inner(&mut skills);
    skills.into_iter().map(Ok).chain(errors.into_iter().map(Err)).collect()
}

/// The skill in the folder `start` itself. If there is no `SKILL.md` there, its report says so.
pub fn find_skill(tree: &dyn Tree, start: &[u8], origin: &Origin) -> Result<Found, TreeError> {
    let children = tree.children(start).map_err(TreeError::at(start))?;
    if !children.iter().any(|child| child.makes_a_skill()) {
        return Ok(Found::refused(origin.path_of(""), Refusal::NoSkill { near: None }));
    }
    let root = Root { path: Vec::new(), real: start.into(), is_linked: false, children };
    let context = TreeContext::new(tree, origin);
    let (mut outline, _) = gather(&context, &root, &Budget::default())?;
    outline.category = category(&context, &root);
    (outline.path, outline.folder) = (origin.path_of(""), folder(&root, origin, false));
    Ok(Found { outline, reached_by: root.path, real: root.real })
}

fn folder(root: &Root, origin: &Origin, is_wrapped: bool) -> Folder {
    match split_last(&root.path) {
        Some((b"", name)) if is_wrapped => Folder::Wrapper(shown(name)),
        Some((_, name)) => Folder::Real(nfc(&shown(name))),
        None => origin.folder.as_deref().map_or(Folder::None, |name| Folder::Real(nfc(name))),
    }
}

/// Records the enclosing skill of each nested skill. `skills` are in path order, so a stack of
/// ancestors is enough.
fn mark_inner(skills: &mut [Found]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..skills.len() {
        let is_around =
            |outer: usize| skills[index].reached_by.starts_with(&skills[outer].reached_by);
        while open.pop_if(|outer| !is_around(*outer)).is_some() {}
        skills[index].outline.within = open.last().map(|&outer| skills[outer].path().to_owned());
        open.push(index);
    }
}
