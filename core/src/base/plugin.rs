//! The files that Claude Code treats as parts of a plugin, when a skill's folder is the plugin.

/// A kind of file that makes a plugin more than, or other than, its root `SKILL.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PluginPart {
    /// Its path, in lower case. One `*` may stand for any text, slashes included.
    pub pattern: &'static str,
    /// What Claude Code would do with it, as the end of the sentence "Claude Code would".
    pub effect: &'static str,
    /// Whether a host can start something by itself because of it.
    pub can_start: bool,
}

const fn part(pattern: &'static str, effect: &'static str) -> PluginPart {
    PluginPart { pattern, effect, can_start: false }
}

const fn starter(pattern: &'static str, effect: &'static str) -> PluginPart {
    PluginPart { pattern, effect, can_start: true }
}

/// `path` as a disk that ignores case compares it. There a long `ſ` is an `s` too.
pub(crate) fn caseless(path: &str) -> String {
    path.replace('ſ', "s").to_ascii_lowercase()
}

const HIDES: &str = "look there for skills, and ignore SKILL.md";
const INSTALLS: &str = "install its packages";

impl PluginPart {
    /// Every kind, starting with those that run by themselves.
    pub const ALL: &[Self] = &[
        starter("hooks/hooks.json", "run its hooks"),
        starter(".mcp.json", "start its MCP servers"),
        starter(".lsp.json", "start its language servers"),
        starter("monitors/monitors.json", "start its monitors"),
        starter(".claude-plugin/*", "take the plugin's version and parts from there"),
        part("settings.json", "apply it as settings"),
        part("skills/*", HIDES),
        part("skills", HIDES),
        part("bin/*", "put that folder on the PATH"),
        part("commands/*.md", "add it as a command"),
        part("agents/*.md", "add it as a subagent"),
        part("workflows/*.js", "add it as a workflow"),
        part("output-styles/*.md", "add it as an output style"),
        part("themes/*.json", "add it as a theme"),
        part("package-lock.json", INSTALLS),
        part("npm-shrinkwrap.json", INSTALLS),
        part("bun.lock", INSTALLS),
        part("bun.lockb", INSTALLS),
    ];

    /// The kind of the file at `path` in a skill.
    pub fn of(path: &str) -> Option<Self> {
        let path = caseless(path);
        Self::ALL.iter().copied().find(|part| match part.pattern.split_once('*') {
            Some((start, end)) => path.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => path == part.pattern,
        })
    }
}
