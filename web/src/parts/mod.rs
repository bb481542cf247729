//! The pieces that pages and islands are made of.

pub mod badge;
pub mod card;
pub mod icon;

#[cfg(feature = "ssr")]
pub mod block;
#[cfg(feature = "ssr")]
pub mod form;
#[cfg(feature = "ssr")]
pub mod layout;
#[cfg(feature = "ssr")]
pub mod list;
#[cfg(feature = "ssr")]
mod result_notice;
