use std::collections::BTreeSet;

use crate::base::message::quoted;
use crate::document::{Document, Field, intended_key};
use crate::repair::Repair;
use crate::rules::{Check, Findings, Subject};

rule! {
    /// A key looks like a misspelling of one that agents read.
    ///
    /// Agents compare keys exactly, so the field has no effect. The rule detects wrong letter case,
    /// `_` for `-`, and typos of one or two letters, unless the correct key is also present.
    ///
    /// ```yaml bad
    /// allowed_tools: Read
    /// ```
    ///
    /// ```yaml good
    /// allowed-tools: Read
    /// ```
    "misspelt-key", Warning, Check::Skill(check), fixes
}

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let (document, allowed) = (subject.document, subject.allowed_keys);
    let mut taken = Vec::new();
    for (field, intended) in misspellings(document) {
        let Some(key) = intended.filter(|_| !allowed.contains(&field.key)) else { continue };
        let message = format!("agents do not read {}; it looks like `{key}`", quoted(&field.key));
        let is_first = !taken.contains(&key);
        findings
            .add(document.at(field.key_span.clone()), message, format!("write `{key}`"))
            .fix(is_first.then(|| Repair::replace(field.key_span.clone(), key)));
        taken.extend(is_first.then_some(key));
    }
}

/// Each field, with the known key that it misspells, unless that key is also present.
pub fn misspellings<'a>(
    document: &'a Document<'_>,
) -> impl Iterator<Item = (&'a Field, Option<&'static str>)> {
    let (fields, mut given) = (&document.frontmatter.fields, BTreeSet::new());
    given.extend(fields.iter().map(|field| &*field.key));
    fields
        .iter()
        .map(move |field| (field, intended_key(&field.key).filter(|key| !given.contains(key))))
}
