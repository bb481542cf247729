//! Why a file in the source folder is excluded from the package.

use serde::{Deserialize, Serialize};

use crate::base::path::{has_extension, is_litter};

/// The file at the root of every Python virtual environment.
pub(crate) const VENV_CONFIG: &[u8] = b"pyvenv.cfg";
const ENV_TEMPLATES: [&str; 3] = [".env.example", ".env.sample", ".env.template"];

/// Why a file or a folder is left out of the package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum LeftOut {
    /// Tool clutter such as `.git` or `.DS_Store`, which no package can contain.
    Litter,
    /// A `.env` file.
    Env,
    /// A Python virtual environment.
    VirtualEnvironment,
    /// An editor's swap or backup file.
    EditorFile,
    /// Finder's `Icon\r`.
    FolderIcon,
    /// A `.gitignore` excludes it.
    Gitignore,
    /// A `.skillignore` excludes it.
    Skillignore,
}

impl LeftOut {
    /// Every reason.
    pub const ALL: [Self; 7] = [
        Self::Litter,
        Self::Env,
        Self::VirtualEnvironment,
        Self::EditorFile,
        Self::FolderIcon,
        Self::Gitignore,
        Self::Skillignore,
    ];

    /// Why a file or folder of this name is left out, wherever it is.
    pub fn by_name(name: &[u8]) -> Option<Self> {
        let lower = String::from_utf8_lossy(name).to_ascii_lowercase();
        if is_litter(name) {
            Some(Self::Litter)
        } else if lower == ".env"
            || (lower.starts_with(".env.") && !ENV_TEMPLATES.contains(&&*lower))
        {
            Some(Self::Env)
        } else if name == b".venv" {
            Some(Self::VirtualEnvironment)
        } else if name == b"Icon\r" {
            Some(Self::FolderIcon)
        } else {
            is_editor_file(&lower).then_some(Self::EditorFile)
        }
    }

    /// The ID used in reports.
    pub fn id(self) -> &'static str {
        self.words().0
    }

    /// A short description to show next to the path.
    pub fn label(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Litter => ("litter", "made by a tool"),
            Self::Env => ("env", "may hold secrets"),
            Self::VirtualEnvironment => ("virtual-environment", "a Python virtual environment"),
            Self::EditorFile => ("editor-file", "an editor's swap or backup file"),
            Self::FolderIcon => ("folder-icon", "Finder's folder icon"),
            Self::Gitignore => ("gitignore", "ignored by .gitignore"),
            Self::Skillignore => ("skillignore", "ignored by .skillignore"),
        }
    }
}

/// Whether `name` is a swap, lock or backup file of Vim, Emacs, nano, Kate, a JetBrains editor,
/// LibreOffice or Microsoft Office.
fn is_editor_file(name: &str) -> bool {
    // Vim counts down from `.swp` when a file is open more than once.
    let is_vims = matches!(name.as_bytes(), [b'.', .., b'.', b's', b'w', b'a'..=b'p']);
    is_vims
        || name.ends_with('~')
        || name.starts_with("~$")
        || name.starts_with(".#")
        || (name.starts_with(['#', '.']) && name.ends_with('#'))
        || name.ends_with("___jb_tmp___")
        || name.ends_with("___jb_old___")
        || has_extension(name, "swp swo bak kate-swp")
}
