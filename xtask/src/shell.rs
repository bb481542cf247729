//! Running other programs in the workspace.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// A path in the workspace.
pub fn path(relative: &str) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).join(relative)
}

/// A command that runs at the workspace's root. `line` is split at spaces, so paths and anything
/// else that may hold one are added with [`Command::arg`].
pub fn command(line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap_or(line));
    command.args(words).current_dir(path(""));
    // The tests and the local registry look for what was built here, whatever cargo's settings.
    command.env("CARGO_TARGET_DIR", path("target"));
    // `cargo run` set these for xtask. Some build scripts rerun when they change.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|it| name.to_string_lossy().starts_with(it))
        {
            command.env_remove(name);
        }
    }
    command
}

/// Ways to run a command to its end.
pub trait Run {
    /// Runs it on our terminal, and fails if it does.
    fn run(&mut self) -> Result<()>;
    /// Runs it silently, and gives what it printed if it started and succeeded.
    fn answer(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let words = std::iter::once(self.get_program()).chain(self.get_args());
        let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let status = self.status().with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn answer(&mut self) -> Option<String> {
        let output = self.output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Keeps other xtask processes out of the step called `name` until the result is dropped.
pub fn lock(name: &str) -> Result<File> {
    let folder = path("target/locks");
    fs::create_dir_all(&folder)?;
    let file = File::create(folder.join(name))?;
    file.lock().with_context(|| format!("cannot lock {name} in {}", folder.display()))?;
    Ok(file)
}

/// Runs two steps at once, to the end of both.
pub fn together(
    first: impl FnOnce() -> Result<()> + Send,
    second: impl FnOnce() -> Result<()>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        first.join().expect("a step does not panic").and(second)
    })
}
