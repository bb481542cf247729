//! The store's pages and islands. Nothing here knows of storage or of HTTP.
//!
//! With `ssr`, [`pages`] turn the API's types into HTML. With `hydrate`, the crate is the wasm that
//! hydrates the publish form. Everything else is links and plain forms.

#![recursion_limit = "256"]
// The islands use only some of what they share with the pages.
#![cfg_attr(not(feature = "ssr"), allow(dead_code))]

#[cfg(feature = "ssr")]
#[macro_use]
mod markup;

#[cfg(feature = "ssr")]
mod document;
#[cfg(feature = "ssr")]
mod form_result;
mod format;
pub mod islands;
#[cfg(feature = "ssr")]
pub mod pages;
mod parts;
pub mod paths;
#[cfg(feature = "ssr")]
mod text;
mod trigger;
#[cfg(feature = "ssr")]
mod visit;

#[cfg(feature = "ssr")]
pub use {
    document::Page,
    form_result::{Done, FormResult},
    parts::form::WAS,
    visit::Visit,
};
