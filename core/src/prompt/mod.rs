//! What an agent host needs: whether it may load a skill, and the text to give its model.

mod admit;
mod catalog;
mod instructions;

pub use admit::{Demands, NotAdmitted};
pub use catalog::{CatalogEntry, catalog_prompt};
pub use instructions::{Instructions, References};

use crate::{InvalidPath, SkillPath};

/// Normalises a requested resource path. The result cannot escape the skill.
///
/// A model copies paths from Markdown, so `./references/a.md` is `references/a.md`.
pub fn resource_path(requested: &str) -> Result<SkillPath, InvalidPath> {
    let parts: Vec<_> = requested.split('/').filter(|part| *part != ".").collect();
    parts.join("/").parse()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resource_path_is_tidied_and_stays_inside() {
        let path = |requested| resource_path(requested).map(|path| path.to_string());
        assert_eq!(path("./references/./cafe\u{301}.md"), Ok("references/caf\u{e9}.md".into()));
        assert_eq!(path("references/../../x"), Err(InvalidPath::Escapes));
        assert_eq!(path(".//etc/x"), Err(InvalidPath::Absolute));
        assert_eq!(path("..\\x"), Err(InvalidPath::Backslash));
        assert_eq!(path("."), Err(InvalidPath::EmptyPart));
    }
}
