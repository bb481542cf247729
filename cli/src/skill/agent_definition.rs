//! An agent that is defined in Markdown, with `skills:` in its frontmatter.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use skillpin_core::Fields;

use crate::system::disk::{At, label};

pub struct Definition {
    /// The `name` field, or else the file name.
    pub name: String,
    /// Each is a bare name, or text that parses as a `Reference`.
    pub skills: Vec<String>,
}

impl Definition {
    pub fn read(file: &Path) -> Result<Self> {
        let mut bytes = fs::read(file).at("read", file)?;
        // People write `- @acme/notes`, but an unquoted YAML value cannot start with `@`, so drop
        // it.
        let mut before = 0;
        bytes.retain(|&byte| {
            let opens_a_value = b" \t[,".contains(&std::mem::replace(&mut before, byte));
            byte != b'@' || !opens_a_value
        });
        let fields = Fields::read(&bytes);
        let skills = fields.list("skills").with_context(|| {
            format!("{} has no frontmatter with a list of names in `skills:`", label(file))
        })?;
        let of_file = || file.file_name()?.to_str()?.split('.').next();
        Ok(Self {
            name: fields.text("name").or_else(of_file).unwrap_or_default().into(),
            skills: skills.into_iter().map(|item| item.trim().into()).collect(),
        })
    }
}
