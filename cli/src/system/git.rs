//! The user's own `git`.

use std::path::Path;
use std::process::{Command, Stdio};

/// A hook sets these, and they would turn every command on the user's own repository.
const LOCAL_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"];
/// The first two keep a repository's own settings from naming a program to run.
const SETTINGS: [&str; 4] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "http.lowSpeedLimit=1",
    "http.lowSpeedTime=60",
];

/// Git in `folder`, with no input and no questions.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    // A URL may be from a lock that anyone has written, so it may not name a program to run.
    git.env("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file");
    git.envs([("GIT_TERMINAL_PROMPT", "0"), ("GIT_LFS_SKIP_SMUDGE", "1"), ("LC_ALL", "C")]);
    for variable in LOCAL_VARIABLES {
        git.env_remove(variable);
    }
    git.current_dir(folder).stdin(Stdio::null());
    git
}
