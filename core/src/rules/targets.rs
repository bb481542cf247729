//! Resolves the links and paths in a skill's instructions.

use std::ops::{ControlFlow, Range};

use super::{At, Findings, Subject};
use crate::LeftOut;
use crate::base::limits::PATH_BYTES;
use crate::base::message::quoted;
use crate::base::path::{has_extension, nfc};
use crate::base::spelling::normalized_chars;
use crate::document::markdown::links;
use crate::document::source::Source;
use crate::package::skill::{Folder, Outline};

/// Placeholders that authors use for the skill's own folder, such as `{baseDir}`, normalised.
const OWN_FOLDER: [&str; 6] =
    ["basedir", "skilldir", "claudeskilldir", "skillpath", "skillroot", "skillfolder"];
/// Markdown at these paths is a template or is written for people, so its links are not checked.
const NOT_INSTRUCTIONS: [&str; 7] =
    ["assets/", "templates/", "examples/", "README", "CHANGELOG", "CONTRIBUTING", "LICENSE"];

pub(super) enum Target {
    /// A file or a folder of the skill.
    Present,
    /// Not in the skill. Holds the normalised path.
    Missing(String),
    Outside,
}

/// A link to a file, as opposed to a web address or a heading.
pub(super) struct Link<'a> {
    pub source: &'a Source<'a>,
    /// The path, without a query or a fragment.
    pub span: Range<usize>,
    pub target: Target,
}

impl Link<'_> {
    pub fn typed(&self) -> &str {
        &self.source.text[self.span.clone()]
    }

    pub fn at(&self) -> At<'_> {
        At::Span(self.source, self.span.clone())
    }
}

impl Subject<'_> {
    /// Visits the links of `SKILL.md` and of the other Markdown that an agent is meant to read.
    pub(super) fn each_link(
        &self,
        findings: &mut Findings,
        visit: &dyn Fn(&Link<'_>, &mut Findings),
    ) {
        let mut leads_out = false;
        let mut scan = |source: &Source<'_>, from| {
            links(&source.text, from, &mut |span| {
                if findings.is_full() {
                    return ControlFlow::Break(());
                }
                if let Some(link) = link(&self.skill.outline, source, span) {
                    leads_out |= matches!(link.target, Target::Outside);
                    visit(&link, findings);
                }
                ControlFlow::Continue(())
            })
        };
        let _ = scan(&self.document.source, self.document.body.start);
        let files = self.skill.resources().filter(|file| is_read_by_agents(file.path));
        let _ = files.filter_map(Source::of_file).try_for_each(|source| scan(&source, 0));
        self.links_stay_inside.set(!leads_out && !findings.is_full());
    }

    /// The help text for a missing file. The file may exist but be excluded, or not have been part
    /// of the input.
    pub(super) fn help_for_missing(&self, path: &str, usual: &str) -> String {
        let outline = &self.skill.outline;
        match (outline.why_left_out(path), &outline.folder) {
            (Some(LeftOut::Litter), _) => usual.into(),
            (Some(reason), _) => format!(
                "it is left out ({}); to pack it, put {} in `.skillignore`",
                reason.label(),
                quoted(&format!("!{path}"))
            ),
            (None, Folder::None) if outline.files.len() == 1 => {
                "`SKILL.md` was given alone; if the skill has more files, give its whole folder"
                    .into()
            }
            _ => usual.into(),
        }
    }

    /// The file that matches a [`Target::Missing`] path when letter case and backslashes are
    /// ignored.
    pub(super) fn file_like(&self, path: &str) -> Option<&str> {
        self.skill.outline.paths().find(|file| file.eq_ignore_ascii_case(path))
    }
}

pub(super) fn is_read_by_agents(path: &str) -> bool {
    has_extension(path, "md") && !NOT_INSTRUCTIONS.iter().any(|start| path.starts_with(start))
}

/// `path` without a first part such as `{baseDir}` or `$SKILL_DIR`, if it has one.
pub(super) fn after_own_folder(path: &str) -> Option<&str> {
    let (first, rest) = path.split_at(path.bytes().take(24).position(|byte| byte == b'/')?);
    let initial = normalized_chars(first).next()?;
    let mut likely = OWN_FOLDER.iter().filter(|name| name.starts_with(initial));
    likely.any(|name| normalized_chars(first).eq(name.chars())).then_some(&rest[1..])
}

/// Whether `path` ends in a file extension.
pub(super) fn names_a_file(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending);
    ending.starts_with(|c: char| c.is_ascii_alphabetic())
        && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn link<'a>(outline: &Outline, source: &'a Source<'a>, span: Range<usize>) -> Option<Link<'a>> {
    let typed = source.text[span.clone()].split(['#', '?']).next()?;
    let span = span.start..span.start + typed.len();
    let typed = after_own_folder(typed).unwrap_or(typed);
    let scheme = typed.split_once(':').map(|(scheme, _)| scheme);
    let is_web = scheme.is_some_and(|scheme| scheme.len() > 1 && scheme != "file")
        || typed.starts_with("//")
        || typed.starts_with("www.");
    let is_pattern = typed.contains(['{', '$', '<', '*', '…'])
        || typed.contains("...")
        || typed.contains("path/to/");
    let is_absolute = scheme.is_some() || typed.starts_with(['/', '~']);
    // A bare word is a placeholder, as in `[title](url)`, and `/docs/setup` is a page of some site.
    let is_path = names_a_file(typed) || (typed.contains('/') && !is_absolute);
    if is_web || is_pattern || !is_path || typed.len() > PATH_BYTES * 3 {
        return None;
    }
    let path = percent_encoding::percent_decode_str(typed).decode_utf8_lossy();
    let folder = source.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let target = match resolve(outline, folder, &path) {
        _ if is_absolute => Target::Outside,
        // Agents resolve a path from the skill's root, whichever file it appears in.
        Target::Missing(_)
            if !folder.is_empty() && matches!(resolve(outline, "", &path), Target::Present) =>
        {
            Target::Present
        }
        target => target,
    };
    Some(Link { source, span, target })
}

/// Resolves `path` from `folder` of the skill. A path with backslashes counts as missing, since it
/// works only on Windows.
pub(super) fn resolve(outline: &Outline, folder: &str, path: &str) -> Target {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_none() => return Target::Outside,
            ".." => {}
            _ => parts.push(part),
        }
    }
    let whole = nfc(&parts.join("/"));
    let first_from = |start: &str| {
        let index = outline.files.partition_point(|file| file.path.as_str() < start);
        outline.files.get(index).map_or("", |file| file.path.as_str())
    };
    let inside = [&whole, "/"].concat();
    let exists = first_from(&whole) == whole || first_from(&inside).starts_with(&inside);
    if whole.is_empty() || (exists && !path.contains('\\')) {
        return Target::Present;
    }
    Target::Missing(whole)
}
