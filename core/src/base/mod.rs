//! Shared building blocks: limits, validated names and paths, the report's types, and text helpers.

pub(crate) mod capability;
pub(crate) mod command;
pub(crate) mod decode;
pub(crate) mod digest;
pub(crate) mod host_id;
pub(crate) mod left_out;
pub mod limits;
pub(crate) mod location;
pub(crate) mod message;
pub(crate) mod name;
pub(crate) mod path;
pub(crate) mod plugin;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod sort;
pub(crate) mod spelling;
pub(crate) mod template;
pub(crate) mod text;
pub(crate) mod tokens;
pub(crate) mod windows;
