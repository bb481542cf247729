use std::collections::BTreeSet;

use crate::base::message::quoted;
use crate::document::{Document, Field, intended_key};
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// A key is nearly one that agents read.
    ///
    /// They compare keys exactly, so the field has no effect. A wrong letter case, `_` for `-` and a
    /// slip of a letter or two all count, unless the right key is there as well.
    ///
    /// ```yaml bad
    /// allowed_tools: Read
    /// ```
    ///
    /// ```yaml good
    /// allowed-tools: Read
    /// ```
    "misspelt-key", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let mut taken = Vec::new();
    for (field, intended) in misspellings(document) {
        let Some(key) = intended else { continue };
        let message = format!("agents do not read {}; it looks like `{key}`", quoted(&field.key));
        let is_first = !taken.contains(&key);
        findings
            .add(document.at(field.key_span.clone()), message, format!("write `{key}`"))
            .fix(is_first.then(|| Repair::replace(field.key_span.clone(), key)));
        taken.extend(is_first.then_some(key));
    }
}

/// Each field, with the key that it was meant to have if no other field has that.
pub fn misspellings<'a>(
    document: &'a Document<'_>,
) -> impl Iterator<Item = (&'a Field, Option<&'static str>)> {
    let (fields, mut given) = (&document.frontmatter.fields, BTreeSet::new());
    given.extend(fields.iter().map(|field| &*field.key));
    fields
        .iter()
        .map(move |field| (field, intended_key(&field.key).filter(|key| !given.contains(key))))
}
