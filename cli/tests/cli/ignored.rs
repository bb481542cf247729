//! Ignore files, compared with real git.

#[cfg(unix)]
use std::collections::BTreeSet;
use std::process::Command;

use crate::harness::{Run, Sandbox};

fn git(at: &Sandbox, words: &str) -> String {
    let mut git = Command::new("git");
    git.args(words.split(' ')).current_dir(at.path("")).env_clear();
    git.envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", at.path("../home"));
    Run::of(&mut git).exits(0).stdout
}

fn repository() -> Sandbox {
    let at = Sandbox::new();
    at.skill("skills/a").write("skills/a/data/customers.csv", "a,b\n");
    git(&at, "init --quiet");
    at
}

#[test]
#[cfg(unix)]
fn a_gitignore_leaves_out_what_git_does() {
    const NAMES: [&str; 8] = ["a", "b", "ab", "a.log", "#a", "!a", "a b", "a "];
    const PARTS: [&str; 18] = [
        "a",
        "b",
        "/",
        "/",
        "*",
        "**",
        "**/",
        "/**",
        "?",
        "[ab]",
        "[!a]",
        "[[:alpha:]]",
        ".log",
        "\\#",
        "\\!",
        "\\ ",
        " ",
        "#",
    ];
    let (at, mut dice) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    for skill in (0..300).map(|number| format!("s{number}")) {
        at.skill(&skill);
        for _ in 0..12 {
            let path: Vec<_> = (0..dice.usize(1..4)).map(|_| NAMES[dice.usize(..8)]).collect();
            let path = at.path(&format!("{skill}/{}", path.join("/")));
            // A name may already be a file or a folder.
            let _ = std::fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| std::fs::write(&path, ""));
        }
        for folder in ["", "/a"].iter().filter(|it| at.path(&format!("{skill}{it}")).is_dir()) {
            let mut pattern = |_| {
                let start = ["", "", "!"][dice.usize(..3)];
                let parts: String =
                    (0..dice.usize(1..4)).map(|_| PARTS[dice.usize(..18)]).collect();
                format!("{start}{parts}\n")
            };
            at.write(
                &format!("{skill}{folder}/.gitignore"),
                (0..4).map(&mut pattern).collect::<String>(),
            );
        }
    }
    git(&at, "init --quiet");
    let listed = git(&at, "ls-files -z --others --exclude-standard");
    let is_compared = |path: &String| !path.ends_with("/SKILL.md");
    let expected: BTreeSet<_> =
        listed.split_terminator('\0').map(String::from).filter(is_compared).collect();
    let mut packed = BTreeSet::new();
    for skill in at.run("check --format json").skills() {
        let path = |file: &serde_json::Value| {
            format!("{}/{}", skill["path"].as_str().unwrap(), file["path"].as_str().unwrap())
        };
        packed.extend(skill["files"].as_array().unwrap().iter().map(path).filter(is_compared));
    }
    assert!(expected.len() > 1000);
    let differences: Vec<_> = packed.symmetric_difference(&expected).collect();
    let rules = |path: &str| at.read(&format!("{}/.gitignore", path.split('/').next().unwrap()));
    assert!(differences.is_empty(), "{differences:?}\n{:?}", rules(differences[0]));
}

#[test]
fn pack_stops_at_a_file_that_git_ignores_in_any_way() {
    for rules in [".gitignore", ".git/info/exclude", "../home/.config/git/ignore"] {
        let at = repository();
        let digest = at.run("hash").stdout;
        at.write(rules, "*.csv\n");
        assert_eq!(at.run("hash").exits(0).stdout, digest);
        for command in ["pack", "pack --allow-invalid", "export --to claude-ai"] {
            at.run(command).exits(1).tells("skills/a/data/customers.csv");
        }
        assert!(!at.path("a.zip").exists());
        at.write("skills/a/.skillignore", "data/")
            .run("pack")
            .exits(0)
            .tells("data (ignored by .skillignore)");
        at.write("skills/a/.skillignore", "!data/*.csv").run("pack").exits(0);
    }
}

#[test]
fn a_tracked_file_and_a_wholly_ignored_skill_are_packed() {
    for whole in ["skills/", "skills/a/*", "*"] {
        repository().write(".gitignore", whole).run("pack").exits(0);
    }
    let at = repository();
    git(&at, "add .");
    at.write(".gitignore", "*.csv\n").run("pack").exits(0);
}

#[test]
fn without_git_the_ignore_files_decide() {
    let at = repository();
    at.write(".gitignore", "*.csv\n");
    Run::of(at.command("pack").env("PATH", "")).exits(1).tells("customers.csv");
}

#[test]
#[cfg(unix)]
fn a_repository_s_settings_run_nothing() {
    let at = repository();
    git(&at, "add .");
    let settings = at.read(".git/config") + "[core]\nfsmonitor = touch ran\n";
    at.write(".git/config", settings).run("pack").exits(0);
    assert!(!at.path("ran").exists() && !at.path("skills/a/ran").exists());
}

#[test]
fn a_submodule_does_not_keep_git_from_being_asked() {
    let at = repository();
    at.write("skills/a/vendor/lib.md", "");
    for words in ["init -q", "add .", "-c user.name=a -c user.email=a@a commit -qm a"] {
        git(&at, &format!("-C skills/a/vendor {words}"));
    }
    git(&at, "add skills/a/vendor");
    at.write(".git/info/exclude", "*.csv\n").run("pack").exits(1).tells("customers.csv");
}

#[test]
fn a_skillignore_above_the_skill_stops_a_pack_too() {
    let at = repository();
    at.write(".skillignore", "data/\n").run("pack").exits(1).tells("customers.csv");
}

#[test]
fn a_skill_that_git_ignores_is_packed_only_by_name() {
    let at = repository();
    at.skill("drafts/b").write(".gitignore", "drafts/\n");
    at.run("pack").exits(0).tells("Passed over drafts/b, which git ignores");
    assert!(at.path("a.zip").exists() && !at.path("b.zip").exists());
    at.run("pack drafts/b").exits(0);
}

#[test]
fn a_wide_pattern_brings_back_no_secret() {
    let at = repository();
    at.write("skills/a/.skillignore", "!data/**\n");
    for file in [".env", ".env~", "#.env#", ".venv/a.py"] {
        at.write(&format!("skills/a/data/{file}"), "");
    }
    let left_out = serde_json::json!([["data/#.env#", "data/.env", "data/.env~", "data/.venv"]]);
    assert_eq!(at.run("check --format json").each("left_out"), left_out);
}

#[test]
#[cfg(unix)]
fn a_link_holds_within_a_folder_that_git_ignores() {
    let at = repository();
    at.write("skills/shared/a.md", "").write(".gitignore", "skills\n");
    at.link("skills/a/references", "../shared").run("pack skills/a").exits(0);
}
