//! Encrypting what the registry must read back, so that the database alone reveals none of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit};
use serde::Serialize;
use serde::de::DeserializeOwned;
use skillpin_core::Digest;

/// A key that follows from a secret, which the database does not hold.
pub struct Seal {
    /// Finds the sealed value's row, and tells nothing about the key.
    pub id: Digest,
    cipher: ChaCha20Poly1305,
}

impl Seal {
    pub fn new(secret: &impl Serialize) -> Self {
        let derive = |purpose: &str| Digest::of(&json(&(purpose, secret)));
        Self { id: derive("id"), cipher: ChaCha20Poly1305::new(derive("cipher").as_bytes().into()) }
    }

    pub fn close(&self, value: &impl Serialize) -> String {
        let mut nonce = [0; 12];
        getrandom::fill(&mut nonce).expect("the runtime has a source of randomness");
        let sealed = self.cipher.encrypt(&nonce.into(), &*json(value));
        BASE64_STANDARD.encode([&nonce[..], &sealed.expect("a value is not too long")].concat())
    }

    /// `None` if it was sealed with another key, or is damaged.
    pub fn open<T: DeserializeOwned>(&self, sealed: &str) -> Option<T> {
        let bytes = BASE64_STANDARD.decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<12>()?;
        serde_json::from_slice(&self.cipher.decrypt(nonce.into(), sealed).ok()?).ok()
    }
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("values are plain data")
}
