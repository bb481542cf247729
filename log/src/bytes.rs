//! A hash, a key or a secret.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use skillpin_core::Digest;
use tlog_tiles::Hash;

/// 32 bytes, in base64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(into = "String", try_from = "String")]
pub struct Bytes32(pub [u8; 32]);

impl Bytes32 {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Some(Self(BASE64_STANDARD.decode(text).ok()?.try_into().ok()?))
    }

    /// The SHA-256 of a tuple as a JSON array. Its first element says what the hash is for.
    pub(crate) fn of(parts: &impl Serialize) -> Self {
        Self(*Digest::of(&serde_json::to_vec(parts).expect("the parts are plain data")).as_bytes())
    }
}

impl fmt::Display for Bytes32 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&BASE64_STANDARD.encode(self.0))
    }
}

impl From<Bytes32> for String {
    fn from(bytes: Bytes32) -> Self {
        bytes.to_string()
    }
}

impl TryFrom<String> for Bytes32 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Self::parse(&text).ok_or("expected 32 bytes in base64")
    }
}

impl From<Hash> for Bytes32 {
    fn from(hash: Hash) -> Self {
        Self(hash.0)
    }
}

impl From<Bytes32> for Hash {
    fn from(bytes: Bytes32) -> Self {
        Self(bytes.0)
    }
}
