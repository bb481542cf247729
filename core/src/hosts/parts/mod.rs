//! The steps that loaders have in common.

mod damage;
mod dialect;
mod fences;
mod fields;
mod javascript;
mod layout;
mod tabs;
mod trial;

pub(super) use dialect::{Dialect, Fault};
pub(super) use fences::{Fence, Syntax};
pub(super) use fields::{Unit, is_loose_kebab, key_and_value, without_last_newline};
pub(super) use javascript::{is_falsy, printed};
pub(super) use tabs::Tabs;
pub(super) use trial::{At, Trial};
