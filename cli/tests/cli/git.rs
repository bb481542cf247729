//! Skills from repositories, folders and archives. `tests/api` has those that need a server.

use std::fs;

use serde_json::json;

use crate::harness::{Sandbox, described, skill_md};

const REPO: &str = "../hub/team/kit.git";

/// A project, and the repository `team/kit` with the skills `a` and `b`. Git takes it for GitHub's.
fn project() -> Sandbox {
    let at = Sandbox::new();
    at.skill(&format!("{REPO}/skills/a")).skill(&format!("{REPO}/skills/b")).commit(REPO);
    let hub = url::Url::from_directory_path(at.path("../hub").canonicalize().unwrap()).unwrap();
    at.write("../home/.gitconfig", format!("[url \"{hub}\"]\ninsteadOf = https://github.com/\n"));
    at
}

impl Sandbox {
    /// Writes a file of the repository.
    fn upstream(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("{REPO}/{path}"), content)
    }

    /// Leaves only the lock, as in a fresh clone on another machine.
    fn forget(&self) -> &Self {
        for folder in [".agents", "../home/.cache"] {
            let _ = fs::remove_dir_all(self.path(folder));
        }
        self
    }

    fn locked(&self) -> Vec<String> {
        self.lock()["skills"].as_object().unwrap().keys().cloned().collect()
    }
}

#[test]
fn a_pin_is_restored_checked_updated_and_removed() {
    let at = project();
    let commit = at.git(REPO, "rev-parse HEAD");
    at.run("add team/kit").exits(2).tells("2  b").tells("--skill NAME");
    at.run("add team/kit --skill c").exits(2).tells("has no skill `c`");
    at.run("add team/kit@a --host codex").exits(0).prints("added a from team/kit at");
    let digest = at.run(&format!("hash {REPO}/skills/a")).stdout;
    let entry = &at.lock()["skills"]["a"];
    let expected = json!({
        "source": "team/kit", "sourceType": "github", "skillPath": "skills/a/SKILL.md",
        "computedHash": entry["computedHash"],
        "skillpin": { "commit": commit, "digest": digest.trim(), "hosts": ["codex"] },
    });
    assert_eq!(*entry, expected);

    at.upstream("other.md", "Unrelated.").commit(REPO);
    at.run("update").exits(0).prints("up to date");
    let newer = at.upstream("skills/a/notes.md", "Newer.\n").commit(REPO);
    at.forget().run("install").exits(0);
    at.run("add team/kit@a").exits(0).prints("unchanged").tells("stays pinned");
    assert!(!at.path(".agents/skills/a/notes.md").exists());
    at.run("verify --strict").exits(0);
    at.run("status --check --fail-on outdated").exits(1);

    at.write(".agents/skills/a/SKILL.md", "Edited.")
        .run("update --yes")
        .exits(1)
        .tells("local edits");
    at.run("update --yes --force").exits(0).prints("+Newer.");
    assert_eq!(at.lock()["skills"]["a"]["skillpin"]["commit"], newer);
    at.run("remove a").exits(0);
    assert!(at.locked().is_empty() && !at.path(".agents").exists());
}

#[test]
fn a_reference_is_a_branch_a_tag_or_a_commit() {
    let at = project();
    let first = at.git(REPO, "rev-parse HEAD");
    at.git(REPO, "tag -a v1 -m first");
    at.git(REPO, "branch release/one");
    at.upstream("skills/a/notes.md", "Newer.").commit(REPO);
    let page = "https://github.com/team/kit/tree/release/one/skills/a".into();
    let ids = [&first, &first[..9], "v1"].map(|it| format!("team/kit#{it}@a"));
    for address in ids.into_iter().chain([page]) {
        at.run(&format!("add {address}")).exits(0);
        assert_eq!(at.lock()["skills"]["a"]["skillpin"]["commit"], first, "{address}");
        at.run("update").exits(0).prints("up to date");
    }
    assert_eq!(at.lock()["skills"]["a"]["ref"], "release/one");
    at.run("add team/kit#main@a").exits(0);
    assert!(at.path(".agents/skills/a/notes.md").exists());
    at.run("add team/kit#v9@a").exits(1).tells("no branch, tag or commit `v9`");
    at.run("add team/kit#--upload-pack=x@a").exits(2).tells("not the name of a branch");
}

#[test]
fn a_repository_of_sha256_objects_is_read() {
    let at = Sandbox::new();
    at.skill("../new/a").git("../new", "init --object-format=sha256");
    let commit = at.commit("../new");
    let url = url::Url::from_file_path(at.path("../new").canonicalize().unwrap()).unwrap();
    at.run(&format!("add {url}")).exits(0);
    assert_eq!(at.lock()["skills"]["a"]["skillpin"]["commit"], commit);
    at.forget().run("install").exits(0);
}

#[test]
#[cfg(unix)]
fn the_bytes_are_the_committed_ones_whatever_git_is_set_to_do() {
    let at = project();
    at.upstream(".gitattributes", "*.md filter=x eol=crlf\n*.txt export-ignore\n");
    at.upstream("skills/a/x.txt", "One.\n").upstream("common/tone.md", "Calm.\n");
    at.link(&format!("{REPO}/skills/a/tone.md"), "../../common/tone.md").commit(REPO);
    let ran = at.path("ran").display().to_string();
    let hook = at.write("../home/hooks/reference-transaction", format!("#!/bin/sh\ntouch {ran}"));
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(hook.path("../home/hooks/reference-transaction"), mode).unwrap();
    let more = format!(
        "[core]\nautocrlf = true\nhooksPath = ~/hooks\n[filter \"x\"]\nsmudge = touch {ran}\n[safe]\nbareRepository = explicit\n"
    );
    at.write("../home/.gitconfig", at.read("../home/.gitconfig") + &more);
    let added = at.run("add team/kit@a --format json").exits(0).each("digest");
    assert_eq!(added[0], at.run(&format!("hash {REPO}/skills/a")).stdout.trim());
    assert_eq!(at.read(".agents/skills/a/tone.md"), "Calm.\n");
    assert!(!at.path("ran").exists());
}

#[test]
fn a_skill_that_would_arrive_incomplete_is_refused() {
    let at = project();
    at.upstream(
        "skills/a/x.png",
        "version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n",
    );
    let commit = at.skill(&format!("{REPO}/skills/c")).commit(REPO);
    at.git(REPO, &format!("update-index --add --cacheinfo 160000,{commit},skills/b/vendor"));
    at.git(REPO, "commit -m submodule");
    at.run("add team/kit@a").exits(1).tells("x.png in a is a Git LFS pointer");
    at.run("add team/kit@b").exits(1).tells("skills/b/vendor is a git submodule");
    at.run("add team/kit --all").exits(1);
    assert_eq!(at.path("").read_dir().unwrap().count(), 0);
    at.run("add team/kit@c").exits(0);
}

#[test]
fn a_lock_that_contradicts_its_commit_installs_nothing() {
    let at = project();
    at.run("add team/kit@a").exits(0);
    let lock = at.read("skills-lock.json");
    let [commit, digest] =
        ["commit", "digest"].map(|it| at.lock()["skills"]["a"]["skillpin"][it].clone());
    let other = at.upstream("skills/a/notes.md", "Other.").commit(REPO);
    for (field, value, says) in [
        (&commit, other.as_str(), "does not have a with the lock's digest"),
        (&digest, crate::harness::DEMO_DIGEST, "does not have a with the lock's digest"),
        (&commit, "--upload-pack=touch ran", "is not the ID of a commit"),
    ] {
        at.forget().write("skills-lock.json", lock.replace(field.as_str().unwrap(), value));
        assert_ne!(at.run("install").tells(says).code, Some(0));
        assert!(!at.path(".agents").exists());
    }
}

#[test]
fn all_means_what_the_repository_offers() {
    let at = project();
    for folder in [
        "skills/writing/c",
        "skills/a/examples/inner",
        "tests/fixtures/broken",
        ".claude/skills/theirs",
    ] {
        at.skill(&format!("{REPO}/{folder}"));
    }
    at.upstream(".claude/skills/b/SKILL.md", described("b", "An old copy."));
    at.upstream("skills/d/SKILL.md", described("d", "Ours.\nmetadata:\n  internal: true"));
    at.upstream("skills-lock.json", r#"{"version": 1, "skills": {"theirs": {}}}"#).commit(REPO);
    assert_eq!(at.run("add team/kit --list --format json").each("name"), json!(["a", "b", "c"]));
    at.run("add team/kit --all").exits(0);
    assert_eq!(at.read(".agents/skills/b/SKILL.md"), skill_md("b"));
    at.run("add team/kit --skill d,inner --skill tests/fixtures/broken").exits(0);
    assert_eq!(at.locked(), ["a", "b", "broken", "c", "d", "inner"]);
}

#[test]
fn a_skill_that_breaks_the_specification_is_added_where_it_loads() {
    let at = project();
    at.upstream("skills/a/SKILL.md", skill_md("Draft_Notes v1.2"));
    at.upstream("skills/b/SKILL.md", "No frontmatter.\n").commit(REPO);
    at.run("add team/kit@a --host claude-code").exits(0).tells("[invalid-name]");
    at.run("add team/kit@b --host codex").exits(1).tells("Codex rejects");
    at.run("add team/kit@b --host claude-code").exits(0).tells("[missing-frontmatter]");
    fs::remove_dir_all(at.path(".claude")).unwrap();
    at.forget().run("install").exits(0).prints(".claude/skills/draft_notes-v1.2");
    at.run("verify --strict").exits(0);
}

#[test]
fn a_folder_and_an_archive_are_sources_too() {
    let at = Sandbox::new();
    at.skill("../kit/a").skill("../kit/b").run("pack ../kit/b -o b.zip").exits(0);
    at.run("add ../kit/a b.zip").exits(0);
    assert_eq!(
        [&at.lock()["skills"]["a"]["source"], &at.lock()["skills"]["b"]["source"]],
        ["../kit/a", "./b.zip"]
    );
    at.forget().run("install --offline").exits(0);
    at.write("../kit/a/notes.md", "Newer.\n").forget();
    at.run("install").exits(1).tells("no longer has a");
    at.run("update --yes").exits(0);
    at.run("verify --strict").exits(0);
    at.run("add ../kit").exits(2).tells("has 2 skills");
    at.run("add ../kit --skill b").exits(1).tells("remove that first");

    // `remove` would delete the only copy.
    at.skill(".agents/skills/own").run("add ./.agents/skills/own").exits(1).tells("own source");
    at.skill("skills/c").run("add skills/c").exits(2).tells("./skills/c or github:skills/c");
}

#[test]
fn the_skills_that_a_skill_needs_are_offered() {
    let at = project();
    at.upstream(
        "skills/a/references/x.md",
        "See [b](../../b/SKILL.md) and [the top](../SKILL.md).",
    );
    at.upstream("skills/b/SKILL.md", described("b", "Needs more.\ndependencies: [c, python>=3]"));
    at.upstream("skills/c/SKILL.md", skill_md("c") + "Back to `../a/SKILL.md`.").commit(REPO);
    at.run("add team/kit@a").exits(0).tells("it needs b, which --with-dependencies adds");
    at.run("add team/kit@a --with-dependencies").exits(0).prints("which b needs");
    let why = |name: &str| at.lock()["skills"][name]["skillpin"]["neededBy"].clone();
    assert_eq!(["a", "b", "c"].map(why), [json!(null), json!(["a"]), json!(["b"])]);
    at.run("remove b").exits(0).tells("a needs b").tells("c was added for b");

    let local = Sandbox::new();
    local.skill("../kit/b").write("../kit/a/SKILL.md", skill_md("a") + "See [b](../b/SKILL.md).");
    local.run("add ../kit/a --yes").exits(0);
    assert_eq!(local.locked(), ["a", "b"]);
}

#[test]
#[cfg(unix)]
fn a_working_folder_is_linked_and_shown_as_not_pinned() {
    let at = Sandbox::new();
    at.skill("skills/a").run("add ./skills/a --link --host claude-code,codex").exits(0);
    assert_eq!(at.write("skills/a/x.md", "Live.").read(".claude/skills/a/x.md"), "Live.");
    at.run("verify").exits(0).prints("unpinned .claude/skills/a, a link to ../../skills/a");
    at.run("verify --strict").exits(1);
    at.run("remove a --host codex").exits(0);
    assert!(!at.path(".agents").exists() && at.path("skills/a/x.md").exists());

    at.run("add ./skills/a --host claude-code").exits(0);
    assert!(!at.path(".claude/skills/a").is_symlink());
    at.run("add ./skills/a --link").exits(1).tells("`skillpin remove` it first");

    at.skill("skills/b").write("skills/b/.skillignore", "hooks\n");
    at.write("skills/b/hooks/hooks.json", "{}")
        .run("add ./skills/b --link")
        .exits(1)
        .tells("hooks/");
}

#[test]
fn a_folder_is_compared_with_a_pin_or_a_source() {
    let at = project();
    at.run("add team/kit@a").exits(0);
    at.write("a/SKILL.md", skill_md("a") + "Now: !`date`\n");
    for words in ["diff ./a", "diff team/kit a", "diff a team/kit#main"] {
        at.run(words).exits(0).prints("by itself").prints("+Now: !`date`");
    }
    at.run("add team/kit@b").exits(0);
    at.run("diff b").exits(0).tells("the same");
    at.write(".agents/skills/b/x.md", "Local.\n").run("diff b").exits(0).prints("+Local.");
    at.skill("c").run("diff c").exits(2).tells("name a version to compare with");
}

#[test]
fn the_cache_is_measured_and_cleared_of_its_own_files_alone() {
    let at = project();
    at.run("add team/kit --all").exits(0);
    let cache = at.run("cache --format json").exits(0).json();
    assert!(cache["packages"] == 2 && cache["size"].as_u64() > Some(400), "{cache}");
    let theirs = format!("{}/packages/theirs.zip", cache["path"].as_str().unwrap());
    fs::write(&theirs, "Theirs.").unwrap();
    at.run("cache clear").exits(0).prints("2 packages");
    at.run("cache").exits(0).prints("0 packages, 0 B");
    assert!(fs::exists(theirs).unwrap());
}

#[test]
fn the_users_pins_outlive_a_rewrite_of_the_shared_lock() {
    let at = project();
    at.run("add team/kit --all --global").exits(0);
    // An earlier release kept them in the shared lock alone.
    fs::remove_file(at.path("../home/.agents/.skillpin-lock.json")).unwrap();
    at.run("install --global").exits(0);
    at.write("../home/.agents/.skill-lock.json", r#"{"version": 3, "skills": {}}"#);
    at.run("verify --global --strict").exits(0).prints("2 passed");
    at.run("remove a --global").exits(0);
    assert_eq!(at.run("verify --global --format json").each("name"), json!(["b"]));
    // As `npx skills remove --global` leaves it.
    fs::remove_dir_all(at.path("../home/.agents/skills/b")).unwrap();
    at.run("verify --global").exits(0).prints("0 skills");
}

#[test]
#[cfg(unix)]
fn a_skills_own_source_is_never_removed_or_replaced() {
    let at = Sandbox::new();
    at.skill("skills/a").run("add ./skills/a --host claude-code").exits(0);
    fs::remove_dir_all(at.path(".claude/skills")).unwrap();
    at.link(".claude/skills", "../skills").write("skills/a/x.md", "New work.");
    at.run("install --force").exits(1).tells("own source");
    at.run("remove a --force").exits(0).tells("own source");
    assert_eq!(at.read("skills/a/x.md"), "New work.");
}

#[test]
fn an_edit_is_no_version_just_because_it_is_in_the_cache() {
    let at = project();
    at.run("add team/kit@a").exits(0);
    at.write(".agents/skills/a/x.md", "Mine.").run("add --global ./.agents/skills/a").exits(0);
    at.run("install").exits(1).tells("local edits");
}

#[test]
fn a_namesake_does_not_take_a_skills_place_unnoticed() {
    let at = project();
    at.upstream("tests/fixtures/a/SKILL.md", described("a", "A fixture."));
    at.upstream("plugins/x/skills/c/SKILL.md", described("c", "One."));
    at.upstream("plugins/y/skills/c/SKILL.md", described("c", "Another.")).commit(REPO);
    at.run("add team/kit --list").exits(0).prints("plugins/y/skills/c");
    at.run("add team/kit@c").exits(2).tells("different skills called `c`");
    at.run("add team/kit --all").exits(0).tells("plugins/y/skills/c is passed over");
    at.run("add team/kit --skill plugins/y/skills/c").exits(1).tells("remove that first");

    at.git(REPO, "rm -rq skills/a plugins/x");
    at.upstream("skills/b/SKILL.md", skill_md("bee")).commit(REPO);
    let run = at.run("update --dry-run").exits(1).prints("its namesake in `plugins/y/skills/c`");
    run.tells("its source no longer has it").tells("it is now called bee");
}

#[test]
#[cfg(unix)]
fn manifests_and_links_say_what_is_offered() {
    let at = project();
    for folder in ["documents/pdf", "src/deep/linked", "vendor/x/skills/theirs"] {
        at.skill(&format!("{REPO}/{folder}"));
    }
    let market = json!({ "plugins": [{ "source": "./", "skills": ["./documents/pdf"] }] });
    at.upstream(".claude-plugin/marketplace.json", market.to_string());
    at.link(&format!("{REPO}/skills/linked"), "../src/deep/linked").commit(REPO);
    let names = at.run("add team/kit --list --format json").each("name");
    assert_eq!(names, json!(["a", "b", "linked", "pdf"]));
    at.run("add team/kit/skills/linked").exits(0);
    at.run("add team/kit/nowhere --list").exits(1).tells("offers no skill");
}

#[test]
fn a_later_need_is_recorded_and_one_that_cannot_be_met_is_named() {
    let at = project();
    let needing = "See `../c/SKILL.md`, `../react/SKILL.md` and `../_shared/terms.md`.";
    for name in ["a", "b"] {
        at.upstream(&format!("skills/{name}/SKILL.md"), skill_md(name) + needing);
    }
    at.upstream("skills/react/SKILL.md", skill_md("our-react"));
    at.skill(&format!("{REPO}/skills/c")).commit(REPO);
    at.run("add team/kit@a --yes")
        .exits(0)
        .tells("react/SKILL.md, outside")
        .tells("terms.md, outside");
    at.run("add team/kit@b").exits(0);
    assert_eq!(at.lock()["skills"]["c"]["skillpin"]["neededBy"], json!(["a", "b"]));
}

#[test]
fn no_message_has_a_password_that_was_typed() {
    let at = project();
    for words in [
        "diff https://me:s3cret@a.test/r.git",
        "add me:s3cret@a.test/r.git",
        "add ftp://me:s3cret@a.test/r",
    ] {
        assert!(!at.run(words).exits(2).stderr.contains("s3cret"), "{words}");
    }
}
