//! A publisher's own list of the changes that it has made, one on each line.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::system::disk::{self, At, if_present, label};

#[derive(Default)]
pub struct Record {
    text: String,
}

impl Record {
    pub fn read(path: &Path, may_be_new: bool) -> Result<Self> {
        let text = if_present(fs::read_to_string(path)).at("read", path)?;
        ensure!(text.is_some() || may_be_new, "there is no {}; --accept makes it", label(path));
        Ok(Self { text: text.unwrap_or_default() })
    }

    /// The lines on one publisher. A file may serve several, and have comments after `#`.
    pub fn lines_of(&self, publisher: &str) -> Vec<&str> {
        let mark = format!(" @{publisher}/");
        let lines = self.text.trim_start_matches('\u{feff}').lines().map(str::trim);
        lines.filter(|line| !line.starts_with('#') && line.contains(&mark)).collect()
    }

    pub fn append(&self, path: &Path, lines: impl IntoIterator<Item = String>) -> Result<()> {
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut text = self.text.clone();
        if !text.is_empty() && !text.ends_with('\n') {
            text += ending;
        }
        text.extend(lines.into_iter().map(|line| line + ending));
        disk::write(path, text.as_bytes())
    }
}
