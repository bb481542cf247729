use std::collections::BTreeSet;

use crate::base::message::quoted;
use crate::base::path::has_extension;
use crate::rules::targets::after_own_folder;
use crate::rules::{At, Check, Findings, Subject};

rule! {
    /// A file that the instructions run will lose its executable bit in the package.
    ///
    /// Browsers and Windows cannot see file modes, yet must compute the same digest. So a package
    /// marks a file as executable only if it starts with `#!` or is an ELF or Mach-O program.
    ///
    /// A file is reported only if `SKILL.md` runs it as a command, or if a byte order mark hides its
    /// `#!`. One that is imported, or run as in `python scripts/collect.py`, does not need the bit.
    ///
    /// ```markdown bad
    /// Run `scripts/collect`.
    /// ```
    ///
    /// ```files bad
    /// scripts/collect (executable): git log --oneline
    /// ```
    ///
    /// ```markdown good
    /// Run `scripts/collect`.
    /// ```
    ///
    /// ```files good
    /// scripts/collect (executable): #!/bin/sh
    /// ```
    "lost-executable-bit", Warning, Check::Skill(check)
}

/// Data, and Windows programs, which need no bit.
const NEEDS_NO_BIT: &str =
    "md txt json yaml yml toml xml csv html css svg png jpg jpeg gif webp pdf ttf bat cmd ps1 exe";
/// The word after one of these is a command.
const BEFORE_A_COMMAND: [&str; 8] = ["run", "runs", "execute", "call", "$", "&&", "|", "sudo"];

fn check(subject: &Subject<'_>, findings: &mut Findings) {
    let Some(package) = subject.skill.package() else { return };
    let mut run = None;
    let files = subject.skill.outline.files.iter().zip(package.files());
    for (_, file) in files.filter(|(listed, _)| listed.executable) {
        if file.is_executable() || file.bytes.is_empty() || has_extension(file.path, NEEDS_NO_BIT) {
            continue;
        }
        let help = if file.bytes.starts_with("\u{feff}#!".as_bytes()) {
            "save it without the byte order mark before `#!`"
        } else if run.get_or_insert_with(|| commands(subject)).contains(file.path) {
            "make its first line `#!` and its interpreter, such as `#!/bin/sh`"
        } else {
            continue;
        };
        let message = format!(
            "{} is executable, and will not be once packed: it does not start with `#!`",
            quoted(file.path)
        );
        findings.add(At::File(file.path), message, help);
    }
}

/// The skill's files that its body runs as commands, and does not just name.
fn commands<'a>(subject: &Subject<'a>) -> BTreeSet<&'a str> {
    let mut found = BTreeSet::new();
    for line in subject.document.body_text().lines() {
        let mut before = "";
        for piece in line.split('`') {
            let mut words = piece.split_whitespace().enumerate().peekable();
            while let Some((index, word)) = words.next() {
                let typed = word.trim_start_matches('"').trim_end_matches(['"', '.', ',', ';']);
                let path = typed.strip_prefix("./").or_else(|| after_own_folder(typed));
                let has_argument = words.peek().is_some_and(|(_, it)| !matches!(*it, "#" | "-"));
                let is_command = BEFORE_A_COMMAND.iter().any(|it| before.eq_ignore_ascii_case(it))
                    || (index == 0 && (path.is_some() || has_argument || piece == line));
                let path = path.unwrap_or(typed);
                if is_command && subject.skill.outline.file(path).is_some() {
                    found.insert(path);
                }
                before = word;
            }
        }
    }
    found
}
