//! Differences between files, as unified diffs.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::Serialize;
use similar::TextDiff;
use skillpin_api::Change;
use skillpin_core::{Package, byte_size, hidden_text, texts_to_compare};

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
}

/// The files that differ between two packages. Without `old`, every file is added.
pub fn packages(old: Option<&Package>, new: &Package) -> Vec<FileChange> {
    let files = old.into_iter().chain([new]).flat_map(Package::files);
    let paths: BTreeSet<_> = files.map(|file| file.path).collect();
    let changed = |path: &str| {
        let (before, after) = (old.and_then(|old| old.file(path)), new.file(path));
        let change = match (before, after) {
            _ if before == after => return None,
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            _ => Change::Modified,
        };
        let diff = file(before.map(|bytes| (path, bytes)), after.map(|bytes| (path, bytes)));
        Some(FileChange { path: path.into(), change, diff })
    };
    paths.into_iter().filter_map(changed).collect()
}

pub fn file(old: Option<Side>, new: Option<Side>) -> String {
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
        return format!("{head}Binary content: {old} before, {new} after\n");
    };
    let diff = TextDiff::configure().timeout(TIMEOUT).diff_lines(&old, &new);
    head + &diff.unified_diff().to_string()
}

/// The diffs in colour, with invisible characters shown as Unicode escapes.
pub fn for_review(files: &[FileChange]) -> String {
    let diff: String = files.iter().map(|file| file.diff.as_str()).collect();
    let (mut plain, mut from) = (String::new(), 0);
    for hidden in hidden_text(&diff) {
        plain += &diff[from..hidden.start];
        plain.extend(diff[hidden.clone()].escape_unicode());
        from = hidden.end;
    }
    coloured(&(plain + &diff[from..]))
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
    #[test]
    fn a_change_of_a_stray_byte_is_shown() {
        let diff = super::file(Some(("a", b"caf\xe9\n")), Some(("a", b"caf\xe8\n")));
        assert!(diff.ends_with("-caf\\xe9\n+caf\\xe8\n"), "{diff}");
    }
}
