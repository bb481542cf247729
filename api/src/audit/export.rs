//! The audit log as a file, with one line for each event.

use serde::{Deserialize, Serialize};
use skillpin_core::visible;

use super::AuditEvent;

/// What makes a spreadsheet read a cell as a formula. Some also accept the full-width forms.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum AuditFormat {
    /// For a spreadsheet. Control characters are escaped, and no cell is a formula.
    Csv,
    /// JSON Lines, with every value exact.
    Jsonl,
}

impl AuditFormat {
    /// Its name in a query, and its file extension.
    pub fn id(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Jsonl => "application/jsonl",
        }
    }

    /// What comes before the first event.
    pub fn header(self) -> &'static str {
        match self {
            Self::Csv => "id,at,actor,action,subject,detail,before,after,publisher,sentence\r\n",
            Self::Jsonl => "",
        }
    }

    /// One event, with its line ending.
    pub fn line(self, event: &AuditEvent) -> String {
        if self == Self::Jsonl {
            return serde_json::to_string(event).expect("an event is plain data") + "\n";
        }
        let AuditEvent { id, at, actor, action, subject, detail, sentence, .. } = event;
        let [before, after, publisher] = [&event.before, &event.after, &event.publisher]
            .map(|value| value.as_deref().unwrap_or_default());
        let texts: [&str; 9] =
            [at, actor, action, subject, detail, before, after, publisher, sentence];
        format!("{id},{}\r\n", texts.map(cell).join(","))
    }
}

/// Quotes text, and puts an apostrophe before anything that would begin a formula. In many locales
/// a spreadsheet splits a line at semicolons, even within these quotes.
fn cell(text: &str) -> String {
    let defused = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let mark = if start.starts_with(FORMULA_STARTS) { "'" } else { "" };
        format!("{mark}{}", part.replace('"', "\"\""))
    };
    format!("\"{}\"", visible(text).split(';').map(defused).collect::<Vec<_>>().join(";"))
}

#[cfg(test)]
mod tests {
    use super::cell;

    #[test]
    fn no_cell_is_a_formula_or_spans_lines() {
        for (text, written) in [
            ("a - b", r#""a - b""#),
            ("=1+1", r#""'=1+1""#),
            (" -2", r#""' -2""#),
            ("@acme/notes", r#""'@acme/notes""#),
            ("＋1", r#""'＋1""#),
            ("a;=1; b;\"=2", r#""a;'=1; b;'""=2""#),
            ("\t=1\r\n=2", r#""\t=1\r\n=2""#),
            ("say \"a\", b", r#""say ""a"", b""#),
        ] {
            assert_eq!(cell(text), written);
        }
    }
}
