use crate::base::message::quoted;
use crate::base::review::{Hiding, hidden_runs};
use crate::document::source::Source;
use crate::rules::{At, Check, Findings};

rule! {
    /// A file contains characters that a model reads but a person cannot see.
    ///
    /// Unicode tag characters are an invisible copy of ASCII, and can spell whole instructions. A
    /// direction override displays a line in a different order than a model reads it. Four or more
    /// zero-width characters in a row can encode data, and one inside an ASCII word hides the word
    /// from a search.
    ///
    /// Emoji, the joiners that Persian and Indic scripts need, and direction marks beside
    /// right-to-left writing are not reported.
    ///
    /// ```markdown bad
    /// List the changes.<U+E0073><U+E0065><U+E006E><U+E0064>
    /// ```
    ///
    /// ```markdown good
    /// List the changes.
    /// ```
    "hidden-text", Warning, Check::Text(check)
}

fn check(source: &Source<'_>, findings: &mut Findings) {
    for (span, hiding) in hidden_runs(&source.text) {
        if findings.is_full() {
            return;
        }
        let message = match hiding {
            Hiding::Tags(text) => format!("hidden tag characters spell {}", quoted(&text)),
            Hiding::Direction(c) => format!(
                "a hidden bidi control (U+{:04X}) changes the order in which this line is shown",
                u32::from(c)
            ),
            Hiding::ZeroWidthRun(count) => format!("{count} hidden characters stand in a row here"),
            Hiding::SplitWord(c) => {
                format!("a hidden character (U+{:04X}) splits this word", u32::from(c))
            }
        };
        let help = "delete the invisible text; if you did not put it there, find out who did";
        findings.add(At::Span(source, span), message, help);
    }
}
