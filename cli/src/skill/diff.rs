//! Differences between files, as unified diffs.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::Serialize;
use skillpin_api::{Change, DiffLine, Hunk, LineKind, PieceKind, Unpaired, find_renames};
use skillpin_core::{Digest, Package, byte_size, hidden_text, texts_to_compare};

use crate::system::terminal::{ADDED, FAINT, REMOVED, visible, visible_lines};

/// After this timeout the diff is still correct, but may not be minimal.
const TIMEOUT: Duration = Duration::from_secs(2);

/// A file's path and content.
pub type Side<'a> = (&'a str, &'a [u8]);

/// How one file differs between two packages.
#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: Change,
    pub diff: String,
    /// For an added file, the removed one that it used to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// What a person is shown. A rename is shown once, with its new path.
    #[serde(skip)]
    review: String,
}

/// The files that differ between two packages. Without `old`, every file is added.
pub fn packages(old: Option<&Package>, new: &Package) -> Vec<FileChange> {
    let files = old.into_iter().chain([new]).flat_map(Package::files);
    let paths: BTreeSet<_> = files.map(|file| file.path).collect();
    let (mut changes, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths {
        let [before, after] = [old, Some(new)].map(|package| Some((path, package?.file(path)?)));
        let change = match (before, after) {
            (None, Some(file)) => {
                added.push((changes.len(), file));
                Change::Added
            }
            (Some(file), None) => {
                removed.push((changes.len(), file));
                Change::Removed
            }
            _ if before == after => continue,
            _ => Change::Modified,
        };
        let patch = Patch::new(before, after);
        let (diff, review) = (patch.exact(), patch.for_review());
        changes.push(FileChange { path: path.into(), change, diff, renamed_from: None, review });
    }
    if !removed.is_empty() && !added.is_empty() {
        let [gone, come] =
            [&removed, &added].map(|files| Vec::from_iter(files.iter().map(|it| unpaired(it.1))));
        for (old, new) in find_renames(&gone, &come) {
            let ((old, before), (new, after)) = (removed[old], added[new]);
            changes[old].review.clear();
            changes[new].review = rename(before, after);
            changes[new].renamed_from = Some(before.0.into());
        }
    }
    changes
}

fn unpaired((path, bytes): Side) -> Unpaired {
    let lines = str::from_utf8(bytes).unwrap_or_default().lines().collect();
    Unpaired { path, digest: Digest::of(bytes), lines }
}

/// A rename as git writes it.
fn rename(old: Side, new: Side) -> String {
    let (from, to) = (visible(old.0), visible(new.0));
    let head = format!("diff --git a/{from} b/{to}\nrename from {from}\nrename to {to}\n");
    let edits = (old.1 != new.1).then(|| Patch::new(Some(old), Some(new)).for_review());
    with_hidden_escaped(&head) + &edits.unwrap_or_default()
}

pub fn file(old: Option<Side>, new: Option<Side>) -> String {
    Patch::new(old, new).exact()
}

/// The diffs in colour, with the changed words marked and invisible characters as Unicode escapes.
pub fn for_review(files: &[FileChange]) -> String {
    // Renames come last, or `patch` would take the next file's lines for the renamed one's.
    let (renamed, others): (Vec<_>, Vec<_>) =
        files.iter().partition(|it| it.renamed_from.is_some());
    others.into_iter().chain(renamed).map(|file| file.review.as_str()).collect()
}

/// The unified diff of one file.
struct Patch {
    head: String,
    hunks: Vec<Hunk>,
}

impl Patch {
    fn new(old: Option<Side>, new: Option<Side>) -> Self {
        let name = |mark, side: Option<Side>| {
            // `patch` ends a file name at its first space, unless a tab follows the name.
            let end = |path: &str| if path.contains(' ') { "\t" } else { "" };
            side.map_or("/dev/null".into(), |(path, _)| {
                format!("{mark}/{}{}", visible(path), end(path))
            })
        };
        let head = format!("--- {}\n+++ {}\n", name('a', old), name('b', new));
        let path = new.or(old).map_or("", |(path, _)| path);
        let versions = [old, new].map(|side| side.map_or(&[][..], |(_, bytes)| bytes));
        let Some([old, new]) = texts_to_compare(path, versions) else {
            let [old, new] = versions.map(|bytes| byte_size(bytes.len() as u64));
            let head = format!("{head}Binary content: {old} before, {new} after\n");
            return Self { head, hunks: Vec::new() };
        };
        Self { head, hunks: Hunk::until(Some(Instant::now() + TIMEOUT), &old, &new) }
    }

    fn exact(&self) -> String {
        self.written(str::to_owned, |line| format!("{}{}", sign(line), line.split_ending().0))
    }

    fn for_review(&self) -> String {
        self.written(|head| coloured(&with_hidden_escaped(head)), marked)
    }

    /// `line` writes a line without its ending.
    fn written(&self, heading: fn(&str) -> String, line: fn(&DiffLine) -> String) -> String {
        let mut text = heading(&self.head);
        for Hunk { lines } in &self.hunks {
            let (old, new) = (range(lines, |it| it.old), range(lines, |it| it.new));
            text += &heading(&format!("@@ -{old} +{new} @@\n"));
            for it in lines {
                text += &line(it);
                text += match it.split_ending().1 {
                    "" => "\n\\ No newline at end of file\n",
                    ending => ending,
                };
            }
        }
        text
    }
}

/// A hunk has unchanged lines around it, so one of its sides is empty only if that file is.
fn range(lines: &[DiffLine], number: fn(&DiffLine) -> Option<u32>) -> String {
    let mut numbers = lines.iter().filter_map(number);
    match (numbers.next(), numbers.count()) {
        (None, _) => "0,0".into(),
        (Some(first), 0) => first.to_string(),
        (Some(first), more) => format!("{first},{}", more + 1),
    }
}

fn sign(line: &DiffLine) -> char {
    match line.kind {
        LineKind::Same => ' ',
        LineKind::Removed => '-',
        LineKind::Added => '+',
    }
}

/// What has changed is in reverse video, which shows white space too.
fn marked(line: &DiffLine) -> String {
    let style = match line.kind {
        LineKind::Same => Default::default(),
        LineKind::Removed => REMOVED,
        LineKind::Added => ADDED,
    };
    let mark = style.invert();
    let mut text = format!("{style}{}", sign(line));
    for piece in line.pieces() {
        let words = match piece.kind {
            PieceKind::Hidden => piece.text.escape_default().to_string(),
            _ => visible_lines(piece.text),
        };
        text += &match piece.kind {
            PieceKind::Plain => words,
            _ => format!("{mark}{words}{mark:#}{style}"),
        };
    }
    format!("{text}{style:#}")
}

fn with_hidden_escaped(text: &str) -> String {
    let (mut plain, mut from) = (String::new(), 0);
    for hidden in hidden_text(text) {
        plain += &text[from..hidden.start];
        plain.extend(text[hidden.clone()].escape_unicode());
        from = hidden.end;
    }
    plain + &text[from..]
}

pub fn coloured(diff: &str) -> String {
    let line = |line: &str| {
        let style = match line.as_bytes()[0] {
            b'+' => ADDED,
            b'-' => REMOVED,
            b'@' => FAINT,
            _ => return line.into(),
        };
        format!("{style}{line}{style:#}")
    };
    visible_lines(diff).split_inclusive('\n').map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changed_words_and_white_space_are_in_reverse_video() {
        let patch =
            Patch::new(Some(("a", b"Do not push it.\n")), Some(("a", b"Do now push it. \n")));
        let (text, mark) = (patch.for_review(), ADDED.invert());
        let line = format!("+Do {mark}now{mark:#}{ADDED} push it.{mark} {mark:#}");
        assert!(text.contains(&line), "{text:?}");
    }

    #[test]
    fn a_patch_has_its_ranges_and_says_where_a_line_end_is_missing() {
        assert_eq!(
            file(None, Some(("a", b"x\r\ny"))),
            "--- /dev/null\n+++ b/a\n@@ -0,0 +1,2 @@\n+x\r\n+y\n\\ No newline at end of file\n"
        );
        assert!(file(Some(("a", b"x\n")), None).ends_with("@@ -1 +0,0 @@\n-x\n"));
    }

    #[test]
    fn a_change_of_a_stray_byte_is_shown() {
        let diff = super::file(Some(("a", b"caf\xe9\n")), Some(("a", b"caf\xe8\n")));
        assert!(diff.ends_with("-caf\\xe9\n+caf\\xe8\n"), "{diff}");
    }
}
