use std::collections::BTreeSet;
use std::ops::Range;

use crate::base::limits::PATH_BYTES;
use crate::base::message::quoted;
use crate::base::path::has_extension;
use crate::base::text::{last_bytes, last_line};
use crate::document::markdown::blocks;
use crate::rules::targets::{Target, after_own_folder, names_a_file, resolve};
use crate::rules::{Check, Findings, Subject};

rule! {
    /// The instructions name a script or a resource that is not in the skill.
    ///
    /// The step that needs the file fails, or the agent writes a substitute. A path counts as part
    /// of the skill if it starts with `scripts/`, `references/`, `assets/` or a placeholder for the
    /// skill's folder such as `{baseDir}/`. The rule also reports a script that is reached through
    /// `../`.
    ///
    /// The rule reads the prose and the shell blocks of `SKILL.md`, and reports each path once. It
    /// skips patterns, logs, databases, and paths that are given as an example or as a file to
    /// create.
    ///
    /// ```markdown bad
    /// Run `python scripts/collect.py`.
    /// ```
    ///
    /// ```markdown good
    /// Run `python scripts/collect.py`.
    /// ```
    ///
    /// ```files good
    /// scripts/collect.py
    /// ```
    "missing-file", Warning, Check::Skill(check)
}

const FOLDERS: [&str; 3] = ["scripts/", "references/", "assets/"];
const SHELLS: [&str; 7] = ["", "bash", "sh", "shell", "zsh", "console", "powershell"];
const SCRIPTS: &str = "sh bash py mjs cjs ps1 rb";
/// Extensions of files that a skill creates at run time.
const STATE: &str = "jsonl log db sqlite pid lock env";
/// A path that follows one of these in the same sentence is an example.
const EXAMPLES: [&str; 5] = ["e.g.", "example", "such as", "示例", "例如"];
const LONGEST_SENTENCE: usize = 256;
/// A path that closely follows one of these is an output.
const OUTPUTS: [&str; 6] = ["create ", "save ", "write ", " > ", " -o ", "output"];
const OUTPUT_DISTANCE: usize = 32;
/// The first CJK code point. These languages put no space between a path and the words around it.
const CJK: char = '\u{2e80}';
const ADD_IT: &str = "add the file or correct the path; if it is in the user's project, say so";

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let (document, text) = (subject.document, subject.document.text());
    let mut reported = BTreeSet::new();
    let mut read = blocks(text, document.body.start)
        .filter(|block| block.language.is_none_or(|language| SHELLS.contains(&language)))
        .peekable();
    for span in paths(text, document.body.start) {
        let Some(path) = own_path(&text[span.clone()]) else { continue };
        while read.next_if(|block| block.span.end <= span.start).is_some() {}
        let is_read = read.peek().is_some_and(|block| block.span.start <= span.start);
        if !is_read || findings.is_full() || reported.contains(path) {
            continue;
        }
        let (fault, help) = match resolve(&subject.skill.outline, "", path) {
            Target::Present => continue,
            _ if !is_needed(text, &span) => continue,
            Target::Outside => ("is outside the skill's folder", "copy it into the skill".into()),
            Target::Missing(path) => {
                let near = subject.file_like(&path).map(quoted);
                let help = near.map(|near| format!("the file is {near}; spell it exactly so"));
                (
                    "is not in the skill",
                    help.unwrap_or_else(|| subject.help_for_missing(&path, ADD_IT)),
                )
            }
        };
        reported.insert(path);
        findings.add(document.at(span), format!("{} {fault}", quoted(path)), help);
    }
}

/// Each word after `from` that holds a slash, without the punctuation of the sentence around it.
fn paths(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let in_path = |c: char| {
        c.is_alphanumeric()
            || matches!(
                c,
                '/' | '.' | '_' | '-' | '~' | '$' | '@' | '%' | '+' | '{' | '}' | '<' | '>' | '*'
            )
    };
    let mut end = 0;
    memchr::memchr_iter(b'/', &text.as_bytes()[from..]).filter_map(move |slash| {
        let slash = from + slash;
        // Fast filter: a relevant path has a slash after `s`, `..` or a placeholder, and few others
        // do.
        if slash < end
            || !matches!(
                text.as_bytes()[..slash],
                [.., b's' | b'.' | b'}' | b'>' | b'R' | b'H' | b'T']
            )
        {
            return None;
        }
        let start = text[..slash].trim_end_matches(|c| in_path(c) && c < CJK).len();
        end = text.len() - text[slash..].trim_start_matches(in_path).len();
        let word = text[start..end].trim_start_matches('*');
        let start = end - word.len();
        let ending = word.rfind('.').filter(|dot| *dot > slash - start).unwrap_or(word.len());
        let word = &word[..word[ending..].find(|c| c >= CJK).map_or(word.len(), |at| ending + at)];
        let word = word.strip_suffix("**").unwrap_or(word).trim_end_matches('.');
        (word.len() <= PATH_BYTES).then_some(start..start + word.len())
    })
}

/// The path relative to the skill, if `word` refers to one of its files.
fn own_path(word: &str) -> Option<&str> {
    let within = after_own_folder(word);
    let path = within.or(word.strip_prefix("./")).unwrap_or(word);
    let is_own = within.is_some() || FOLDERS.iter().any(|folder| path.starts_with(folder));
    if !is_own && !path.starts_with("../") {
        return None;
    }
    let is_whole = if names_a_file(path) {
        is_own || has_extension(path, SCRIPTS)
    } else {
        path.starts_with("scripts/") && !path.ends_with(['/', '-', '_']) && path.is_ascii()
    };
    let is_pattern = path.contains(['$', '{', '}', '<', '>', '*', '%']);
    (is_whole && !is_pattern && !has_extension(path, STATE)).then_some(path)
}

/// Whether the instructions rely on the path at `span`. Links are checked by other rules.
fn is_needed(text: &str, span: &Range<usize>) -> bool {
    let before = last_line(&text[..span.start], LONGEST_SENTENCE).to_ascii_lowercase();
    let after = &text[span.end..];
    let is_link = before.ends_with("](")
        || before.ends_with("]: ")
        || after.trim_start_matches(['`', '*']).starts_with("](");
    // Without an extension, only code formatting distinguishes `scripts/collect` from
    // "scripts/tools".
    let is_code = before.ends_with('`') || text[span.clone()].starts_with("./");
    let is_path = is_code || names_a_file(&text[span.clone()]);
    let is_pattern = after.starts_with(['[', '?']);
    let ends_sentence =
        |at: &usize| before[at + 1..].starts_with(' ') && !before[..*at].ends_with("e.g");
    let sentence =
        &before[memchr::memrchr_iter(b'.', before.as_bytes()).find(ends_sentence).unwrap_or(0)..];
    let says = |text: &str, any: &[&str]| any.iter().any(|words| text.contains(words));
    is_path
        && !is_link
        && !is_pattern
        && !says(sentence, &EXAMPLES)
        && !says(last_bytes(&before, OUTPUT_DISTANCE), &OUTPUTS)
}
