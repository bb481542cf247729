//! The other skills that a skill refers to, and so does not work without.

use std::collections::BTreeSet;

use skillpin_core::{Fields, Package, SKILL_MD, text_of};

/// More references than this are not looked up.
const MOST_NEEDS: usize = 100;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// An item of the field `dependencies`. It need not be a skill at all.
    Named(String),
    /// A path that leaves the skill's folder by `up` levels, and goes on with `rest`.
    Path { up: usize, rest: String },
}

impl Need {
    /// The name that the needed skill has if it is installed beside the one that needs it.
    pub fn sibling(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            Self::Path { up: 1, rest } => rest.split('/').next(),
            Self::Path { .. } => None,
        }
    }

    /// The path in the source, for a skill in `folder`.
    pub fn path_from(&self, folder: &str) -> Option<String> {
        let Self::Path { up, rest } = self else { return None };
        let parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
        Some([&parts[..parts.len().checked_sub(*up)?], &[rest]].concat().join("/"))
    }
}

pub fn of(package: &Package) -> BTreeSet<Need> {
    let fields = Fields::read(package.file(SKILL_MD).unwrap_or_default());
    let named = fields.list("dependencies").unwrap_or_default().into_iter().take(MOST_NEEDS);
    let mut needs: BTreeSet<_> = named.map(|name| Need::Named(name.into())).collect();
    for file in package.files().filter(|file| !file.path.starts_with("README")) {
        let Ok(text) = text_of(file.path, file.bytes) else { continue };
        let mut done = 0;
        for at in memchr::memmem::find_iter(text.as_bytes(), "../") {
            if at < done || needs.len() >= MOST_NEEDS {
                continue;
            }
            let in_path = |c: char| c.is_alphanumeric() || "/._-".contains(c);
            let typed = text[at..].split(|c| !in_path(c)).next().unwrap_or_default();
            done = at + typed.len();
            let rest = typed.trim_start_matches("../");
            let levels = (typed.len() - rest.len()) / "../".len();
            // A path is read from its own file's folder, but a link to another skill may be
            // written from the skill's root.
            let depth = file.path.matches('/').count();
            let rest = rest.trim_end_matches(['.', '/']);
            let up = match levels.checked_sub(depth) {
                Some(up @ 1..) => up,
                _ if rest.ends_with(&format!("/{SKILL_MD}")) && package.file(rest).is_none() => {
                    levels
                }
                _ => continue,
            };
            needs.extend((!rest.is_empty()).then(|| Need::Path { up, rest: rest.into() }));
        }
    }
    needs
}
