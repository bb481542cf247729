//! Prints what a skill can run, and what is new in a version.

use skillpin_core::{Capability, Finding, Risks, SourceLocation};

use crate::system::terminal::{WARNING, table, visible};

/// How many capabilities of one kind are listed if they need the model's choice. JSON has them all.
const LISTED: usize = 8;

/// One line for each capability, after `indent`.
pub fn capabilities(all: &[Capability], indent: &str) -> String {
    let mut rows = Vec::new();
    for alike in all.chunk_by(|a, b| (a.kind, a.automatic) == (b.kind, b.automatic)) {
        let Capability { kind, automatic, .. } = alike[0];
        let row = |detail, place| [kind.label().into(), alike[0].when().into(), place, detail];
        let listed = if automatic || alike.len() <= LISTED + 1 { alike.len() } else { LISTED };
        rows.extend(alike[..listed].iter().map(|it| {
            let place = Some(at(&it.place)).filter(|place| *place != it.detail);
            row(it.detail.clone(), place.unwrap_or_default())
        }));
        let more = alike.len() - listed;
        rows.extend((more > 0).then(|| row(format!("and {more} more"), String::new())));
    }
    table(rows).lines().map(|line| format!("{indent}{line}\n")).collect()
}

/// The capabilities and the review findings under `heading`, or nothing if there are none.
pub fn text(heading: &str, risks: &Risks) -> String {
    if risks.is_empty() {
        return String::new();
    }
    let finding = |it: &Finding| {
        let said = format!("{}: {}", at(&it.place), it.message);
        format!("  {WARNING}{}{WARNING:#} {}\n", it.rule, visible(&said))
    };
    let findings: String = risks.findings.iter().map(finding).collect();
    let capabilities = capabilities(&risks.capabilities, "  ");
    format!("{WARNING}{}{WARNING:#}\n{findings}{capabilities}", visible(heading))
}

/// What a new version adds, to be printed before its diff.
pub fn new_in_version(risks: &Risks) -> String {
    text("New in this version:", risks)
}

/// `FILE` or `FILE:LINE`.
pub fn at(place: &SourceLocation) -> String {
    let line = place.line.map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}", place.file.as_deref().unwrap_or_default())
}
