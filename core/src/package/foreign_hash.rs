//! The folder hashes that other tools compute.
//!
//! Each function takes `/`-separated paths with their contents, in any order. Unlike a package
//! digest, neither normalises paths or excludes all litter.

use std::cmp::Ordering;

use sha2::{Digest as _, Sha256};

/// The folders that the `skills` CLI does not enter when it hashes. It also skips symlinks.
pub const SKILLS_CLI_SKIPS: [&str; 2] = [".git", "node_modules"];

/// The `computedHash` of the `skills` CLI 1.7.0, in hex.
///
/// `collate` must order paths as JavaScript's `localeCompare` does. The caller supplies it because
/// collation tables are too large for the browser's wasm.
pub fn skills_cli<'a>(
    files: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    collate: impl Fn(&str, &str) -> Ordering,
) -> String {
    let skipped =
        |path: &str| path.rsplit('/').skip(1).any(|part| SKILLS_CLI_SKIPS.contains(&part));
    let mut files: Vec<_> = files.into_iter().filter(|(path, _)| !skipped(path)).collect();
    files.sort_by(|(a, _), (b, _)| collate(a, b));
    let mut hash = Sha256::new();
    for (path, content) in files {
        hash.update(path);
        hash.update(content);
    }
    hex::encode(hash.finalize())
}

/// The hash that Ziggs compares with `expectedHash`, in hex. It counts and sorts in UTF-16 units.
pub fn ziggs<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> String {
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    let mut hash = Sha256::new();
    for (path, content) in files {
        hash.update(format!("{}:{path}\n", path.encode_utf16().count()));
        hash.update(content);
    }
    hex::encode(hash.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Digest;

    const DEMO: [(&str, &[u8]); 2] = [
        ("SKILL.md", b"---\nname: demo\ndescription: Demo.\n---\nBody.\n"),
        ("references/a.md", b"Ref.\n"),
    ];

    #[test]
    fn skills_cli_gives_its_vector_and_skips_only_folders() {
        let hash = |more: &[(&'static str, &'static [u8])]| {
            let files = DEMO.into_iter().chain(more.iter().copied());
            skills_cli(files, |a, b| a.to_lowercase().cmp(&b.to_lowercase()))
        };
        assert_eq!(hash(&[]), "ec81c35eab7f11aa16f861ad3e6e57e3afcdfefeb512aba2e339b1e962489297");
        assert_eq!(hash(&[("scripts/node_modules/a.js", b"x")]), hash(&[]));
        assert_ne!(hash(&[(".git", b"gitdir: elsewhere")]), hash(&[]));
    }

    #[test]
    fn ziggs_gives_its_vector_and_works_in_utf16() {
        assert_eq!(ziggs(DEMO), "6702260c806e684164c10200679d50ce985c542936a5cec3b7b0cdf9dfc6fbd3");
        let files: [(&str, &[u8]); 2] = [("\u{ff21}", b"b"), ("\u{1f600}", b"a")];
        assert_eq!(ziggs(files), Digest::of("2:\u{1f600}\na1:\u{ff21}\nb".as_bytes()).hex());
    }
}
