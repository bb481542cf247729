//! Writes frontmatter in the plain style that the most hosts read.

use anyhow::Result;
use skillpin_core::Fields;

use crate::system::terminal;

/// YAML 1.1, which some hosts use, parses these as booleans.
const OLD_BOOLEANS: [&str; 6] = ["y", "n", "yes", "no", "on", "off"];

#[derive(Default)]
pub struct Frontmatter(String);

impl Frontmatter {
    pub fn text(&mut self, key: &str, text: &str) -> Result<()> {
        self.0 += &format!("{key}: {}\n", scalar(text)?);
        Ok(())
    }

    /// An empty list is left out.
    pub fn list(&mut self, key: &str, items: &[String]) -> Result<()> {
        if !items.is_empty() {
            self.0 += &format!("{key}:\n");
        }
        for item in items {
            self.0 += &format!("  - {}\n", scalar(item)?);
        }
        Ok(())
    }

    pub fn finish(self) -> String {
        format!("---\n{}---\n", self.0)
    }
}

/// A one-line YAML scalar, quoted only if necessary. A JSON string is also a valid YAML string.
fn scalar(text: &str) -> Result<String> {
    let trial = format!("---\nkey: {text}\n---\n");
    let read = Fields::read(trial.as_bytes());
    let plain = text.starts_with(char::is_alphabetic)
        && !text.contains(terminal::is_control)
        && !OLD_BOOLEANS.iter().any(|word| text.eq_ignore_ascii_case(word))
        && read.is_text("key")
        && read.text("key") == Some(text);
    if plain { Ok(text.into()) } else { terminal::json(&text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_whatever_would_be_read_as_something_else() {
        assert_eq!(scalar("Drafts notes, briefly.").unwrap(), "Drafts notes, briefly.");
        for text in ["Use when: asked", "Fix #1", "2048", "null", "No", "a\nb: c", "[a]", "a ", ""]
        {
            assert_eq!(scalar(text).unwrap(), serde_json::to_string(text).unwrap());
        }
    }
}
