//! A registry's transparency log, as the registry writes it and as a client checks it.
//!
//! `docs/log-format.md` is the specification, and `embed/js/library/log` the same checks for
//! `loadSkill`. Nothing here does I/O.

mod breach;
mod bytes;
mod checkpoint;
mod entry;
mod proofs;
mod tiles;
mod tree;

pub use breach::Breach;
pub use bytes::Bytes32;
pub use checkpoint::{Checkpoint, LogSigner, Root};
pub use entry::{AuditSecret, Change, Leaf, Opening};
pub use proofs::{Claim, Head, ProofQuery, Proofs, Proved, VersionProof};
pub use tiles::{Tile, TileKind, bundle, unbundle};
pub use tree::{Edge, Hashes};

/// No log has this many entries. Every smaller number is exact in JavaScript.
pub const SIZE_LIMIT: u64 = 1 << 48;
