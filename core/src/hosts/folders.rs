//! Where each host looks for skills.

use crate::HostId;

/// The folder that most hosts read, in a project and in the home folder.
pub const SHARED_FOLDER: &str = ".agents/skills";

const CLAUDE: &str = ".claude/skills";
/// Means "any depth", but is finite so that a scan that follows symlinks terminates.
const RECURSIVE: usize = 16;

/// Where a host looks for skills, and how.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Folders {
    /// Relative to the working folder. Skills are installed in the first.
    pub project: &'static [&'static str],
    /// The `project` folders that it also reads in each ancestor, up to the repository root.
    pub ancestors: &'static [&'static str],
    /// Relative to the home folder. Skills are installed in the first.
    pub user: &'static [&'static str],
    /// A variable, and the folder under the home folder that it stands in for when it is set.
    pub moved_by: Option<(&'static str, &'static str)>,
    /// The folders that it reads before the others of their scope, in order.
    pub read_first: &'static [&'static str],
    /// Folders under the home folder that users expect it to read, but that it does not.
    pub unread: &'static [&'static str],
    /// Files and folders, in a project or the home folder, that are used to detect the host.
    pub signs: &'static [&'static str],
    /// How many levels below one of its folders a skill may be.
    pub depth: usize,
    /// Whether it enters folders whose names start with a dot.
    pub dot_folders: bool,
    /// Whether a `SKILL.md` inside a skill is another skill.
    pub nested: bool,
    /// Whether a Markdown file directly in one of its folders is a skill.
    pub loose_files: bool,
    /// The gitignore-style files that it honours inside its folders.
    pub ignore_files: &'static [&'static str],
    /// What it does with two skills that have the same name.
    pub namesakes: Namesakes,
}

/// What a host does with two skills that have the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Namesakes {
    /// The project's skill wins. Within a scope, the folder that is read first wins.
    ProjectWins,
    /// The user's skill wins.
    UserWins,
    /// It loads both.
    BothLoad,
    /// Which one it uses is not known.
    Unknown,
}

const USUAL: Folders = Folders {
    project: &[SHARED_FOLDER],
    ancestors: &[],
    user: &[SHARED_FOLDER],
    moved_by: None,
    read_first: &[],
    unread: &[],
    signs: &[],
    depth: 1,
    dot_folders: false,
    nested: false,
    loose_files: false,
    ignore_files: &[],
    namesakes: Namesakes::Unknown,
};

const PI: Folders = Folders {
    project: &[SHARED_FOLDER, ".pi/skills"],
    ancestors: &[SHARED_FOLDER],
    user: &[SHARED_FOLDER, ".pi/agent/skills"],
    signs: &[".pi"],
    depth: RECURSIVE,
    loose_files: true,
    ignore_files: &[".gitignore", ".ignore", ".fdignore"],
    ..USUAL
};

impl HostId {
    /// Where the host looks for skills. `None` if it takes them by upload or API, or its folders
    /// are unknown.
    pub fn folders(self) -> Option<Folders> {
        Some(match self {
            Self::SkillsCli => USUAL,
            Self::Pi => Folders {
                moved_by: Some(("PI_CODING_AGENT_DIR", ".pi/agent")),
                read_first: &[".pi/skills", ".pi/agent/skills"],
                namesakes: Namesakes::ProjectWins,
                ..PI
            },
            Self::Soma => Folders {
                project: &[".soma/skills"],
                ancestors: &[],
                user: &[SHARED_FOLDER, ".soma/agent/skills"],
                unread: &[".soma/skills"],
                signs: &[".soma"],
                ..PI
            },
            Self::ClaudeCode => Folders {
                project: &[CLAUDE],
                ancestors: &[CLAUDE],
                user: &[CLAUDE],
                moved_by: Some(("CLAUDE_CONFIG_DIR", ".claude")),
                signs: &[".claude", "CLAUDE.md"],
                dot_folders: true,
                namesakes: Namesakes::UserWins,
                ..USUAL
            },
            Self::Codex => Folders {
                project: &[SHARED_FOLDER, ".codex/skills"],
                ancestors: &[SHARED_FOLDER, ".codex/skills"],
                user: &[SHARED_FOLDER, ".codex/skills"],
                moved_by: Some(("CODEX_HOME", ".codex")),
                signs: &[".codex", ".agents", "AGENTS.md"],
                depth: 6,
                nested: true,
                namesakes: Namesakes::BothLoad,
                ..USUAL
            },
            Self::Gemini => Folders {
                project: &[SHARED_FOLDER, ".gemini/skills"],
                user: &[SHARED_FOLDER, ".gemini/skills"],
                signs: &[".gemini", "GEMINI.md"],
                namesakes: Namesakes::ProjectWins,
                ..USUAL
            },
            Self::Copilot => Folders {
                project: &[SHARED_FOLDER, ".github/skills", CLAUDE],
                ancestors: &[SHARED_FOLDER, ".github/skills", CLAUDE],
                user: &[SHARED_FOLDER, ".copilot/skills"],
                moved_by: Some(("COPILOT_HOME", ".copilot")),
                read_first: &[".github/skills", ".copilot/skills", SHARED_FOLDER],
                namesakes: Namesakes::ProjectWins,
                signs: &[".copilot", ".github/skills", ".github/copilot-instructions.md"],
                depth: RECURSIVE,
                ..USUAL
            },
            Self::Opencode => Folders {
                project: &[SHARED_FOLDER, ".opencode/skills", ".opencode/skill", CLAUDE],
                ancestors: &[SHARED_FOLDER, ".opencode/skills", ".opencode/skill", CLAUDE],
                moved_by: Some(("XDG_CONFIG_HOME", ".config")),
                user: &[
                    SHARED_FOLDER,
                    ".config/opencode/skills",
                    ".opencode/skills",
                    ".opencode/skill",
                    CLAUDE,
                ],
                signs: &[".opencode", ".config/opencode", "opencode.json", "opencode.jsonc"],
                depth: RECURSIVE,
                nested: true,
                ..USUAL
            },
            Self::Cursor => Folders {
                project: &[SHARED_FOLDER, ".cursor/skills", CLAUDE, ".codex/skills"],
                user: &[SHARED_FOLDER, ".cursor/skills", CLAUDE, ".codex/skills"],
                signs: &[".cursor", ".cursorrules"],
                depth: RECURSIVE,
                ..USUAL
            },
            Self::Kiro => Folders {
                project: &[".kiro/skills"],
                user: &[".kiro/skills"],
                signs: &[".kiro"],
                namesakes: Namesakes::ProjectWins,
                ..USUAL
            },
            Self::SkillsRef
            | Self::Ziggs
            | Self::Magec
            | Self::Maia
            | Self::MultiAgentSpec
            | Self::ClaudeAi => return None,
        })
    }
}
