//! Which files of a source folder are packed: exclusions, symlinks and nested skills.

use skillpin_core::{Entry, Options, Origin, Skill, Upload, limits, read_entries, read_files};

use crate::archives::{SKILL_MD, check_one, gzip, open, skill_with, tar, zip};

/// Each line is `PATH`, `PATH: CONTENT` with `;` between its lines, or `PATH -> TARGET`.
fn skills_of(lines: &[&str]) -> Vec<Skill> {
    let entry = |line: &&str| match (line.split_once(" -> "), line.split_once(": ")) {
        (Some((path, target)), _) => (Entry::link(path, target), String::new()),
        (_, given) => {
            let usual = if line.ends_with("SKILL.md") { SKILL_MD } else { line };
            let (path, content) = given.unwrap_or((line, usual));
            (Entry::file(path, content.len() as u64), content.replace(';', "\n"))
        }
    };
    let (entries, contents): (Vec<_>, Vec<_>) = lines.iter().map(entry).unzip();
    read_entries(&Origin::default(), entries, |index| contents[index].as_bytes()).collect()
}

/// Summarises the first skill: its files except `SKILL.md` and ignore files, then `-PATH REASON`
/// for each excluded path, then any errors.
fn outcome(lines: &[&str]) -> String {
    let report = skills_of(lines)[0].check(&Options::default());
    let files = report.files.iter().map(|file| file.path.clone());
    let files = files.filter(|path| path != "SKILL.md" && !path.ends_with("ignore"));
    let left_out =
        report.left_out_reasons.iter().map(|(path, why)| format!("-{path} {}", why.id()));
    let errors = report.findings.iter().filter(|it| it.severity.id() == "error");
    files.chain(left_out).chain(errors.map(|it| it.message.clone())).collect::<Vec<_>>().join(", ")
}

fn in_skill(lines: &[&str]) -> String {
    outcome(&[&["SKILL.md"], lines].concat())
}

/// The skill is `s`, in a repository.
fn in_repository(lines: &[&str]) -> String {
    outcome(&[&[".git/HEAD", "s/SKILL.md"], lines].concat())
}

#[test]
fn some_names_are_left_out_with_their_reason() {
    for (path, left_out) in [
        (".env", "-.env env"),
        ("a/.env.production.local", "-a/.env.production.local env"),
        (".venv/lib/a.py", "-.venv virtual-environment"),
        ("tools/env/pyvenv.cfg", "-tools/env virtual-environment"),
        (".a.md.swn", "-.a.md.swn editor-file"),
        ("#a.md#", "-#a.md# editor-file"),
        ("~$report.docx", "-~$report.docx editor-file"),
        (".#a.md -> me@host.123", "-.#a.md editor-file"),
        ("Icon\r", "-Icon\r folder-icon"),
    ] {
        assert_eq!(in_skill(&[path]), left_out);
    }
    for kept in [".env.example", ".env.sample", ".env.template", "env/a.py", "a.swf", "Icon"] {
        assert_eq!(in_skill(&[kept]), kept);
    }
}

#[test]
fn a_skillignore_has_the_last_word() {
    for (lines, expected) in [
        (
            &[".gitignore: *.log", "a/.gitignore: !b.log", "a/b.log", "b.log"][..],
            "a/b.log, -b.log gitignore",
        ),
        (&[".gitignore: !a", ".skillignore: a", "a"], "-a skillignore"),
        (&["a/.gitignore: b", ".skillignore: !b", "a/b"], "a/b"),
        (&[".gitignore: out/", ".skillignore: !out/", "out/a", "out/.env"], "out/a, -out/.env env"),
        (
            &[".gitignore: out/", ".skillignore: !out/a/b", "out/a/b", "out/a/c", "out/d/e"],
            "out/a/b, -out/a/c gitignore, -out/d gitignore",
        ),
        (&[".gitignore: out/", ".skillignore: !*.md", "out/a.md"], "-out gitignore"),
        (&[".skillignore: !.env.test", ".env", ".env.test"], ".env.test, -.env env"),
        (
            &[".skillignore: *;!a/;!a/**", "a/b", "a/.env", "c"],
            "a/b, -.skillignore skillignore, -a/.env env, -c skillignore",
        ),
        (&[".skillignore: !node_modules", "node_modules/a"], "-node_modules litter"),
        (&[".skillignore: *.md", "a.md"], "-a.md skillignore"),
        (&[".skillignore -> rules", "rules: a", "a"], "rules, -a skillignore"),
    ] {
        assert_eq!(in_skill(lines), expected, "{lines:?}");
    }
}

#[test]
fn an_ignore_file_is_read_as_editors_save_it() {
    let wide = "\u{feff}out\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in ["\u{feff}out\r\n".into(), b"# caf\xe9\nout  ".to_vec(), wide] {
        let mut files = skill_with(&["out/a"]);
        files.push((".skillignore".into(), content));
        for archive in [zip(&files), gzip(&tar(&files, |_| {}))] {
            assert_eq!(check_one(&archive).left_out, ["out"]);
        }
    }
    assert_eq!(in_skill(&[".gitignore: cafe\u{301}", "café"]), "-café gitignore");
}

#[test]
fn an_ignore_file_above_changes_no_digest_and_is_reported() {
    let ignored = |lines: &[&str]| {
        let skill =
            skills_of(&[&[".git/HEAD", "s/SKILL.md", "s/a/b.csv"], lines].concat()).remove(0);
        assert!(skill.content("a/b.csv").is_some());
        skill.git_ignored().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(ignored(&[".gitignore: *.csv"]), "a/b.csv");
    assert_eq!(ignored(&[".gitignore: /s/a/"]), "a/b.csv");
    assert_eq!(ignored(&["s/.gitignore: *.md"]), "SKILL.md");
    for whole in [".gitignore: s", ".gitignore: s/*", ".gitignore: *"] {
        assert_eq!(ignored(&[whole]), "");
    }
    for own in
        ["s/.gitignore: !b.csv", "s/.skillignore: !a/b.csv", "s/.skillignore: !a", "s/.git/HEAD"]
    {
        assert_eq!(ignored(&[".gitignore: *.csv", own]), "", "{own}");
    }
}

#[test]
fn a_link_is_packed_as_its_target() {
    let skill =
        &skills_of(&[".git", "s/SKILL.md", "s/a -> ../b/./c", "b -> d/", "d/c -> e", "d/e: text"])
            [0];
    assert_eq!(skill.content("a"), Some(&b"text"[..]));
    assert_eq!(in_skill(&["a -> b", "c -> b", "b/d"]), "a/d, b/d, c/d");
    assert_eq!(
        in_repository(&[
            ".gitignore: /common/*.log",
            "s/c -> ../common",
            "common/a",
            "common/.env",
            "common/b.log"
        ]),
        "c/a, -c/.env env, -c/b.log gitignore"
    );
    assert_eq!(in_skill(&[".gitignore: /b/c", "a -> b", "b/c"]), "-a/c gitignore, -b/c gitignore");
    assert_eq!(in_skill(&[".gitignore: data/", "data -> /mnt/data"]), "-data gitignore");
    // Git ignores the whole skill, which must not refuse a symlink inside it.
    assert_eq!(in_repository(&[".gitignore: s", "s/a -> b", "s/b"]), "a, b");
}

#[test]
fn a_bad_link_is_refused_by_its_name() {
    for (lines, words) in [
        (&["s/a -> /etc/hosts"][..], "`a` is a link that leads out"),
        (&["s/a -> ../../b"], "`a` is a link that leads out"),
        (&["s/a -> ../b", "b", "s/.git/HEAD"], "`a` is a link that leads out"),
        (&["s/a -> b"], "`a` is a link to nothing"),
        (&["s/a -> SKILL.md/b"], "`a` is a link to nothing"),
        (&["s/a -> b", "s/b -> a"], "`a` is a link that loops"),
        (&["s/a -> .."], "`a` is a link that loops"),
        (&["s/a -> ../b", "b/c -> ../s"], "`a/c` is a link that loops"),
        (&["s/a -> ../.env", ".env"], "`a` is a link that reaches `.env`"),
        (&["s/a -> ../b", "b -> .git/HEAD"], "`a` is a link that reaches `.git`"),
        (&["s/a -> ../v/b", "v/b", "v/pyvenv.cfg"], "`a` is a link that reaches `v`"),
        (&["s/a -> ../out/b", "out/b", ".gitignore: out"], "`a` is a link that reaches `out`"),
        (&["s/a -> b", "s/b", "s/.skillignore: b"], "`a` is a link that reaches `b`"),
    ] {
        assert!(in_repository(lines).contains(words), "{lines:?}: {}", in_repository(lines));
    }
    assert!(outcome(&["s/SKILL.md", "s/a -> ../b", "b"]).contains("leads out"));
}

#[test]
fn a_tar_s_links_are_read_like_a_folder_s() {
    let files =
        [("r/demo/SKILL.md".into(), SKILL_MD.into()), ("r/shared".into(), b"x".into())].into();
    let archive = tar(&files, |builder| {
        for (kind, path, target) in [
            (tar::EntryType::Symlink, "r/demo/a", "../shared"),
            (tar::EntryType::Link, "r/demo/b", "./r/shared"),
        ] {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_size(0);
            builder.append_link(&mut header, path, target).unwrap();
        }
    });
    assert_eq!(check_one(&archive).digest, check_one(&zip(&skill_with(&["a", "b"]))).digest);
}

#[test]
fn the_limits_count_what_links_expand_to() {
    let doubling =
        |n: usize| [format!("d{n}/a -> ../d{}", n + 1), format!("d{n}/b -> ../d{}", n + 1)];
    let lines: Vec<_> = (0..35).flat_map(doubling).chain(["d35/.DS_Store".into()]).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).chain(["s/a -> ../d0"]).collect();
    assert!(in_repository(&lines).contains("links pass the limit"));

    let half = format!("a: {}", "x".repeat(limits::SKILL_BYTES as usize / 2));
    assert!(in_skill(&[&half, "b -> a"]).contains("past the limit of 32 MiB"));
}

#[test]
fn a_skill_that_is_reached_twice_is_reported_once() {
    let found = |lines: &[&str]| {
        let place = |it: &Skill| {
            format!(
                "{}{}",
                it.path(),
                it.within().map(|it| format!(" in {it}")).unwrap_or_default()
            )
        };
        skills_of(lines).iter().map(place).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(
        found(&[".claude/skills -> ../skills", "a -> skills/b", "skills/b/SKILL.md"]),
        "skills/b"
    );
    assert_eq!(
        found(&["SKILL.md", "a -> b", "b/SKILL.md", "b/c/SKILL.md", "b-c/SKILL.md"]),
        "., b-c in ., b in ., b/c in b"
    );
    assert_eq!(found(&[".git", "a/SKILL.md", "a/b -> ../c", "c/SKILL.md"]), "a, c");
    assert_eq!(
        found(&["SKILL.md", ".gitignore: out", "out/SKILL.md", "v/pyvenv.cfg", "v/a/SKILL.md"]),
        "."
    );
    assert_eq!(found(&["a/SKILL.md", "v/pyvenv.cfg", "v/a/SKILL.md"]), "a");
}

#[test]
fn a_canonical_package_is_read_as_it_stands() {
    let mut files = skill_with(&[".env", "out/a", "a~"]);
    files.push((".gitignore".into(), b"out".into()));
    let stored =
        read_files(&Origin::default().as_it_stands(), &files).remove(0).into_package().unwrap();
    assert_eq!(stored.files().len(), 5);
    let again = check_one(stored.bytes());
    assert_eq!((again.digest, again.left_out), (Some(stored.digest()), vec![]));
    assert_eq!(check_one(&zip(&files)).left_out, [".env", "a~", "out"]);
}

#[test]
fn a_lone_file_that_is_no_document_is_not_a_skill() {
    let png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    for (name, bytes) in [(Some("a.png"), &png[..]), (None, png), (Some("a.svg"), b"<svg/>")] {
        let report = Upload::open(name, bytes).first().check(&Options::default());
        assert_eq!(report.findings.len(), 1);
        assert_eq!(
            (&*report.findings[0].message, report.files.len()),
            ("this file is not a skill", 0)
        );
    }
    for name in ["SKILL (1).md", "SKILL.md.txt", "download", "SKILL.md.1"] {
        assert!(
            Upload::open(Some(name), SKILL_MD.as_bytes()).first().check(&Options::default()).valid
        );
    }
    assert_eq!(open(b"No frontmatter.")[0].main_file().unwrap().bytes, b"No frontmatter.");
}
