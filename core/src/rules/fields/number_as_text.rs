use crate::base::message::quoted;
use crate::document::Document;
use crate::document::yaml::Type;
use crate::repair::Repair;
use crate::rules::{Check, Findings};

rule! {
    /// A field that is meant as text looks like a number, a boolean or a date.
    ///
    /// YAML reads `name: 2048` as a number, and agents that expect text skip the skill. In `metadata`,
    /// a number is reported if reading it changes it: version `1.10` becomes `1.1`.
    ///
    /// ```yaml bad
    /// metadata:
    ///   version: 1.10
    /// ```
    ///
    /// ```yaml good
    /// metadata:
    ///   version: "1.10"
    /// ```
    "number-as-text", Warning, Check::Document(check), fixes
}

fn check(document: &Document<'_>, findings: &mut Findings) {
    let node = |key| document.field(key)?.node();
    let fields = ["name", "description", "license", "compatibility", "allowed-tools"];
    let fields = fields.into_iter().filter_map(|key| Some((key, node(key)?)));
    let metadata = node("metadata").and_then(|metadata| metadata.map()).unwrap_or_default();
    let metadata = metadata.iter().filter_map(|(key, value)| {
        key.scalar().zip(value.scalar().filter(|typed| loses_digits(typed)).and(Some(value)))
    });
    for (key, value) in fields.chain(metadata) {
        if let Some(found @ (Type::Number | Type::Boolean | Type::Date)) = value.misread_as() {
            let message =
                format!("without quotes, YAML reads {} as {}", quoted(key), found.phrase());
            findings
                .add(document.at(value.span.clone()), message, "put the value in quotes")
                .fix(Repair::quote(document, value));
        }
    }
}

fn loses_digits(typed: &str) -> bool {
    match typed.split_once('.') {
        Some((_, fraction)) => fraction.ends_with('0'),
        None => typed.len() > 1 && typed.starts_with('0'),
    }
}
