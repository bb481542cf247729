//! The registry's answer to `GET /log/proofs`, and how a client checks it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use skillpin_api::LogAction;
use skillpin_core::{Digest, SkillName};

use crate::{Breach, Bytes32, Change, Checkpoint, Leaf, Opening, Root};

/// What to prove.
#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProofQuery {
    /// Up to 100 of `@publisher/name@3`, with commas between them.
    pub versions: String,
    /// The sizes of up to 200 checkpoints that the client has seen, with commas between them.
    pub since: String,
}

impl ProofQuery {
    pub const VERSIONS: usize = 100;
    pub const SIZES: usize = 200;
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Proofs {
    pub key: String,
    /// The newest checkpoint.
    pub checkpoint: String,
    /// By size: proofs that the newest checkpoint extends those in `since` and in `versions`.
    pub consistency: BTreeMap<u64, Vec<Bytes32>>,
    /// In the order asked. `null` for one that does not exist, or that the caller may not download.
    pub versions: Vec<Option<VersionProof>>,
}

/// Proves that a version was published, in an entry that its publisher's audit finds.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct VersionProof {
    pub opening: Opening,
    /// The checkpoint of the tree that ends with this entry. Both proofs are in that tree.
    pub checkpoint: String,
    pub inclusion: Vec<Bytes32>,
    pub audit_key: Bytes32,
    /// The position of the entry that announces `audit_key`.
    pub announcement: u64,
    pub announcement_inclusion: Vec<Bytes32>,
}

/// What a registry has said of a version.
#[derive(Clone)]
pub struct Claim {
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    pub digest: Digest,
}

/// A claim that the log bears out.
pub struct Proved {
    pub position: u64,
    pub change: Change,
    /// It ends with the entry, so everyone who pins the version records the same one.
    pub checkpoint: Checkpoint,
}

/// An answer whose newest checkpoint has a good signature.
pub struct Head {
    pub checkpoint: Checkpoint,
    pub root: Root,
    proofs: Proofs,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}/{}@{}", self.publisher, self.name, self.version)
    }
}

impl Head {
    pub fn new(proofs: Proofs) -> Result<Self, Breach> {
        let checkpoint = Checkpoint { key: proofs.key.clone(), note: proofs.checkpoint.clone() };
        Ok(Self { root: checkpoint.open()?, checkpoint, proofs })
    }

    /// Checks that the log has only grown since `key` signed `earlier`.
    pub fn extends(&self, key: &str, earlier: Root) -> Result<(), Breach> {
        let proof = self.proofs.consistency.get(&earlier.size).map_or(&[][..], Vec::as_slice);
        if key != self.checkpoint.key {
            Err(Breach::ChangedKey { before: key.into(), now: self.checkpoint.key.clone() })
        } else if earlier.size > self.root.size {
            Err(Breach::RolledBack { before: earlier.size, now: self.root.size })
        } else if !self.root.extends(earlier, proof) {
            Err(Breach::Forked { size: earlier.size })
        } else {
            Ok(())
        }
    }

    /// Checks the claim that was asked for at `index`.
    pub fn includes(&self, index: usize, claim: &Claim) -> Result<Proved, Breach> {
        let version = claim.to_string();
        let Some(Some(proof)) = self.proofs.versions.get(index) else {
            return Err(Breach::Omitted { version });
        };
        let Opening { position, change, .. } = &proof.opening;
        let checkpoint =
            Checkpoint { key: self.proofs.key.clone(), note: proof.checkpoint.clone() };
        let holds = |root: Root| {
            let has = |at, leaf: Leaf, path| root.includes(at, leaf.to_string().as_bytes(), path);
            let announcement = Leaf::announcing(&claim.publisher, proof.audit_key);
            has(*position, proof.opening.leaf(proof.audit_key), &proof.inclusion)
                && has(proof.announcement, announcement, &proof.announcement_inclusion)
                && root.size == position + 1
                && self.extends(&checkpoint.key, root).is_ok()
        };
        let is_meant = change.action == LogAction::Publish
            && (&change.publisher, &change.name, change.version)
                == (&claim.publisher, &claim.name, claim.version);
        if !(is_meant && checkpoint.open().is_ok_and(holds)) {
            Err(Breach::BadProof { version })
        } else if change.digest != claim.digest {
            Err(Breach::Swapped { version, logged: change.digest, offered: claim.digest })
        } else {
            Ok(Proved { position: *position, change: change.clone(), checkpoint })
        }
    }
}
