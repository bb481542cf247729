//! Workflow commands, which GitHub Actions shows on a pull request's lines.

use skillpin_core::Severity;

use super::diagnostic::Diagnostic;
use crate::skill::input::Input;
use crate::system::disk::{from_repository, label};
use crate::system::terminal::visible;

pub fn annotations(input: &Input, diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|diagnostic| annotation(input, diagnostic)).collect()
}

fn annotation(input: &Input, diagnostic: &Diagnostic) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let position = input.position(diagnostic.place);
    let path = from_repository(&position.path).unwrap_or(position.path);
    let mut properties = format!("file={}", property(&label(&path)));
    if let Some(place) = position.place {
        let numbers =
            [("line", place.line), ("col", place.column), ("endColumn", place.end_column)];
        properties.extend(numbers.iter().filter_map(|(key, n)| Some(format!(",{key}={}", (*n)?))));
    }
    let title = property(&format!("skillpin ({})", diagnostic.id));
    // The job log shows only the message, so repeat the position in it.
    let mut message = data(&format!("{}: {}", position.shown, diagnostic.message));
    if let Some(help) = diagnostic.help {
        message += &format!("%0Ahelp: {}", data(help));
    }
    format!("::{command} {properties},title={title}::{message}\n")
}

/// Escapes a message. `##[command]` needs no escape, since the runner ignores it in a `::`
/// command's line.
fn data(text: &str) -> String {
    visible(text).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
