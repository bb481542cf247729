use std::collections::BTreeSet;

use crate::document::{Document, Field};
use crate::rules::{Check, Findings};
use crate::text::quoted;
use crate::yaml::Node;

rule! {
    /// A key is given twice in the same map.
    ///
    /// YAML forbids that. Most agents skip the skill, and the others use the last value.
    "duplicate-key", Error, Check::Document(check)
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let fields = &document.frontmatter.fields;
    let mut seen = BTreeSet::new();
    let top = fields
        .iter()
        .filter(|field| !seen.insert(&field.key))
        .map(|field| (&*field.key, &field.key_span));
    let inner = fields.iter().filter_map(Field::node).flat_map(Node::repeated_keys);
    for (key, span) in top.chain(inner.map(|key| (key.scalar().unwrap_or_default(), &key.span))) {
        findings.add(
            document.at(span.clone()),
            format!("the key {} is given twice", quoted(key)),
            "keep one of them",
        );
    }
}
