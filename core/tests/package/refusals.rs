//! Finding skills, and refusing a whole skill with an error that names the path.

use skillpin_core::{Entry, Listing, Options, Origin, Severity, SkillReport, limits};

use crate::archives::{Files, SKILL_MD, check_one, gzip, open, skill_with, tar, under, zip};

#[track_caller]
fn assert_refused(report: &SkillReport, rule: &str, words: &str) {
    assert!(!report.valid && report.digest.is_none(), "{report:?}");
    let is_it =
        |finding: &skillpin_core::Finding| finding.rule == rule && finding.message.contains(words);
    assert!(report.findings.iter().any(is_it), "no {rule} with {words:?} in {:?}", report.findings);
}

/// Checks a listing, and says how many files were read.
fn check_listing(more: impl IntoIterator<Item = Entry>) -> (SkillReport, usize) {
    let entries: Vec<_> =
        [Entry::file("SKILL.md", SKILL_MD.len() as u64)].into_iter().chain(more).collect();
    let mut reads = 0;
    let skill = Listing::new(entries).find(&Origin::default()).remove(0).read(|file, into| {
        reads += 1;
        if file.entry == 0 {
            into.copy_from_slice(SKILL_MD.as_bytes());
        }
        Ok::<_, ()>(())
    });
    (skill.unwrap().check(&Options::default()), reads)
}

#[test]
fn unsafe_paths() {
    for (path, shown) in [
        ("../out", "../out"),
        ("a/../../b", "a/../../b"),
        ("/etc/x", "/etc/x"),
        ("C:\\x", "C:/x"),
        ("a\nb", "a\\nb"),
    ] {
        assert_refused(&check_one(&zip(&skill_with(&[path]))), "unsafe-path", shown);
    }
    assert_refused(&check_listing([Entry::file(&b"caf\xe9"[..], 1)]).0, "unsafe-path", "UTF-8");
}

#[test]
fn colliding_paths() {
    for pair in [
        ["a.md", "A.md"],
        ["é", "e\u{301}"],
        ["straße", "STRASSE"],
        ["same", "same"],
        ["a", "a/b"],
        ["A", "a/b"],
    ] {
        assert_refused(&check_one(&zip(&skill_with(&pair))), "path-collision", pair[0]);
    }
    assert!(check_one(&zip(&skill_with(&["a", "a.b/c", "a-b"]))).valid);
}

#[test]
fn dangling_links_and_special_files() {
    for kind in [tar::EntryType::Symlink, tar::EntryType::Link, tar::EntryType::Fifo] {
        let with_entry = |path| {
            tar(&skill_with(&[]), |builder| {
                let mut header = tar::Header::new_gnu();
                header.set_entry_type(kind);
                header.set_size(0);
                builder.append_link(&mut header, path, "nowhere").unwrap();
            })
        };
        assert_refused(&check_one(&with_entry("odd")), "link", "odd");
        assert!(check_one(&with_entry("node_modules/.bin/odd")).valid);
    }
}

#[test]
fn damaged_and_encrypted_archives() {
    let files = skill_with(&["a"]);
    for whole in [zip(&files), gzip(&tar(&files, |_| {}))] {
        for length in [whole.len() / 2, whole.len() - 5] {
            assert_refused(&check_one(&whole[..length]), "unreadable-input", "damaged");
        }
    }
    let directory = zip(&files).windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    for (field, words) in [(8, "encrypted"), (10, "method"), (16, "damaged"), (24, "damaged")] {
        let mut bytes = zip(&files);
        bytes[directory + field] ^= 1;
        assert_refused(&check_one(&bytes), "unreadable-input", words);
    }
}

#[test]
fn limits_hold_before_anything_else_is_read() {
    let room = limits::SKILL_BYTES - SKILL_MD.len() as u64;
    let many = |count| {
        (0..count).map(|number: usize| Entry::file(number.to_string(), 0)).collect::<Vec<_>>()
    };
    let long = |length| vec![Entry::file("a".repeat(length), 0)];
    for (within, past, named) in [
        (vec![Entry::file("big", room)], vec![Entry::file("big", room + 1)], "big"),
        (many(limits::SKILL_FILES - 1), many(limits::SKILL_FILES), "4096"),
        (long(limits::PATH_BYTES), long(limits::PATH_BYTES + 1), "512"),
    ] {
        assert!(check_listing(within).0.digest.is_some());
        let (report, reads) = check_listing(past);
        assert_refused(&report, "size-limit", named);
        assert_eq!(reads, 1);
    }
    assert_refused(
        &check_one(&vec![b'a'; limits::SKILL_MD_BYTES as usize + 1]),
        "size-limit",
        "SKILL.md",
    );
}

#[test]
fn yaml_past_a_limit_is_an_error() {
    let aliases: String =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    for front in [
        format!("a0: &a0 x\n{aliases}"),
        "a: &a [*a]\n".into(),
        format!("a: {}{}\n", "[".repeat(32), "]".repeat(32)),
        format!("a:\n{}x\n", "- ".repeat(20_000)),
        format!("a: {}\n", "[".repeat(60_000)),
        format!("a: {}\n", "x".repeat(limits::FRONTMATTER_BYTES)),
    ] {
        let report = check_one(SKILL_MD.replacen("name", &format!("{front}name"), 1).as_bytes());
        assert!(
            report.findings.iter().any(|finding| finding.rule == "yaml-limit"),
            "{front:.40}: {:?}",
            report.findings
        );
    }
    let deepest = format!("a: {}{}\nname", "[".repeat(31), "]".repeat(31));
    assert!(check_one(SKILL_MD.replacen("name", &deepest, 1).as_bytes()).valid);
}

#[test]
fn a_skill_within_another_comes_after_it() {
    let paths = |files: &Files| {
        open(&zip(files)).iter().map(|skill| skill.path().to_owned()).collect::<Vec<_>>()
    };
    let nested = skill_with(&["inner/SKILL.md"]);
    assert_eq!(paths(&nested), [".", "inner"]);
    let repository = [
        under("r/.claude/skills/a/", &nested),
        under("r/b/", &nested),
        under("r/node_modules/c/", &nested),
    ]
    .concat();
    assert_eq!(
        paths(&repository),
        ["r/.claude/skills/a", "r/.claude/skills/a/inner", "r/b", "r/b/inner"]
    );
    assert_refused(
        &check_one(&zip(&vec![("README.md".into(), Vec::new())])),
        "no-skill",
        "SKILL.md",
    );
}

#[test]
fn a_folder_of_another_name_is_a_warning() {
    for prefix in ["repo-main/", "repo-main/other/"] {
        let report = check_one(&zip(&under(prefix, &skill_with(&[]))));
        let found: Vec<_> =
            report.findings.iter().map(|finding| (&*finding.rule, finding.severity)).collect();
        assert_eq!(found, [("folder-mismatch", Severity::Warning)]);
    }
}
