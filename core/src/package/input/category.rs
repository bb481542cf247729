//! Notices a skill that is too deep in `.claude/skills` for Claude Code to find.

use super::repository::TreeContext;
use super::search::Root;
use crate::package::tree::{as_folder, shown, split_last};

const SKILLS: &str = "/.claude/skills/";

/// The folders between `.claude/skills` and the skill's own folder, if there are any.
///
/// The path as it was named decides, since `.claude/skills` may be a link. If that does not pass
/// through `.claude/skills`, as when the input is `.`, the real path does.
pub(super) fn category(context: &TreeContext<'_>, root: &Root) -> Option<String> {
    let named = format!("/{}", context.origin.path_of(&shown(&root.path)));
    let real = format!("/{}", shown(&root.real));
    let split = |path| str::rsplit_once(path, SKILLS);
    let (_, below) = split(&named).filter(|(_, it)| !it.contains("..")).or_else(|| split(&real))?;
    let parts: Vec<_> = below.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let (name, between) = parts.split_last().filter(|(_, between)| !between.is_empty())?;

    let mut above = std::iter::successors(Some(&*root.real), |it| Some(split_last(it)?.0));
    let top = above.nth(between.len()).unwrap_or_default();
    let skills = above.next().unwrap_or_default();
    let link = context.follow(&[skills, name.as_bytes()].concat());
    let is_linked = link.is_ok_and(|(target, _)| as_folder(&target) == root.real);
    // A plugin has a `skills` folder of its own.
    (!is_linked && !context.has(top, b".claude-plugin")).then(|| between.join("/"))
}
