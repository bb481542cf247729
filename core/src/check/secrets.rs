//! Finds the credentials that block publishing.

use crate::base::limits::FINDINGS_PER_RULE;
use crate::base::message::{describe_credential, quoted};
use crate::base::review::credentials;
use crate::document::source::Source;
use crate::{Skill, SourceLocation};

/// A high-confidence credential match. It displays as its location and kind, with the value masked.
#[derive(Clone, Debug)]
pub struct Secret {
    /// Where it is.
    pub place: SourceLocation,
    /// Such as "a GitHub token: `ghp_********`".
    pub what: String,
}

impl std::fmt::Display for Secret {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = quoted(self.place.file.as_deref().unwrap_or_default());
        write!(f, "{file}, line {}, holds {}", self.place.line.unwrap_or(1), self.what)
    }
}

impl Skill {
    /// The first hundred secrets in the skill. No setting turns this scan off.
    pub fn secrets(&self) -> Vec<Secret> {
        let mut secrets = Vec::new();
        for source in self.contents.files().filter_map(Source::of_file) {
            let sure = credentials(&source.text).filter(|found| found.is_certain);
            for found in sure.take(FINDINGS_PER_RULE - secrets.len()) {
                let what = describe_credential(&found, &source.text);
                secrets.push(Secret { place: source.place(found.mark), what });
            }
        }
        secrets
    }
}
