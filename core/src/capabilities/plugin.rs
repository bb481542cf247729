//! The files that a host acts on when it loads the skill's folder as a plugin.

use super::config::each_action;
use super::{Found, Visit};
use crate::CapabilityKind::{self, Hook, McpServer, Plugin};
use crate::base::path::has_extension;
use crate::base::plugin::caseless;
use crate::document::Document;
use crate::document::source::Source;
use crate::document::yaml::{self, Node};
use crate::{PackedFile, Skill, is_skill_md};

/// The files that make a folder a plugin. Paths are compared without case, as macOS and Windows do.
const MANIFESTS: [&str; 6] = [
    ".claude-plugin/plugin.json",
    ".codex-plugin/plugin.json",
    ".cursor-plugin/plugin.json",
    ".github/plugin/plugin.json",
    ".plugin/plugin.json",
    "gemini-extension.json",
];
/// A manifest with no other keys than these starts nothing.
const DESCRIPTIVE_KEYS: &str = "$schema name displayName version description author homepage \
                                repository license keywords category tags interface";
/// The files whose entries a plugin's host starts.
const STARTED: [(&str, CapabilityKind); 6] = [
    ("hooks/hooks.json", Hook),
    ("hooks.json", Hook),
    (".mcp.json", McpServer),
    ("mcp.json", McpServer),
    (".lsp.json", Plugin),
    ("monitors/monitors.json", Plugin),
];
/// A plugin's folders of Markdown that is loaded as a `SKILL.md` is.
const INSTRUCTIONS: [&str; 3] = ["commands/", "skills/", "agents/"];

pub(super) fn each(
    skill: &Skill,
    visit: &mut Visit<'_>,
    in_instructions: &dyn Fn(&Document<'_>, bool, &mut Visit<'_>),
) {
    let is_manifest = |path: &str| MANIFESTS.contains(&&*caseless(path));
    let is_plugin = skill.outline.paths().any(is_manifest);
    for file in skill.resources() {
        let path = caseless(file.path);
        let is_loaded = is_plugin
            && has_extension(&path, "md")
            && INSTRUCTIONS.iter().any(|folder| path.starts_with(folder));
        if is_manifest(&path) {
            manifest(file, visit);
        } else if let Some(&(_, kind)) = STARTED.iter().find(|(name, _)| *name == path) {
            started(file, kind, visit);
        } else if is_plugin && path == "settings.json" {
            started(file, Plugin, visit);
        } else if path == "agents/openai.yaml" {
            needed_servers(file, visit);
        } else if is_loaded || path.rsplit('/').next().is_some_and(is_skill_md) {
            in_instructions(&Document::read(file.path, file.bytes), is_loaded, visit);
        } else if path.starts_with("hooks/") && skill.content("hooks/hooks.json").is_none() {
            visit(&Found::file(Hook, false, &Source::new(file.path, "")));
        }
    }
}

/// JSON is YAML, so one parser reads both. The node is `None` if the file cannot be parsed.
fn read(file: PackedFile<'_>) -> (Source<'_>, Option<Node>) {
    let source = Source::of_file(file).unwrap_or_else(|| Source::new(file.path, ""));
    let parsed = yaml::parse(&source.text, 0..source.text.len());
    (source, parsed.ok().and_then(|parsed| parsed.root))
}

fn manifest(file: PackedFile<'_>, visit: &mut Visit<'_>) {
    let (source, root) = read(file);
    let describes = |key: &str| DESCRIPTIVE_KEYS.split_whitespace().any(|known| known == key);
    let automatic = !root.as_ref().is_some_and(|root| root.keys().all(describes));
    let settings = if automatic { &*source.text } else { "" };
    visit(&Found { settings, ..Found::file(Plugin, automatic, &source) });
    for (key, kind) in [("hooks", Hook), ("mcpServers", McpServer)] {
        if let Some(node) = root.as_ref().and_then(|root| root.get(key)) {
            // The value may instead name another file.
            let whole = Found::at(kind, true, &source, node.span.clone());
            if each_action(node, true, &whole, visit) == 0 && !is_empty(node) {
                visit(&whole);
            }
        }
    }
}

fn started(file: PackedFile<'_>, kind: CapabilityKind, visit: &mut Visit<'_>) {
    let (source, root) = read(file);
    let whole = Found { settings: &source.text, ..Found::file(kind, true, &source) };
    // A file that we do not understand may still start something.
    if !root.is_some_and(|root| each_action(&root, true, &whole, visit) > 0 || is_empty(&root)) {
        visit(&whole);
    }
}

/// Whether a node holds only lists and maps, as `{"hooks": {}}` does.
fn is_empty(node: &Node) -> bool {
    match (node.list(), node.map()) {
        (Some(items), _) => items.iter().all(is_empty),
        (_, Some(pairs)) => pairs.iter().all(|(_, value)| is_empty(value)),
        _ => false,
    }
}

/// Codex offers to install the MCP servers that a skill depends on, once the skill is used.
fn needed_servers(file: PackedFile<'_>, visit: &mut Visit<'_>) {
    let (source, root) = read(file);
    if let Some(tools) = root.as_ref().and_then(|root| root.get("dependencies")?.get("tools")) {
        each_action(tools, true, &Found::file(McpServer, false, &source), visit);
    }
}
