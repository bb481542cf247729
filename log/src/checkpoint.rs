//! Signed statements of the log's size and root, in C2SP's `tlog-checkpoint` format.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use signed_note::{Note, StandardSigner, StandardVerifier, Verifier, VerifierList};
use skillpin_core::Digest;

use crate::{Breach, Bytes32, SIZE_LIMIT};

/// `signed-note`'s number for the algorithm.
const ED25519: u8 = 1;

/// A checkpoint, with the key that is said to sign it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint {
    pub key: String,
    #[serde(rename = "checkpoint")]
    pub note: String,
}

/// What a checkpoint states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub size: u64,
    pub hash: Bytes32,
}

impl Checkpoint {
    /// Checks the signature.
    pub fn open(&self) -> Result<Root, Breach> {
        let open = || {
            let verifier = StandardVerifier::new(&self.key).ok()?;
            let note = Note::from_bytes(self.note.as_bytes()).ok()?;
            let stated = tlog_tiles::Checkpoint::from_bytes(note.text()).ok()?;
            (stated.origin() == verifier.name() && stated.size() < SIZE_LIMIT).then_some(())?;
            note.verify(&VerifierList::new(vec![Box::new(verifier)])).ok()?;
            Some(Root { size: stated.size(), hash: (*stated.hash()).into() })
        };
        open().ok_or(Breach::Unsigned)
    }
}

/// The registry's key. The log is named after it, so the name survives a move to another address.
pub struct LogSigner {
    name: String,
    key: String,
    signer: StandardSigner,
}

impl LogSigner {
    pub fn new(Bytes32(seed): Bytes32) -> Self {
        let public = ed25519_dalek::SigningKey::from_bytes(&seed).verifying_key();
        let name = format!("skillpin/{:.16}", Digest::of(public.as_bytes()).hex());
        let id = signed_note::key_id(&name, &[&[ED25519], &public.as_bytes()[..]].concat());
        let secret = BASE64_STANDARD.encode([&[ED25519], &seed[..]].concat());
        let signer = StandardSigner::new(&format!("PRIVATE+KEY+{name}+{id:08x}+{secret}"));
        let key = signed_note::new_ed25519_verifier_key(&name, &public);
        Self { name, key, signer: signer.expect("the key is well formed") }
    }

    /// The public half, as a verifier key of `signed-note`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The same root always gives the same note.
    pub fn sign(&self, Root { size, hash }: Root) -> String {
        let text = format!("{}\n{size}\n{hash}\n", self.name);
        let mut note = Note::new(text.as_bytes(), &[]).expect("the text is printable");
        note.add_sigs(&[&self.signer]).expect("Ed25519 signs anything");
        String::from_utf8_lossy(&note.to_bytes()).into_owned()
    }
}
