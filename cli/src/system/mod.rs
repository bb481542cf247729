//! The terminal, the exit status, the file system, the browser, `git` and threads.

pub mod browser;
pub mod disk;
pub mod exit;
pub mod git;
pub mod jobs;
pub mod terminal;

/// An empty variable counts as unset, since CI systems leave one empty when its secret is missing.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}
