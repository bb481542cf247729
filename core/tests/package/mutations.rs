//! No input makes the core panic, and every report satisfies the invariants.

use fastrand::Rng;
use skillpin_core::{Options, Severity};

use crate::archives::{gzip, open, skill_with, tar, zip};

const TOKENS: [&str; 40] = [
    "---",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\n  ",
    "\t",
    " ",
    ": ",
    ":",
    "- ",
    "? ",
    "\"",
    "'",
    "\\",
    "[",
    "]",
    "{",
    "}",
    ",",
    " #",
    "|",
    ">-",
    "&a ",
    "*a",
    "!!int ",
    "!",
    "%",
    "...",
    "\\ud83d",
    "\u{feff}",
    "é",
    "😀",
    "\0",
    "\u{2028}",
    "name",
    "description",
    "metadata",
    "`",
    "](a)",
];

fn assert_sound(bytes: &[u8]) {
    let skills = open(bytes);
    assert!(!skills.is_empty());
    for skill in skills {
        let report = skill.check(&Options::default());
        assert_eq!(
            report.valid,
            report.findings.iter().all(|finding| finding.severity != Severity::Error)
        );
        assert!(report.digest.is_some() || !report.valid);
        for finding in &report.findings {
            assert!(
                !finding.help.is_empty() && !finding.message.contains(char::is_control),
                "{finding:?}"
            );
        }
        if let Some(fix) = skill.fix(&Options::default()) {
            assert!(!fix.files.is_empty());
        }
    }
}

fn each_seed(count: u64, make: impl Fn(&mut Rng) -> Vec<u8>) {
    for seed in 0..count {
        let bytes = make(&mut Rng::with_seed(seed));
        let outcome = std::panic::catch_unwind(|| assert_sound(&bytes));
        assert!(outcome.is_ok(), "seed {seed}: {:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn mangled_archives() {
    let files = skill_with(&["references/é.md", &"long".repeat(30)]);
    let archives = [zip(&files), tar(&files, |_| {}), gzip(&tar(&files, |_| {}))];
    each_seed(3000, |rng| {
        let mut bytes = rng.choice(&archives).unwrap().clone();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..bytes.len());
            match rng.u8(..8) {
                0 => bytes.truncate(at + 1),
                1 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
                _ => bytes[at] = rng.u8(..),
            }
        }
        bytes
    });
}

#[test]
fn mangled_frontmatter() {
    let start = "---\nname: demo\ndescription: \"Demo.\"\nmetadata:\n  a: [b, {c: d}]\n  e: |\n    f\n---\nBody.\n";
    each_seed(10_000, |rng| {
        let mut text = String::from(start);
        for _ in 0..rng.usize(1..8) {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(at + rng.choice([0, 0, 1, 6]).unwrap());
            text.replace_range(at..end, rng.choice(TOKENS).unwrap());
        }
        let mut bytes = text.into_bytes();
        if rng.u8(..10) == 0 {
            bytes.insert(rng.usize(..bytes.len()), 0xff);
        }
        bytes
    });
}
