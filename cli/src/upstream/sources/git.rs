//! Reads a git repository's objects through the installed `git`, which knows the user's keys,
//! credential helpers and proxies.
//!
//! Nothing is checked out, so no hook, filter or submodule runs, and line endings are as committed.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow, bail, ensure};
use skillpin_core::limits::ARCHIVE_BYTES;
use skillpin_core::{byte_size, mask_credentials};
use tempfile::TempDir;

use crate::project::lock::SecretUrl;
use crate::system::git;

/// The longest listing of one commit: about a million files.
const LISTING_BYTES: u64 = ARCHIVE_BYTES / 2;
/// How far back [`Repository::versions_of`] looks, in commits.
const HISTORY_DEPTH: &str = "--depth=2000";
const ONE_COMMIT: &str = "--depth=1";
const WHOLE_HISTORY: &str = "--depth=2147483647";
const NO_GIT: &str = "cannot run git, which must be on PATH for a skill from a repository";

/// A remote repository, and a scratch one with the commits that have been fetched from it.
pub struct Repository {
    url: SecretUrl,
    state: Mutex<State>,
    scratch: TempDir,
}

#[derive(Default)]
struct State {
    /// Commits that will be asked for. The first fetch of one gets them all.
    expected: BTreeSet<String>,
    /// Why the remote cannot be read. It is not asked again.
    unreachable: Option<String>,
    has_history: bool,
    /// The references whose recent history has been fetched.
    deepened: BTreeSet<String>,
    tips: usize,
    reader: Option<Reader>,
}

/// The result of a fetch that reached the remote.
#[derive(PartialEq)]
enum Fetched {
    All,
    /// The remote lacks one of the things asked for.
    Missing,
    /// The remote serves only what its branches and tags point at.
    OnlyTips,
}

/// One line of a commit's listing.
pub struct Node {
    pub mode: Mode,
    pub id: String,
    pub size: u64,
    pub path: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    File { executable: bool },
    Link,
    Submodule,
}

fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && is_abbreviated_id(text)
}

fn is_abbreviated_id(text: &str) -> bool {
    text.len() >= 7 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repository {
    pub fn new(url: &SecretUrl, mut expected: BTreeSet<String>) -> Result<Self> {
        ensure!(!url.expose().starts_with('-'), "`{url}` is not the address of a repository");
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("skillpin-git-").tempdir()?;
        expected.retain(|commit| is_object_id(commit));
        let state = Mutex::new(State { expected, ..State::default() });
        let repository = Self { url: url.clone(), state, scratch };
        repository.init("sha1")?;
        Ok(repository)
    }

    /// The commit that a branch, a tag or a commit's ID means. `None` if there is no such thing.
    pub fn tip(&self, reference: Option<&str>) -> Result<Option<String>> {
        let reference = reference.unwrap_or("HEAD");
        let is_special = |c: char| c.is_whitespace() || c.is_control() || ":*?[\\^~".contains(c);
        ensure!(
            !reference.is_empty()
                && !reference.starts_with(['-', '+'])
                && !reference.contains(is_special),
            "`{reference}` is not the name of a branch or a tag"
        );
        if is_object_id(reference) {
            return self.commit(reference);
        }
        let state = &mut *self.state();
        state.tips += 1;
        let tip = format!("refs/fetched/{}", state.tips);
        if self.fetch(state, ONE_COMMIT, &[format!("+{reference}:{tip}")])? == Fetched::All {
            self.resolve(state, &format!("{tip}^{{commit}}"))
        } else if is_abbreviated_id(reference) {
            self.in_history(state, reference)
        } else {
            Ok(None)
        }
    }

    /// Fetches a commit by its ID. `None` if the repository no longer has it.
    pub fn commit(&self, id: &str) -> Result<Option<String>> {
        ensure!(is_object_id(id), "`{id}` is not the ID of a commit");
        let state = &mut *self.state();
        let mut all = std::mem::take(&mut state.expected);
        all.remove(id);
        // One missing commit fails a fetch of several, so this one is then asked for alone.
        let together = (!all.is_empty()).then(|| all.into_iter().chain([id.into()]).collect());
        for wanted in together.into_iter().chain([vec![id.to_owned()]]) {
            if self.resolve(state, id)?.is_none()
                && self.fetch(state, ONE_COMMIT, &wanted)? == Fetched::OnlyTips
            {
                return self.in_history(state, id);
            }
        }
        self.resolve(state, &format!("{id}^{{commit}}"))
    }

    fn in_history(&self, state: &mut State, id: &str) -> Result<Option<String>> {
        if !std::mem::replace(&mut state.has_history, true) {
            let all = ["+refs/heads/*:refs/branches/*", "+refs/tags/*:refs/labels/*"];
            self.fetch(state, WHOLE_HISTORY, &all.map(Into::into))?;
        }
        self.resolve(state, &format!("{id}^{{commit}}"))
    }

    /// The recent commits before `tip` that changed `folder`, newest first.
    pub fn versions_of(
        &self,
        reference: Option<&str>,
        tip: &str,
        folder: &str,
    ) -> Result<Vec<String>> {
        let (state, reference) = (&mut *self.state(), reference.unwrap_or("HEAD"));
        if state.deepened.insert(reference.into()) {
            self.fetch(state, HISTORY_DEPTH, &[reference.into()])?;
        }
        let mut log = self.git(&["--literal-pathspecs", "rev-list", tip, "--"]);
        let listed = log.args(Some(folder).filter(|it| !it.is_empty())).output().context(NO_GIT)?;
        Ok(String::from_utf8_lossy(&listed.stdout).lines().map(Into::into).collect())
    }

    /// The ID of a folder in a commit.
    pub fn tree_id(&self, commit: &str, folder: &str) -> Result<Option<String>> {
        let name = format!("{commit}:{folder}");
        if folder.contains(char::is_control) {
            Ok(None)
        } else {
            self.resolve(&mut self.state(), &name)
        }
    }

    /// Every file, link and submodule below a commit or a tree.
    pub fn list(&self, id: &str) -> Result<Vec<Node>> {
        let mut git = self.git(&["ls-tree", "-r", "-l", "-z", id]);
        let mut child = git.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().context(NO_GIT)?;
        let mut listing = Vec::new();
        let output = child.stdout.take().context(NO_GIT)?;
        output.take(LISTING_BYTES).read_to_end(&mut listing)?;
        let is_whole = child.wait()?.success();
        let limit = byte_size(LISTING_BYTES);
        ensure!(
            listing.len() as u64 != LISTING_BYTES,
            "the list of files in {} is over {limit}",
            self.url
        );
        ensure!(is_whole, "git cannot list the files of {id} in {}", self.url);
        let lines = listing.split(|&byte| byte == 0).filter(|line| !line.is_empty());
        lines.map(|line| Node::parse(line).context("git's list of files is malformed")).collect()
    }

    /// Reads a file into a buffer of its listed size.
    pub fn read(&self, node: &Node, into: &mut [u8]) -> Result<()> {
        let state = &mut *self.state();
        let reader = self.reader(state)?;
        let found = reader.ask(&node.id)?.filter(|(_, size)| *size == into.len() as u64);
        found.with_context(|| format!("{} lacks the object {}", self.url, node.id))?;
        reader.output.read_exact(into)?;
        Ok(reader.output.read_exact(&mut [0])?)
    }

    pub fn bytes(&self, node: &Node) -> Result<Vec<u8>> {
        let mut bytes = vec![0; node.size as usize];
        self.read(node, &mut bytes).map(|()| bytes)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder of the lock panics")
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut git = git::command(self.scratch.path());
        git.arg("--git-dir=.").args(arguments);
        git
    }

    fn init(&self, object_format: &str) -> Result<()> {
        let mut init = self.git(&["init", "--quiet", "--bare", "--template="]);
        let output = init.env("GIT_DEFAULT_HASH", object_format).output().context(NO_GIT)?;
        ensure!(output.status.success(), "git init failed: {}", self.said(&output.stderr));
        Ok(())
    }

    fn fetch(&self, state: &mut State, depth: &str, wanted: &[String]) -> Result<Fetched> {
        if let Some(why) = &state.unreachable {
            bail!("{why}");
        }
        // The scratch repository is thrown away, so its pack is not unpacked, synced or tidied.
        let settings =
            ["fetch.unpackLimit=1", "core.fsync=none", "gc.auto=0", "maintenance.auto=false"];
        let mut fetch = self.git(&settings.map(|it| ["-c", it]).concat());
        fetch.args(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"]);
        fetch.args(Some(depth).filter(|it| !it.is_empty())).args(["--", self.url.expose()]);
        let output = fetch.args(wanted).output().context(NO_GIT)?;
        let said = String::from_utf8_lossy(&output.stderr);
        let says = |phrases: &[&str]| phrases.iter().any(|words| said.contains(words));
        let is_sha1 = || {
            self.git(&["config", "extensions.objectFormat"])
                .output()
                .is_ok_and(|it| it.stdout.is_empty())
        };
        // Git gives these causes only as text.
        if output.status.success() {
            Ok(Fetched::All)
        } else if says(&["does not support shallow"]) && !depth.is_empty() {
            self.fetch(state, "", wanted)
        } else if says(&["mismatched algorithms", "object format"]) && is_sha1() {
            state.reader = None;
            for name in ["config", "HEAD"] {
                std::fs::remove_file(self.scratch.path().join(name))?;
            }
            self.init("sha256")?;
            self.fetch(state, depth, wanted)
        } else if says(&["unadvertised object"]) {
            Ok(Fetched::OnlyTips)
        } else if says(&["couldn't find remote ref", "not our ref", "Cannot obtain needed object"])
        {
            Ok(Fetched::Missing)
        } else {
            let needs_login = says(&["could not read Username", "could not read Password"]);
            let hint = needs_login.then_some(
                "; either it does not exist, or it is private and git needs a credential helper or an SSH address",
            );
            let why = format!(
                "cannot fetch {}: {}{}",
                self.url,
                self.said(&output.stderr),
                hint.unwrap_or_default()
            );
            Err(anyhow!("{}", state.unreachable.insert(why)))
        }
    }

    /// Git's complaint on one line, without credentials.
    fn said(&self, stderr: &[u8]) -> String {
        let text = String::from_utf8_lossy(stderr);
        let lines = text.lines().take_while(|line| !line.is_empty()).take(4);
        let lines: Vec<_> = lines.map(|line| line.trim_start_matches("fatal: ")).collect();
        mask_credentials(&self.url.hide_in(&lines.join("; "))).into_owned()
    }

    /// The ID of the object that `name` means, if it has been fetched.
    fn resolve(&self, state: &mut State, name: &str) -> Result<Option<String>> {
        let reader = self.reader(state)?;
        let Some((id, size)) = reader.ask(name)? else { return Ok(None) };
        io::copy(&mut (&mut reader.output).take(size + 1), &mut io::sink())?;
        Ok(Some(id))
    }

    fn reader<'s>(&self, state: &'s mut State) -> Result<&'s mut Reader> {
        if state.reader.is_none() {
            let mut git = self.git(&["cat-file", "--batch"]);
            git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut child = git.spawn().context(NO_GIT)?;
            let output = BufReader::new(child.stdout.take().context(NO_GIT)?);
            state.reader = Some(Reader { child, output });
        }
        state.reader.as_mut().context(NO_GIT)
    }
}

impl Node {
    /// Parses `MODE TYPE ID SIZE<TAB>PATH`.
    fn parse(line: &[u8]) -> Option<Self> {
        let (head, path) = line.split_at(memchr::memchr(b'\t', line)?);
        let [mode, _, id, size] =
            str::from_utf8(head).ok()?.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mode = match mode {
            "120000" => Mode::Link,
            "160000" => Mode::Submodule,
            mode => Mode::File { executable: mode == "100755" },
        };
        Some(Self { mode, id: id.into(), size: size.parse().unwrap_or(0), path: path[1..].into() })
    }
}

/// A running `git cat-file --batch`.
struct Reader {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Reader {
    /// An object's ID and size. Its content and a newline are then waiting in the output.
    fn ask(&mut self, name: &str) -> Result<Option<(String, u64)>> {
        self.child.stdin.as_mut().context(NO_GIT)?.write_all(format!("{name}\n").as_bytes())?;
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "git stopped reading its objects");
        Ok(match line.trim_end().split(' ').collect::<Vec<_>>()[..] {
            [id, _, size] if is_object_id(id) => size.parse().ok().map(|size| (id.into(), size)),
            _ => None,
        })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
