//! The text that a new skill starts with.

/// A starting point for a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Template {
    /// A few numbered steps.
    Plain,
    /// The sections that the `procedure` rules ask for.
    Procedure,
}

impl Template {
    /// The body, in which `{title}` stands for the skill's title.
    pub fn body(self) -> &'static str {
        match self {
            Self::Plain => include_str!("../../templates/plain.md"),
            Self::Procedure => include_str!("../../templates/procedure.md"),
        }
    }

    /// The description of a new skill with this name.
    pub fn description(name: &str) -> String {
        let task = name.replace('-', " ");
        format!("Explains how to {task}, step by step. Use when someone asks to {task}.")
    }
}
