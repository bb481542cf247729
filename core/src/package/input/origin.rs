//! What a front end knows of an input, beside its files.

/// What to call an input, and how to read it. The default is a place without a name.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub(super) label: String,
    pub(super) folder: Option<String>,
    pub(super) archive: bool,
    pub(super) as_it_stands: bool,
    pub(super) from_browser: bool,
}

impl Origin {
    /// A real folder. Reports call it `label`; `name` is what a skill at its root should be named.
    pub fn folder(label: impl Into<String>, name: impl Into<String>) -> Self {
        Self { label: label.into(), folder: Some(name.into()), ..Self::default() }
    }

    /// The input is a package's files, such as an installed copy, and not an author's source.
    /// Only litter is left out, no ignore file is read, and no link is followed.
    pub fn as_it_stands(self) -> Self {
        Self { as_it_stands: true, ..self }
    }

    /// A browser listed the input, so a folder that seems empty may not be.
    pub fn from_browser(self) -> Self {
        Self { from_browser: true, ..self }
    }

    /// The path that a report gives for a skill in the folder `within`.
    pub(super) fn path_of(&self, within: &str) -> String {
        match (self.label.as_str(), within) {
            ("", "") => ".".into(),
            (path, "") | ("" | ".", path) => path.into(),
            (label, _) => format!("{}/{within}", label.trim_end_matches('/')),
        }
    }
}
