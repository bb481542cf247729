//! The stored copy of a package's frontmatter, so that listing an agent's skills reads no package.

use serde::{Deserialize, Serialize};
use skillpin_core::{Fields, Package, SKILL_MD};

use crate::limits::{ARGUMENT_CHARS, NAMED_ARGUMENTS};
use crate::storage::{Sql, sql};

/// A skill's prompt arguments, from Claude Code's `argument-hint` and `arguments` fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arguments {
    pub hint: Option<String>,
    /// The instructions can refer to each as `$name`.
    pub names: Vec<String>,
}

impl Arguments {
    fn of(fields: &Fields<'_>) -> Self {
        // YAML parses an unquoted `[file]` as a list.
        let listed = || Some(format!("[{}]", fields.list("argument-hint")?.join(", ")));
        let hint = fields.text("argument-hint").map(String::from).or_else(listed);
        let mut names: Vec<String> = Vec::new();
        for name in fields.list("arguments").into_iter().flatten().flat_map(str::split_whitespace) {
            let fits = name.len() <= ARGUMENT_CHARS && name.chars().all(Self::is_name_char);
            if fits && names.len() < NAMED_ARGUMENTS && !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
        Self { hint: hint.map(|hint| hint.chars().take(ARGUMENT_CHARS).collect()), names }
    }

    pub fn is_name_char(c: char) -> bool {
        c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
    }
}

/// Returns the statement that stores the frontmatter of the package `:package`.
pub fn storing_frontmatter(package: &Package) -> Sql {
    let fields = Fields::read(package.file(SKILL_MD).unwrap_or_default());
    sql!(
        "INSERT OR IGNORE INTO frontmatters (package_id, prompt_only, arguments, fields)
         VALUES (:package, :prompt_only, :arguments, :fields)",
        prompt_only = !package.instructions().entry.model_invocable,
        arguments = Arguments::of(&fields),
        fields = fields,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(yaml: &str) -> Arguments {
        Arguments::of(&Fields::read(format!("---\n{yaml}\n---\n").as_bytes()))
    }

    #[test]
    fn a_hint_reads_the_same_with_and_without_quotes() {
        assert_eq!(of("argument-hint: [file]"), of("argument-hint: '[file]'"));
        assert_eq!(of("argument-hint: [file]").hint.as_deref(), Some("[file]"));
    }

    #[test]
    fn names_are_a_list_or_words() {
        for yaml in ["arguments: [from, to]", "arguments: from to", "arguments: from, to, to, <x>"]
        {
            assert_eq!(of(yaml).names, ["from", "to"], "{yaml}");
        }
    }
}
