//! The text that a model gets when a skill is used.

use super::CatalogEntry;
use crate::document::Document;
use crate::{Package, PackedFile, SKILL_MD, text_of};

/// What a prompt does with the text files under `references/`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum References {
    /// Lists their paths like any other file's, for a model that can request files.
    #[default]
    List,
    /// Includes their full text.
    Append,
}

/// The parts of a `SKILL.md` that a model is given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instructions {
    /// Its name and description.
    pub entry: CatalogEntry,
    /// The YAML between the fences, as written.
    pub frontmatter: String,
    /// What follows the frontmatter, without blank lines around it.
    pub body: String,
}

impl Instructions {
    /// Reads the `SKILL.md` of a valid skill.
    pub fn read(skill_md: &[u8]) -> Self {
        let document = Document::read(SKILL_MD, skill_md);
        let field = |key| document.field_text(key).unwrap_or("");
        // Hosts agree only on `true`, but any of these shows that the author meant to disable it.
        let disabled = ["true", "yes", "on"]
            .iter()
            .any(|word| field("disable-model-invocation").eq_ignore_ascii_case(word));
        let yaml = document.fences.as_ref().map_or(0..0, |fences| fences.inside.clone());
        Self {
            entry: CatalogEntry::new(field("name"), field("description"), !disabled),
            frontmatter: document.text()[yaml].into(),
            body: document.body_text().trim_start_matches(['\r', '\n']).trim_end().into(),
        }
    }

    /// The body, then the content of each of `files` that is passed with its text, then a list of
    /// the rest.
    pub fn prompt<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, Option<&'a str>)>,
    ) -> String {
        let mut prompt = format!("{}\n", self.body);
        let mut listed = String::new();
        for (path, text) in files.into_iter().filter(|(path, _)| *path != SKILL_MD) {
            let name = code_span(path);
            match text {
                Some(text) => {
                    let (fence, text) = (delimiter(text, 3), text.trim_end());
                    prompt += &format!("\n## The file {name}\n\n{fence}\n{text}\n{fence}\n");
                }
                None => listed += &format!("- {name}\n"),
            }
        }
        if !listed.is_empty() {
            prompt += &format!("\n## Files of this skill that you can read\n\n{listed}");
        }
        prompt
    }
}

impl Package {
    /// The instructions of a valid skill's package.
    pub fn instructions(&self) -> Instructions {
        Instructions::read(self.file(SKILL_MD).unwrap_or_default())
    }

    /// [`Instructions::prompt`] for a valid skill's package.
    pub fn prompt<'p>(&'p self, references: References) -> String {
        let file = |file: PackedFile<'p>| {
            let wanted = references == References::Append && file.path.starts_with("references/");
            (file.path, wanted.then(|| text_of(file.path, file.bytes).ok()).flatten())
        };
        let files: Vec<_> = self.files().map(file).collect();
        self.instructions().prompt(files.iter().map(|(path, text)| (*path, text.as_deref())))
    }
}

/// A code fence longer than any run of backticks in `text`.
fn delimiter(text: &str, at_least: usize) -> String {
    let longest = text.as_bytes().split(|&byte| byte != b'`').map(<[u8]>::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code_span(text: &str) -> String {
    let ticks = delimiter(text, 1);
    let space = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Origin, read_files};

    fn package() -> Package {
        let files: [(&str, &[u8]); 4] = [
            ("SKILL.md", b"---\nname: a\ndescription: B.\n---\n\n    Indented.\n\n"),
            ("references/a.md", b"```sh\nls\n```\n"),
            ("references/b.png", b"\x89PNG"),
            ("scripts/`x`", b"#!/bin/sh\n"),
        ];
        read_files(&Origin::default(), &files).remove(0).into_package().unwrap()
    }

    #[test]
    fn lists_every_file_but_skill_md() {
        assert_eq!(
            package().prompt(References::List),
            "    Indented.\n\n## Files of this skill that you can read\n\n\
             - `references/a.md`\n- `references/b.png`\n- `` scripts/`x` ``\n"
        );
    }

    #[test]
    fn appends_text_references_in_fences_that_they_cannot_close() {
        assert_eq!(
            package().prompt(References::Append),
            "    Indented.\n\n## The file `references/a.md`\n\n````\n```sh\nls\n```\n````\n\n\
             ## Files of this skill that you can read\n\n- `references/b.png`\n- `` scripts/`x` ``\n"
        );
    }

    #[test]
    fn reads_disable_model_invocation_as_its_author_meant_it() {
        for (value, invocable) in
            [("true", false), ("\"True\"", false), ("yes", false), ("false", true)]
        {
            let text =
                format!("---\nname: a\ndescription: B.\ndisable-model-invocation: {value}\n---\n");
            assert_eq!(
                Instructions::read(text.as_bytes()).entry.model_invocable,
                invocable,
                "{value}"
            );
        }
    }
}
