//! Terminal output. Results go to stdout, and everything else to stderr.
//!
//! Text from a skill, a lock or a registry must go through [`visible`] or [`visible_lines`], which
//! escape control characters.

use std::collections::BTreeMap;
use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};

use anstream::adapter::strip_str;
use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, ensure};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
pub use skillpin_core::visible;
use unicode_width::UnicodeWidthStr;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const ADDED: Style = AnsiColor::Green.on_default();
pub const REMOVED: Style = AnsiColor::Red.on_default();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// A wider cell overflows in its own row, instead of widening the column.
const MAX_COLUMN_WIDTH: usize = 72;

/// The `--format text|json` option.
#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// How to print the result
    #[arg(long, global = true, value_enum, default_value_t = Format::Text, display_order = 96)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }

    /// Prints `result` as JSON, or as formatted by `text`.
    pub fn print<T: Serialize>(&self, result: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        print(&if self.is_json() { json(result)? + "\n" } else { text(result) })
    }

    /// Prints `{"skills": [...]}` as JSON, or each skill as formatted by `text`.
    pub fn print_skills<T: Serialize>(&self, all: &[T], text: impl Fn(&T) -> String) -> Result<()> {
        self.print(&BTreeMap::from([("skills", all)]), |_| all.iter().map(text).collect())
    }
}

/// The `--yes` option of a command that asks for confirmation.
#[derive(clap::Args)]
pub struct Consent {
    /// Do not ask for confirmation
    #[arg(long, short)]
    pub yes: bool,
}

impl Consent {
    /// Fails unless the user confirms. Without a terminal it fails unless `--yes` was given.
    pub fn ask(&self, question: &str) -> Result<()> {
        if !self.yes {
            let answer =
                confirm(question)?.context("nothing was changed; pass --yes to go ahead")?;
            ensure!(answer, "nothing was changed");
        }
        Ok(())
    }
}

/// Whether there is a person to answer a question.
pub fn can_ask() -> bool {
    io::stdin().is_terminal()
}

/// The line that the user types after `prompt`. `None` without a terminal.
pub fn ask(prompt: &str) -> Result<Option<String>> {
    if !can_ask() {
        return Ok(None);
    }
    tell(&format!("{} ", visible(prompt)));
    Ok(Some(io::stdin().lines().next().transpose()?.unwrap_or_default()))
}

/// Asks a question whose default answer is no. `None` without a terminal.
pub fn confirm(question: &str) -> Result<Option<bool>> {
    let answer = ask(&format!("{question} [y/N]"))?;
    Ok(answer.map(|answer| matches!(&*answer.trim().to_lowercase(), "y" | "yes")))
}

/// Writes to stdout. Colours are dropped unless it is a terminal.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout();
    if !text.contains('\x1b') {
        stdout.write_all(text.as_bytes())?;
    } else if AutoStream::choice(&stdout) == ColorChoice::Never {
        // Strip colours first, since `anstream` would make one write for each span between them.
        stdout.write_all(strip_str(text).to_string().as_bytes())?;
    } else {
        anstream::stdout().write_all(text.as_bytes())?;
    }
    Ok(stdout.flush()?)
}

/// Writes to stderr, ignoring errors.
pub fn tell(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn error(message: impl Display) {
    tell(&format!("{BAD}error{BAD:#}: {}\n", visible_lines(&message.to_string())));
}

pub fn warn(message: impl Display) {
    tell(&format!("{WARNING}warning{WARNING:#}: {}\n", visible_lines(&message.to_string())));
}

/// Like [`visible`], but keeps tabs and line endings.
pub fn visible_lines(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.strip_suffix("\r\n").or(piece.strip_suffix(['\n', '\t']));
        let (words, end) = piece.split_at(words.unwrap_or(piece).len());
        shown.push_str(&visible(words));
        shown.push_str(end);
    }
    shown
}

/// Collapses whitespace to single spaces, and escapes control characters.
pub fn one_line(text: &str) -> String {
    visible(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// An enum variant's name in JSON.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_value(value).unwrap_or_default().as_str().unwrap_or_default().into()
}

/// Whether [`visible`] escapes `c`: a terminal control or a bidirectional override, for example.
pub fn is_control(c: char) -> bool {
    visible(c.encode_utf8(&mut [0; 4])).len() != c.len_utf8()
}

/// Compact JSON that also escapes the control characters that JSON allows unescaped.
pub fn json(value: &impl Serialize) -> Result<String> {
    // Room for a usual report, so that the buffer is seldom moved.
    let mut bytes = Vec::with_capacity(4096);
    serde_json::to_writer(&mut bytes, value)?;
    let text = String::from_utf8(bytes)?;
    let (mut escaped, mut done) = (String::new(), 0);
    // In UTF-8, each of those characters starts with one of these bytes.
    for at in memchr::memchr3_iter(0x7f, 0xc2, 0xe2, text.as_bytes()) {
        if let Some(c) = text[at..].chars().next().filter(|c| is_control(*c)) {
            write!(escaped, "{}\\u{:04x}", &text[done..at], c as u32)?;
            done = at + c.len_utf8();
        }
    }
    Ok(if done == 0 { text } else { escaped + &text[done..] })
}

/// `1 skill`, `2 skills`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn in_words(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Aligns rows in columns, omitting empty columns. Control characters are escaped.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> =
        rows.into_iter().map(|row| row.map(|it| visible(&it).into_owned())).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH)
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).filter(|(_, width)| *width > 0);
        let pad = |(cell, width): (&String, usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(cell.width()))
        };
        let cells: Vec<_> = cells.map(pad).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// A progress bar on stderr, drawn only if that is a terminal.
pub fn progress(doing: &'static str, jobs: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:24} {pos}/{len} {wide_msg}");
    ProgressBar::new(jobs as u64)
        .with_style(style.expect("the template is valid"))
        .with_prefix(doing)
        .with_finish(ProgressFinish::AndClear)
}

/// Runs network-bound jobs concurrently, with a progress bar. The results keep the jobs' order.
pub fn in_parallel<J: Sync, T: Send>(
    doing: &'static str,
    jobs: &[J],
    work: impl Fn(&J) -> T + Sync,
) -> Result<Vec<T>> {
    let bar = progress(doing, jobs.len());
    let one = |job: &J| {
        let result = work(job);
        bar.inc(1);
        result
    };
    Ok(super::jobs::run(jobs, one)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_layout_and_lose_their_controls() {
        assert_eq!(visible_lines("a\tb\r\nc\rd\x1b[2J\n"), "a\tb\r\nc\\rd\\u{1b}[2J\n");
    }

    #[test]
    fn a_table_aligns_wide_characters_and_drops_empty_columns() {
        let rows = [["日本", "", "a"], ["abc", "", "b"]].map(|row| row.map(String::from));
        assert_eq!(table(rows), "日本  a\nabc   b\n");
    }

    #[test]
    fn json_holds_no_raw_control_and_means_the_same() {
        let text = "é\x7f\u{9b}\u{202e}\x1b";
        let written = json(&text).unwrap();
        assert_eq!(written, r#""é\u007f\u009b\u202e\u001b""#);
        assert_eq!(serde_json::from_str::<String>(&written).unwrap(), text);

        let all: String = (char::MIN..=char::MAX).collect();
        let written = json(&all).unwrap();
        assert!(visible(&written) == written);
        assert!(serde_json::from_str::<String>(&written).unwrap() == all);
    }
}
