//! A version's entries in the transparency log.

use skillpin_api::{LogAction, LogLine};

use crate::format::number;
use crate::markup::Markup;
use crate::parts::block::{facts, hint, section, text};

const MEANING: &str = "This version is on a signed record that the registry cannot change unnoticed. \
    The skillpin command checks it, so nobody can secretly give you other files than its publisher's.";

/// `entries` is empty for someone who may not download the version.
pub fn entries(entries: &[LogLine]) -> Markup {
    let line = |it: &LogLine| (label(it.action), text(format!("Entry {}", number(it.position))));
    let lines = match entries {
        [] => hint("Those who may download this version see its entry."),
        _ => facts(entries.iter().map(line).collect()),
    };
    section("Transparency log", markup! { {lines} {hint(MEANING)} })
}

fn label(action: LogAction) -> &'static str {
    match action {
        LogAction::Publish => "Recorded",
        LogAction::Yank => "Yanked",
        LogAction::Block => "Blocked",
        LogAction::Unyank => "Offered again",
        LogAction::Delete => "Deleted",
    }
}
