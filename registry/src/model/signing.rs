//! The keys that sign webhooks' deliveries. None is stored: each is derived from a setting.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use skillpin_core::Digest;

pub struct SigningKey([u8; 32]);

impl SigningKey {
    /// The secret is the message. As a long HMAC key it would be replaced by its SHA-256, and a
    /// backup has that of the operator's token.
    pub fn from_setting(secret: &str) -> Self {
        Self(hmac(b"skillpin webhooks", secret))
    }

    pub fn derive(&self, salt: &str) -> Self {
        Self(hmac(&self.0, salt))
    }

    /// The `webhook-signature` header of Standard Webhooks.
    pub fn sign(&self, id: &str, timestamp: i64, body: &str) -> String {
        format!("v1,{}", BASE64_STANDARD.encode(hmac(&self.0, &format!("{id}.{timestamp}.{body}"))))
    }

    pub fn hash(&self) -> String {
        Digest::of(&self.0).hex()
    }

    /// The key as a receiver's library takes it.
    pub fn reveal(self) -> String {
        format!("whsec_{}", BASE64_STANDARD.encode(self.0))
    }
}

fn hmac(key: &[u8], message: &str) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}
