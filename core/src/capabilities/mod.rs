//! Finds what a skill can run, and whether a host does so by itself.
//!
//! This reads what a skill declares. It does not interpret scripts or instructions.

mod config;
mod frontmatter;
mod network;
mod plugin;
mod programs;

use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) use programs::is_compiled;

use crate::base::limits::CAPABILITIES_PER_KIND;
use crate::base::message::excerpt;
use crate::base::sort::sort_by;
use crate::document::Document;
use crate::document::source::Source;
use crate::hosts::claude_body;
use crate::{Capability, CapabilityKind, Skill, SourceLocation};

/// A capability as it is found, before its text is shortened.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    pub kind: CapabilityKind,
    pub automatic: bool,
    /// The whole command, tool, path or host.
    pub text: &'a str,
    /// Whatever else decides what it does, such as a hook's event or a server's environment.
    pub settings: &'a str,
    pub source: &'a Source<'a>,
    /// `None` when the whole file is meant.
    pub span: Option<Range<usize>>,
}

pub(crate) type Visit<'v> = dyn FnMut(&Found<'_>) + 'v;

impl<'a> Found<'a> {
    /// A whole file, described by its path.
    fn file(kind: CapabilityKind, automatic: bool, source: &'a Source<'a>) -> Self {
        Self { kind, automatic, text: source.path, settings: "", source, span: None }
    }

    /// The text at `span`.
    fn at(
        kind: CapabilityKind,
        automatic: bool,
        source: &'a Source<'a>,
        span: Range<usize>,
    ) -> Self {
        let text = &source.text[span.clone()];
        Self { text, span: Some(span), ..Self::file(kind, automatic, source) }
    }

    /// The text for a report. Padding cannot push the end of a command out of it.
    pub fn detail(&self) -> String {
        let lines = self.text.lines().map(|line| line.split_whitespace().take(256));
        let lines = lines.map(|words| words.collect::<Vec<_>>().join(" "));
        excerpt(&lines.filter(|line| !line.is_empty()).take(256).collect::<Vec<_>>().join(" ⏎ "))
    }
}

impl Capability {
    /// Whether a skill that has it cannot be instructions only.
    pub fn can_run(&self) -> bool {
        can_run(self.kind, &self.detail)
    }
}

pub(crate) fn can_run(kind: CapabilityKind, text: &str) -> bool {
    match kind {
        CapabilityKind::AllowedTools => !frontmatter::only_reads(text),
        // The instructions may name an address, as they may name any command.
        kind => kind != CapabilityKind::Network,
    }
}

/// Visits what the skill declares to its host: commands, hooks, servers, a plugin and tools.
pub(crate) fn each_declared(skill: &Skill, document: &Document<'_>, visit: &mut Visit<'_>) {
    in_instructions(document, true, visit);
    plugin::each(skill, visit, &in_instructions);
}

/// Visits what a host acts on in a `SKILL.md`, or in a plugin's command.
fn in_instructions(document: &Document<'_>, automatic: bool, visit: &mut Visit<'_>) {
    let at = |kind, span| Found::at(kind, automatic, &document.source, span);
    let settings = document.field_text("shell").unwrap_or_default();
    for span in claude_body::commands(document.text()) {
        visit(&Found { settings, ..at(CapabilityKind::Shell, span) });
    }
    for span in claude_body::private_files(document.text()) {
        visit(&at(CapabilityKind::File, span));
    }
    frontmatter::each(document, automatic, visit);
}

/// Visits every capability. A network host is visited once, as automatic if it ever is.
pub(crate) fn each(skill: &Skill, document: &Document<'_>, visit: &mut Visit<'_>) {
    let mut hosts = network::Hosts { seen: BTreeSet::new() };
    each_declared(skill, document, &mut |found| {
        visit(found);
        if found.automatic {
            hosts.in_command(found, visit);
        }
    });
    hosts.in_file(&document.source, false, visit);
    for file in skill.resources() {
        let can_run = programs::can_run(file);
        if can_run {
            visit(&Found::file(CapabilityKind::Script, false, &Source::new(file.path, "")));
        }
        if (can_run || network::is_instructions(file.path))
            && let Some(source) = Source::of_file(file)
        {
            hosts.in_file(&source, can_run, visit);
        }
    }
}

/// The capabilities that `wanted` selects, as a report lists them.
pub(crate) fn list(
    skill: &Skill,
    document: &Document<'_>,
    wanted: &mut dyn FnMut(&Found<'_>) -> bool,
) -> Vec<Capability> {
    let mut listed: Vec<Capability> = Vec::new();
    // For each kind, automatic or not: how many there are, and the index of the last listed.
    let mut groups = [[(0, 0); 2]; CapabilityKind::ALL.len()];
    each(skill, document, &mut |found| {
        if !wanted(found) {
            return;
        }
        let (count, last) = &mut groups[found.kind as usize][usize::from(found.automatic)];
        *count += 1;
        if *count <= CAPABILITIES_PER_KIND {
            *last = listed.len();
            let Found { kind, automatic, source, .. } = *found;
            let whole = || SourceLocation::of_file(source.path);
            let place = found.span.clone().map_or_else(whole, |span| source.place(span));
            listed.push(Capability { kind, automatic, detail: found.detail(), place });
        }
    });
    for &(count, last) in groups.as_flattened() {
        if count > CAPABILITIES_PER_KIND {
            listed[last].detail += &format!(" (and {} more)", count - CAPABILITIES_PER_KIND);
        }
    }
    sort_by(&mut listed, |a, b| {
        (b.automatic, a.kind, &a.place).cmp(&(a.automatic, b.kind, &b.place))
    });
    listed
}
