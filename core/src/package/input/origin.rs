//! Describes where an input came from.

/// An input's display name, and how to read it. The default is an unnamed source folder.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub(super) label: String,
    pub(super) folder: Option<String>,
    pub(super) archive: bool,
    pub(super) as_it_stands: bool,
    pub(super) from_browser: bool,
}

impl Origin {
    /// A folder on disk. `label` is its path in reports, and `name` is the expected name of a skill
    /// at its root.
    pub fn folder(label: impl Into<String>, name: impl Into<String>) -> Self {
        Self { label: label.into(), folder: Some(name.into()), ..Self::default() }
    }

    /// Reads the input verbatim, as a package or an installed copy rather than an author's source.
    /// Only litter is excluded, ignore files have no effect, and symlinks are not followed.
    pub fn as_it_stands(self) -> Self {
        Self { as_it_stands: true, ..self }
    }

    /// A browser listed the input, so a folder that seems empty may not be.
    pub fn from_browser(self) -> Self {
        Self { from_browser: true, ..self }
    }

    /// The path shown in a report for a skill in the folder `within`.
    pub(super) fn path_of(&self, within: &str) -> String {
        match (self.label.as_str(), within) {
            ("", "") => ".".into(),
            (path, "") | ("" | ".", path) => path.into(),
            (label, _) => format!("{}/{within}", label.trim_end_matches('/')),
        }
    }
}
