//! Skills on this machine: reading, reporting on, comparing and converting them.

pub mod agent_definition;
pub mod config;
pub mod convert;
pub mod diff;
pub mod input;
pub mod report;
pub mod silence;
pub mod tree;
