//! Runs the installed `git` safely on untrusted repositories.

use std::path::Path;
use std::process::{Command, Stdio};

/// Git sets these inside a hook, and they would redirect every command to the user's repository.
const LOCAL_VARIABLES: [&str; 8] = [
    "GIT_SHALLOW_FILE",
    "GIT_NAMESPACE",
    "GIT_QUARANTINE_PATH",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_COMMON_DIR",
];
/// The first two stop a repository's configuration from running programs. The others time out a
/// stalled transfer.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// A `git` command in `folder`. It asks for a password only if there is a terminal.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    // URLs come from an untrusted lock, so forbid transports such as `ext::`, which run a program.
    git.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file");
    git.env("LC_ALL", "C");
    if !super::terminal::can_ask() {
        git.env("GIT_TERMINAL_PROMPT", "0");
    }
    for variable in LOCAL_VARIABLES {
        git.env_remove(variable);
    }
    // Git for Windows may not work in a folder that is spelt `\\?\C:\…`, as resolved paths are.
    let folder = if cfg!(windows) { super::disk::label(folder).into() } else { folder.to_owned() };
    git.current_dir(folder).stdin(Stdio::null());
    git
}
