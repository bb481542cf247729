//! The operator's tasks: backup, restore and storage checks.
//!
//! Each task is a series of small requests that are safe to retry, so it fits a Cloudflare Worker's
//! limits however large the registry is.

pub mod backup;
pub mod fsck;
mod kinds;
pub mod packages;
pub mod restore;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Serialize;
use serde::de::DeserializeOwned;
use skillpin_api::Scope;

use super::paging::wrong_cursor;
use crate::auth::Cx;
use crate::error::Result;

/// These tasks expose private skills, so they need the `read` scope too.
fn require_operator(cx: &Cx) -> Result<()> {
    cx.signed_in()?.require_operator()?.require_scope(Scope::Read).map(drop)
}

fn write_cursor(position: &impl Serialize) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(position).expect("a position is plain data"))
}

fn read_cursor<T: DeserializeOwned>(cursor: &str) -> Result<T> {
    let json = BASE64_URL_SAFE_NO_PAD.decode(cursor).map_err(|_| wrong_cursor())?;
    serde_json::from_slice(&json).map_err(|_| wrong_cursor())
}
