//! Commands for writing, checking and publishing skills.

pub mod check;
pub mod explain;
pub mod export;
pub mod hash;
pub mod import;
pub mod new;
pub mod pack;
pub mod publish;
