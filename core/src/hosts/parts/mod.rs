//! The steps that loaders have in common.

mod damage;
mod dialect;
mod fences;
mod fields;
mod frontmatter;
mod intended;
mod javascript;
mod layout;
mod loader;
mod tabs;

pub(super) use dialect::{Dialect, Fault};
pub(super) use fences::{Fence, Syntax};
pub(crate) use fields::Unit;
pub(super) use fields::{is_loose_kebab, key_and_value, without_last_newline};
pub(super) use javascript::{is_falsy, printed};
pub(crate) use loader::Held;
pub(super) use loader::{At, Loader};
pub(super) use tabs::Tabs;
