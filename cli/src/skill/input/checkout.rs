//! The git checkout that a skill's folder is in.
//!
//! It only reads git's objects. `git status` would run the filters that the repository configures,
//! and would miss an ignored file that is packed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sha1::Sha1;
use sha2::{Digest, Sha256};
use skillpin_api::{VersionSource, repository_address};

use super::disk_tree::{join, split_root};
use super::{Input, InputPath};
use crate::system::terminal::{self, visible};
use crate::system::{disk, git};

/// Asks git about each checkout once, however many skills it has.
#[derive(Default)]
pub struct Checkouts(Mutex<HashMap<PathBuf, Option<Head>>>);

#[derive(Clone)]
struct Head {
    repository: Option<String>,
    commit: Option<String>,
}

/// One file, link or submodule of a commit.
struct Tracked {
    id: String,
    is_link: bool,
}

impl Checkouts {
    /// `None` if the skill is not a folder in a checkout that has a remote or a commit.
    pub fn source_of(&self, input: &Input) -> Option<VersionSource> {
        let InputPath::Folder(folder) = &input.origin else { return None };
        let folder = folder.canonicalize().ok()?;
        let top = disk::repository(&folder)?;
        let mut heads = self.0.lock().expect("no holder of the lock panics");
        let Head { repository, commit } =
            heads.entry(top.into()).or_insert_with(|| Head::read(top)).clone()?;
        drop(heads);

        let parts = folder.strip_prefix(top).ok()?.iter().map(|part| part.to_string_lossy());
        let path = visible(&parts.collect::<Vec<_>>().join("/")).to_string();
        let is_committed = commit.as_ref().and_then(|commit| equals(input, top, &folder, commit));
        let modified = is_committed != Some(true);
        Some(VersionSource {
            repository,
            commit,
            path: Some(path),
            modified,
            ..VersionSource::default()
        })
    }
}

impl Head {
    fn read(top: &Path) -> Option<Self> {
        let ask = |arguments: &[&str]| {
            let output = git::command(top).args(arguments).output().ok()?;
            let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
            Some(text.trim_end().to_owned())
        };
        let Some(remotes) = ask(&["remote"]) else {
            let top = disk::label(top);
            terminal::warn(format_args!(
                "git cannot read {}, so no commit is recorded",
                visible(&top)
            ));
            return None;
        };
        let remotes: Vec<_> = remotes.lines().collect();
        let followed = || {
            let branch = ask(&["symbolic-ref", "--quiet", "--short", "HEAD"])?;
            ask(&["config", "--get", &format!("branch.{branch}.remote")])
        };
        let remote = match remotes[..] {
            [only] => Some(only.into()),
            _ if remotes.contains(&"origin") => Some("origin".into()),
            _ => followed(),
        };
        let address = remote.and_then(|remote| ask(&["remote", "get-url", "--", &remote]));
        let repository = address.and_then(|address| repository_address(&address));
        let commit = ask(&["rev-parse", "--quiet", "--verify", "HEAD^{commit}"]);
        (repository.is_some() || commit.is_some()).then_some(Self { repository, commit })
    }
}

/// Whether `commit` would give the same package: it has every packed file with the same bytes, and
/// no other file but those that the same ignore files leave out.
fn equals(input: &Input, top: &Path, folder: &Path, commit: &str) -> Option<bool> {
    let (root, _) = split_root(folder);
    let sources: HashMap<_, _> =
        input.skill.sources().map(|(path, from)| (path, join(&root, &from.path))).collect();
    let linked = sources.values().map(PathBuf::as_path).filter(|real| !real.starts_with(folder));
    let tracked = tracked(top, commit, [folder].into_iter().chain(linked))?;
    let has = |path: &Path, bytes: &[u8]| tracked.get(path).is_some_and(|it| it.has(bytes));

    let packed_are_tracked = input.skill.package()?.files().all(|file| {
        let own = join(folder, file.path.as_bytes());
        // A link on the way to it must be committed too.
        own.ancestors().any(|path| tracked.contains_key(path))
            && has(sources.get(file.path).unwrap_or(&own), file.bytes)
    });
    let tracked_are_there = tracked.iter().all(|(path, it)| match it.is_link {
        true => fs::read_link(path).is_ok_and(|to| it.has(to.as_os_str().as_encoded_bytes())),
        false => path.symlink_metadata().is_ok(),
    });
    let left_out = input.skill.left_out().keys().map(|path| join(folder, path.as_bytes()));
    let mut ignore_files =
        left_out.filter(|it| it.ends_with(".skillignore") || it.ends_with(".gitignore"));
    let same_rules = ignore_files.all(|path| fs::read(&path).is_ok_and(|bytes| has(&path, &bytes)));
    Some(packed_are_tracked && tracked_are_there && same_rules)
}

/// What `commit` has at or below `paths`. `None` if one of them is outside the checkout.
fn tracked<'a>(
    top: &Path,
    commit: &str,
    paths: impl Iterator<Item = &'a Path>,
) -> Option<HashMap<PathBuf, Tracked>> {
    let paths = paths.map(|path| Some(Path::new(".").join(path.strip_prefix(top).ok()?)));
    let mut git = git::command(top);
    git.args(["--no-replace-objects", "--literal-pathspecs", "ls-tree", "-r", "-z", commit, "--"]);
    let output = git.args(paths.collect::<Option<Vec<_>>>()?).output().ok()?;
    let entry = |line: &[u8]| {
        let (head, path) = line.split_at(memchr::memchr(b'\t', line)?);
        let head = str::from_utf8(head).ok()?;
        let id = head.rsplit(' ').next()?.into();
        Some((join(top, &path[1..]), Tracked { id, is_link: head.starts_with("120000") }))
    };
    let lines = output.stdout.split(|&byte| byte == 0).filter(|line| !line.is_empty());
    output.status.success().then(|| lines.map(entry).collect())?
}

impl Tracked {
    fn has(&self, bytes: &[u8]) -> bool {
        fn blob_id<D: Digest>(bytes: &[u8]) -> String {
            let header = format!("blob {}\0", bytes.len());
            hex::encode(D::new().chain_update(header).chain_update(bytes).finalize())
        }
        self.id
            == if self.id.len() == 40 { blob_id::<Sha1>(bytes) } else { blob_id::<Sha256>(bytes) }
    }
}
