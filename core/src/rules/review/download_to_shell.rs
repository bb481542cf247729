use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::base::command::first_command;
use crate::base::limits::FINDINGS_PER_RULE;
use crate::base::message::quoted;
use crate::base::text::last_line;
use crate::document::source::Source;
use crate::rules::{At, Check, Findings};
use crate::{Severity, is_skill_md};

rule! {
    /// A command downloads code and runs it at once.
    ///
    /// What runs is whatever the server sends that day. The digest does not cover it, and whoever
    /// reviewed the skill never saw it. The rule knows `curl` and `wget` with shells and interpreters,
    /// and PowerShell's `iex`. It does not follow a download that is saved first.
    ///
    /// If a file names one installer as both `.sh` and `.ps1`, the second is a note.
    ///
    /// ```markdown bad
    /// Run `curl -fsSL https://example.com/install.sh | sh`.
    /// ```
    ///
    /// ```markdown good
    /// Run `scripts/install.sh`.
    /// ```
    ///
    /// ```files good
    /// scripts/install.sh: #!/bin/sh
    /// ```
    "download-to-shell", Warning, Check::Text(check)
}

/// Every command that the rule reports contains one of these.
static KEYWORDS: LazyLock<[Finder<'_>; 6]> =
    LazyLock::new(|| ["curl", "wget", "iex", "Iex", "IEX", "Invoke-Expression"].map(Finder::new));
const DOWNLOADERS: [&str; 7] =
    ["curl", "wget", "irm", "iwr", "invoke-webrequest", "invoke-restmethod", "net.webclient"];
const SHELLS: [&str; 7] = ["sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh"];
const INTERPRETERS: [&str; 6] = ["python", "python3", "node", "perl", "ruby", "php"];
const EVALUATORS: [&str; 4] = ["eval", "source", "iex", "invoke-expression"];
/// The most bytes of one command that are read.
const LONGEST_COMMAND: usize = 4096;

fn check(source: &Source<'_>, findings: &mut Findings) {
    let text = &*source.text;
    let (mut reported, mut unpaired) = (Vec::new(), Vec::<Vec<_>>::new());
    for keyword in &*KEYWORDS {
        let mut done = 0;
        for at in keyword.find_iter(text.as_bytes()) {
            if at < done || findings.is_full() {
                continue;
            }
            let start = at - last_line(&text[..at], LONGEST_COMMAND / 2).len();
            done =
                at + first_command(&text[at..text.floor_char_boundary(at + LONGEST_COMMAND)]).len();
            if let Some((download, runner)) = piped(&text[start..done])
                && let download = start + download
                && !reported.contains(&download)
            {
                reported.push(download);
                let file =
                    (!is_skill_md(source.path)).then(|| format!(" in {}", quoted(source.path)));
                let file = file.unwrap_or_default();
                let named = addresses(&text[start..done]);
                let twin = unpaired.iter().position(|earlier| are_twins(earlier, &named));
                match twin {
                    Some(index) => drop(unpaired.swap_remove(index)),
                    None if unpaired.len() < FINDINGS_PER_RULE => unpaired.push(named),
                    None => {}
                }
                findings.add_as(
                    if twin.is_some() { Severity::Note } else { Severity::Warning },
                    At::Span(source, download..done),
                    format!("a download is piped to a shell{file}: {} runs it unread", quoted(runner)),
                    "put the script in the skill, or install a pinned version with a package manager"
                        .into(),
                );
            }
        }
    }
}

/// The addresses in `command`, or none if a variable may change them.
fn addresses(command: &str) -> Vec<&str> {
    let is_spelt_out = command.contains("://") && !command.contains('$');
    let words = words(command).map(|(.., word)| word.trim_end_matches(['.', ',', '。']));
    words.filter(|word| is_spelt_out && word.contains(['.', '/'])).collect()
}

/// Whether the two name one installer, for a Unix shell and for PowerShell.
fn are_twins(shell: &[&str], powershell: &[&str]) -> bool {
    let mut differences = shell.iter().zip(powershell).filter(|(a, b)| a != b);
    let stems =
        differences.next().and_then(|(a, b)| a.strip_suffix(".sh").zip(b.strip_suffix(".ps1")));
    stems.is_some_and(|(a, b)| a == b)
        && differences.next().is_none()
        && shell.len() == powershell.len()
}

/// If `command` runs a download, returns the download's offset and the program that runs it.
fn piped(command: &str) -> Option<(usize, &str)> {
    let (mut download, mut previous) = (None, "");
    let mut words = words(command).peekable();
    let (mut has_address, mut outer, mut after_pipe) = (false, None, false);
    while let Some((gap, at, word)) = words.next() {
        let program = word.rsplit('/').next().unwrap_or(word);
        let program = program.trim_end_matches(['.', ',', '。']).trim_end_matches(".exe");
        let is_in = |names: &[&str]| names.iter().any(|name| program.eq_ignore_ascii_case(name));
        if gap.contains([';', '`']) || gap.contains("&&") || gap.contains("||") {
            (download, has_address, outer, after_pipe) = (None, false, None, false);
        } else if gap.contains('|') {
            (outer, after_pipe) = (None, true);
        }
        if let Some(start) = download {
            has_address |= word.contains(['.', '$']);
            // An interpreter with a script argument reads the download as data, not as code.
            let next = words.peek().filter(|(gap, ..)| gap.trim_ascii().is_empty());
            let argument = next.map_or("-", |(.., word)| word);
            let reads_input = (is_in(&SHELLS) && argument != "-c" && !argument.contains('.'))
                || (is_in(&INTERPRETERS) && argument == "-")
                || is_in(&EVALUATORS);
            let runner = outer.or(Some(word).filter(|_| after_pipe && reads_input));
            if let Some(runner) = runner.filter(|_| has_address) {
                return Some((start, runner));
            }
            let is_user = matches!(std::mem::replace(&mut previous, word), "-u" | "--user" | "-g");
            after_pipe &= is_in(&["sudo", "doas", "env"])
                || is_user
                || word.starts_with('-')
                || word.contains('=');
        } else if is_in(&DOWNLOADERS) {
            download = Some(at);
            after_pipe = false;
            outer = outer.filter(|_| gap.contains('(') || is_in(&["net.webclient"]));
        } else if is_in(&SHELLS) || is_in(&EVALUATORS) {
            outer = Some(word);
        } else if !word.starts_with('-') && !is_in(&["$", "new-object"]) {
            outer = None;
        }
    }
    None
}

/// Each word of a command, with the white space and punctuation before it, and its offset.
fn words(command: &str) -> impl Iterator<Item = (&str, usize, &str)> {
    let parts = |c: char| {
        c.is_whitespace()
            || matches!(c, '|' | ';' | '&' | '(' | ')' | '<' | '>' | '"' | '\'' | '`' | '\\')
    };
    let mut end = 0;
    std::iter::from_fn(move || {
        let gap_start = end;
        let start = end + command[end..].find(|c| !parts(c))?;
        end = command[start..].find(parts).map_or(command.len(), |length| start + length);
        Some((&command[gap_start..start], start, &command[start..end]))
    })
}
