//! What only Windows does: files that cannot be moved while they are open, and forbidden names.

use std::fs::{self, File};
use std::io::Cursor;
use std::os::windows::fs::OpenOptionsExt;

use crate::harness::{Sandbox, skill_md};

const A: &str = ".agents/skills/a";

/// A project that pins the folder `a`, which has changed since.
fn outdated() -> Sandbox {
    let at = Sandbox::new();
    at.skill("a").skill("b").write("a/references/old.md", "Old.\n").write("a/gone/x.md", "X.\n");
    at.run("add ./a --host codex").exits(0);
    for folder in ["a/references", "a/gone"] {
        fs::remove_dir_all(at.path(folder)).unwrap();
    }
    at.write("a/references/new.md", "New.\n");
    at
}

/// Opens a file or a folder so that it can be neither renamed nor deleted.
fn hold(at: &Sandbox, path: &str) -> File {
    const SHARE_READ_AND_WRITE: u32 = 3;
    const OPEN_FOLDERS_TOO: u32 = 0x0200_0000;
    let mut options = File::options();
    options.read(true).share_mode(SHARE_READ_AND_WRITE).custom_flags(OPEN_FOLDERS_TOO);
    let held = options.open(at.path(path)).unwrap();
    assert!(fs::rename(at.path(path), at.path("moved")).is_err(), "{path} is not held");
    held
}

fn installed(at: &Sandbox) -> Vec<String> {
    let entries = fs::read_dir(at.path(".agents/skills")).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_folder_that_is_watched_is_updated_and_removed() {
    let at = outdated();
    at.write(&format!("{A}/.venv/lib/x"), "Mine.");
    let _held = ["", "/references", "/gone", "/.venv"].map(|it| hold(&at, &format!("{A}{it}")));
    at.run("update --yes").exits(0);
    at.run("verify").exits(0);
    assert_eq!(at.read(&format!("{A}/references/new.md")), "New.\n");
    assert_eq!(at.read(&format!("{A}/.venv/lib/x")), "Mine.");
    assert_eq!(installed(&at), ["a"]);

    at.run("remove a --force").exits(0);
    assert!(!at.path(&format!("{A}/SKILL.md")).exists());
    at.run("add ./a --host codex").exits(0);
    at.run("verify").exits(0);
}

#[test]
fn a_file_that_is_open_holds_up_only_its_own_skill() {
    let at = outdated();
    let held =
        [A, &format!("{A}/references"), &format!("{A}/references/old.md")].map(|it| hold(&at, it));
    at.run("update --yes").exits(2).tells("close any program").tells("old.md");
    assert_eq!(at.read(&format!("{A}/SKILL.md")), skill_md("a"));
    assert_eq!(at.read(&format!("{A}/gone/x.md")), "X.\n");

    at.run("add ./b --host codex").exits(0).tells("warning");
    at.run("install b").exits(0);
    at.run("remove b").exits(0);
    at.run("install").exits(2).tells("close any program");

    drop(held);
    at.run("install").exits(0);
    at.run("verify").exits(0);
    assert_eq!(installed(&at), ["a"]);
}

#[test]
fn a_name_that_windows_cannot_write_is_refused() {
    for (name, file) in [
        ("a", "aux.md"),
        ("a", "x/Com1.tar.gz/y"),
        ("a", "why?.md"),
        ("a", "x/notes.md:stream"),
        ("a", "dot./x"),
        ("nul", "A.md"),
    ] {
        let mut tar =
            tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
        for (path, text) in [("SKILL.md", skill_md(name)), (file, "Text.\n".into())] {
            let mut header = tar::Header::new_ustar();
            header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
            header.set_size(text.len() as u64);
            header.set_mode(0o644);
            header.set_cksum();
            tar.append(&header, Cursor::new(text)).unwrap();
        }
        let at = Sandbox::new();
        at.write("skill.tar.gz", tar.into_inner().unwrap().finish().unwrap());
        at.run("add ./skill.tar.gz --host codex")
            .exits(1)
            .tells(&format!("cannot write {name}/{file}"));
        assert_eq!(at.path("").read_dir().unwrap().count(), 1, "{file}");
    }
}

#[test]
fn a_global_pin_names_its_folder_by_an_ordinary_path() {
    let at = Sandbox::new();
    let added = at.skill("a").run("add ./a --global --host codex").exits(0);
    assert!(!added.stdout.contains("//?/"), "{}", added.stdout);
    at.write("a/more.md", "More.\n").run("update --global --yes").exits(0);
    assert_eq!(at.read("../home/.agents/skills/a/more.md"), "More.\n");
}
