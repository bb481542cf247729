//! The secrets of tokens, sessions and invitations. Neither type here can be printed.

use serde::{Serialize, Serializer};
use skillpin_core::Digest;

/// A plaintext secret. It cannot be stored by mistake, since only its hash can be bound to SQL.
pub struct Secret(String);

/// The stored form of a [`Secret`]. Secrets have 256 random bits, so a fast hash is enough.
#[derive(Clone, PartialEq, Eq)]
pub struct HashedSecret(Digest);

impl Secret {
    /// `prefix` lets a person or a scanner tell what kind of secret it is.
    pub fn generate(prefix: &str) -> Self {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).expect("the runtime has a source of randomness");
        Self(format!("{prefix}_{}", hex::encode(bytes)))
    }

    /// Wraps a secret that a client sent, trimming any white space left by copy and paste.
    pub fn new(text: &str) -> Self {
        Self(text.trim().into())
    }

    pub fn has_prefix(&self, prefix: &str) -> bool {
        self.0.split_once('_').is_some_and(|(start, _)| start == prefix)
    }

    pub fn hash(&self) -> HashedSecret {
        HashedSecret(Digest::of(self.0.as_bytes()))
    }

    /// Returns the plaintext, for the reply that issues the secret.
    pub fn reveal(self) -> String {
        self.0
    }
}

impl Serialize for HashedSecret {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&self.0.hex())
    }
}
