//! What `publish` tells a registry about the git checkout that a skill is in.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::{fs, thread};

use crate::harness::{Run, Sandbox};

/// Publishes to a server that refuses everything, and returns the query of the first request.
fn sent(sandbox: &Sandbox, words: &str) -> BTreeMap<String, String> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let lines = stream.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let length = head
            .iter()
            .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        stream.read_exact(&mut vec![0; length.unwrap()]).unwrap();
        sender.send(head[0].clone()).unwrap();
        stream.get_mut().write_all(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n").unwrap();
    });
    let mut command = sandbox.command(&format!("publish {words} --publisher acme"));
    let run = Run::of(command.env("SKILLPIN_REGISTRY", address).env("SKILLPIN_TOKEN", "skp_test"));
    let line = receiver.try_recv().unwrap_or_else(|_| panic!("nothing was sent: {run:#?}"));
    serde_urlencoded::from_str(
        line.split(['?', ' ']).nth(2).filter(|_| line.contains('?')).unwrap_or_default(),
    )
    .unwrap()
}

/// A repository with `skills/tdd`, and its commit.
fn checkout() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.skill("skills/tdd").write("skills/tdd/references/a.md", "A.\n").write("README.md", "");
    sandbox.write("skills/tdd/.skillignore", "drafts/\n").write("skills/tdd/drafts/b.md", "B.\n");
    let commit = sandbox.commit("");
    (sandbox, commit)
}

#[test]
fn it_sends_the_repository_in_one_form_and_without_credentials() {
    let (sandbox, commit) = checkout();
    assert!(!sent(&sandbox, "skills/tdd").contains_key("source_repository"));
    sandbox.git("", "remote add fork https://git.test/me/skills");
    sandbox.git("", "remote add origin none");
    for remote in ["git@git.test:acme/skills.git", "https://me:s3cret@git.test/acme/skills.git"] {
        sandbox.git("", &format!("remote set-url origin {remote}"));
        let expected = [
            ("source_commit", &*commit),
            ("source_path", "skills/tdd"),
            ("source_repository", "https://git.test/acme/skills"),
        ];
        assert_eq!(
            sent(&sandbox, "."),
            expected.map(|(name, value)| (name.into(), value.into())).into()
        );
    }
    assert_eq!(sent(&sandbox, "skills/tdd --no-source"), BTreeMap::new());
}

#[test]
fn a_skill_at_the_root_has_an_empty_path_and_one_outside_git_has_no_source() {
    let sandbox = Sandbox::new();
    sandbox.skill("tdd");
    assert_eq!(sent(&sandbox, "tdd"), BTreeMap::new());
    sandbox.git("tdd", "init -b main --object-format=sha256");
    let commit = sandbox.commit("tdd");
    let expected = [("source_commit".into(), commit), ("source_path".into(), String::new())];
    assert_eq!(sent(&sandbox, "tdd"), expected.into());
}

#[test]
fn it_says_that_the_files_differ_just_when_the_package_does() {
    type Change = fn(&Sandbox) -> &Sandbox;
    let changes: [(&str, bool, Change); 8] = [
        ("elsewhere", false, |it| it.write("README.md", "More.")),
        ("left out", false, |it| {
            it.write("skills/tdd/.env", "A=1").write("skills/tdd/drafts/b.md", "")
        }),
        ("edited", true, |it| it.write("skills/tdd/references/a.md", "B.\n")),
        ("untracked", true, |it| it.write("skills/tdd/references/new.md", "")),
        ("newly left out", true, |it| it.write("skills/tdd/references/.skillignore", "*\n")),
        ("deleted", true, |it| {
            fs::remove_file(it.path("skills/tdd/references/a.md")).unwrap();
            it
        }),
        ("staged", true, |it| {
            it.write("skills/tdd/new.md", "").git("", "add -A");
            it
        }),
        ("hidden from git status", true, |it| {
            it.git("", "update-index --assume-unchanged skills/tdd/references/a.md");
            it.write("skills/tdd/references/a.md", "B.\n")
        }),
    ];
    for (name, differs, change) in changes {
        let query = sent(change(&checkout().0), "skills/tdd");
        assert_eq!(query.contains_key("source_modified"), differs, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_linked_file_counts_with_its_link_and_its_target() {
    let (sandbox, _) = checkout();
    let differs = || sent(&sandbox, "skills/tdd").contains_key("source_modified");
    sandbox.write("shared/style.md", "Style.\n").commit("");
    sandbox.link("skills/tdd/style.md", "../../shared/style.md");
    assert!(differs());
    sandbox.commit("");
    assert!(!differs());
    sandbox.write("shared/style.md", "Other.\n");
    assert!(differs());
}
