//! Commands for a registry's operator.

pub mod accounts;
pub mod admin;
