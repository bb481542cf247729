//! The bearer token for a registry.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

/// It implements neither `Debug` nor `Display`, so it cannot end up in a message.
#[derive(Clone, Serialize, Deserialize)]
pub struct Token(String);

impl Token {
    pub fn new(typed: &str) -> Result<Self> {
        let token = typed.trim();
        ensure!(!token.is_empty(), "no token was given");
        ensure!(token.bytes().all(|b| b.is_ascii_graphic()), "a token is one word of ASCII");
        Ok(Self(token.into()))
    }

    pub(super) fn bearer(&self) -> String {
        format!("Bearer {}", self.0)
    }
}
