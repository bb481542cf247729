//! Detects a skill that loads with its description or body lost or altered. White space is ignored.

use super::{At, Fault, Loader};
use crate::Verdict;

fn is_same(a: &str, b: &str) -> bool {
    let is_visible = |c: &char| !c.is_whitespace();
    a == b || a.chars().filter(is_visible).eq(b.chars().filter(is_visible))
}

impl Loader<'_> {
    /// Records a `Damaged` verdict unless `loaded` is the description that the author wrote. `why`
    /// is the likely cause of a difference.
    pub fn compare_description(&mut self, loaded: &str, why: &str) {
        if let Some(held) = &mut self.held {
            held.description = loaded.into();
        }
        let is_blank = loaded.trim().is_empty();
        if self.is_as_written(loaded) {
            return;
        }
        let field = self.document.field("description");
        let comment = field.and_then(|field| self.document.comment_after(field));
        let (at, message) = match comment {
            Some(comment) if !loaded.contains(self.text()[comment.clone()].trim()) => (
                At::Span(comment),
                "takes ` #` for the start of a comment, and loses the rest of the description"
                    .into(),
            ),
            _ if is_blank && self.written.iter().all(|written| written.trim().is_empty()) => {
                (At::Value("description"), "has no description to choose the skill by".into())
            }
            _ if self.document.not_utf8_at.is_some()
                && loaded.contains(char::REPLACEMENT_CHARACTER) =>
            {
                (At::Value("description"), "garbles the description, which is not UTF-8".into())
            }
            _ if is_blank => (At::Value("description"), format!("loses the description: {why}")),
            _ => (At::Value("description"), format!("alters the description: {why}")),
        };
        self.add_reason(Verdict::Damaged, at, message);
    }

    /// The host loads the skill as if it had no frontmatter.
    pub fn drops_fields(&mut self, fault: &Fault) {
        let message =
            format!("loads it without its description or any other field: {}", fault.cause);
        self.add_reason(Verdict::Damaged, At::Span(fault.at..fault.at), message);
    }

    /// The host loads the skill without what follows the closing fence.
    pub fn loses_body(&mut self) {
        let Some(close) = self.document.fences.as_ref().and_then(|fences| fences.close.clone())
        else {
            return;
        };
        if !self.text()[close.start..].trim_start_matches('-').trim().is_empty() {
            let message = "loses the instructions, because the closing `---` has more on its line";
            self.add_reason(Verdict::Damaged, At::Span(close), message.into());
        }
    }

    pub fn is_as_written(&self, loaded: &str) -> bool {
        !loaded.trim().is_empty() && self.written.iter().any(|written| is_same(written, loaded))
    }
}
