//! The terminal, the exit status, the file system and `git`.

pub mod disk;
pub mod exit;
pub mod git;
pub mod terminal;
