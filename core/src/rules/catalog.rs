//! Looks up a rule by name, and renders its page of the manual.

use super::rule::Rule;
use super::{DOC_COMMENTS, RULES, page};
use crate::base::message::quoted;
use crate::base::spelling::distance;

impl Rule {
    /// Every rule, grouped by set.
    pub fn all() -> &'static [Self] {
        RULES
    }

    /// Looks up a rule by its ID.
    pub fn find(id: &str) -> Result<&'static Self, UnknownRule> {
        RULES.iter().find(|rule| rule.id == id).ok_or_else(|| UnknownRule(id.into()))
    }

    /// What it finds, in one sentence of Markdown.
    pub fn summary(&self) -> String {
        page::summary(self.doc_comment())
    }

    /// Its page in the manual: Markdown, starting with a heading that is its name.
    pub fn page(&self) -> String {
        page::render(self, self.doc_comment())
    }

    /// What [`Self::page`] is made from, with the examples in the notation that tests run.
    #[doc(hidden)]
    pub fn page_source(&self) -> String {
        page::lines(self.doc_comment()).flat_map(|line| [line, "\n"]).collect()
    }

    /// Doc comments are in a separate table, so that the linker can drop them from a program that
    /// never shows one.
    fn doc_comment(&self) -> &'static str {
        let mut rules = RULES.iter().zip(DOC_COMMENTS);
        rules.find(|(rule, _)| rule.id == self.id).map_or("", |(_, comment)| comment)
    }
}

/// Text that names no [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no rule {}{}", quoted(.0), suggestion(.0))]
pub struct UnknownRule(String);

fn suggestion(typed: &str) -> String {
    let is_near =
        |id: &&str| distance(typed, id, 2).is_some() || (typed.len() > 3 && id.contains(typed));
    let mut ids = RULES.iter().map(Rule::id);
    ids.find(is_near).map(|id| format!("; did you mean `{id}`?")).unwrap_or_default()
}
