//! SARIF 2.1.0, which code scanning services read.

use std::env;
use std::path::Path;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use skillpin_core::Rule;

use super::diagnostic::{Criteria, Diagnostic};
use crate::skill::input::Input;
use crate::system::disk::{from_repository, label};
use crate::system::terminal;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

pub const TAIL: &str = "\n]}]}\n";

/// The SARIF document up to its first result.
pub fn head(criteria: &Criteria) -> Result<String> {
    let rules = Rule::all().iter().map(|rule| {
        json!({
            "id": rule.id(),
            "shortDescription": { "text": rule.summary() },
            "help": { "text": rule.summary(), "markdown": rule.page() },
            "defaultConfiguration": { "level": rule.severity().id() },
        })
    });
    let hosts = criteria.shown_hosts().into_iter().map(|host| {
        let text = format!("{} does not load the skill as it is written.", host.label());
        json!({ "id": host.id(), "shortDescription": { "text": text } })
    });
    let rules: Vec<_> = rules.chain(hosts).collect();
    let version = env!("CARGO_PKG_VERSION");
    let tool = json!({ "driver": { "name": "skillpin", "version": version, "rules": rules } });
    Ok(format!(
        "{{\"$schema\":\"{SCHEMA}\",\"version\":\"2.1.0\",\"runs\":[{{\"tool\":{},\
         \"columnKind\":\"unicodeCodePoints\",\"results\":[\n",
        terminal::json(&tool)?
    ))
}

pub fn results(input: &Input, diagnostics: &[Diagnostic]) -> Result<String> {
    let results = diagnostics.iter().map(|diagnostic| terminal::json(&result(input, diagnostic)));
    Ok(results.collect::<Result<Vec<_>>>()?.join(",\n"))
}

fn result(input: &Input, diagnostic: &Diagnostic) -> Value {
    let position = input.position(diagnostic.place);
    let mut text = diagnostic.message.clone();
    if position.place.is_none() {
        text = format!("{}: {text}", position.shown);
    }
    text.extend(diagnostic.help.map(|help| format!("\nhelp: {help}")));
    // GitHub hides a result without a line, so use line 1 for a whole file.
    let mut region = json!({ "startLine": 1 });
    if let Some(place) = position.place {
        let numbers = [
            ("startLine", place.line),
            ("startColumn", place.column),
            ("endColumn", place.end_column),
        ];
        for (key, number) in numbers.into_iter().filter(|(_, number)| number.is_some()) {
            region[key] = number.into();
        }
    }
    json!({
        "ruleId": diagnostic.id,
        "level": diagnostic.severity.id(),
        // SARIF reads `[text](target)` in a message as a link, and a message may quote a skill.
        "message": { "text": text.replace("](", "\\](") },
        "locations": [{
            "physicalLocation": { "artifactLocation": { "uri": uri(&position.path) }, "region": region },
        }],
    })
}

/// A URI relative to the repository's root, or outside a repository to the working folder, or else
/// a `file:` URI.
fn uri(path: &Path) -> String {
    let in_repository = from_repository(path);
    let path = in_repository.as_deref().unwrap_or(path);
    let here = path.is_absolute().then(env::current_dir).and_then(Result::ok);
    let path = here.and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path);
    let encoded = utf8_percent_encode(&label(path), RESERVED).to_string();
    if path.is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
