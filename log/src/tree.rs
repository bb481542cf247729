//! The Merkle tree of RFC 6962.
//!
//! Each entry has a row of hashes: its own, and then that of each subtree that it completes. So a
//! row never changes, and the tree at any size is in the rows below that size.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tlog_tiles::{Hash, HashReader};

use crate::{Bytes32, Root, Tile};

/// What it takes to extend a tree: the roots of its complete subtrees, largest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Edge {
    size: u64,
    roots: Vec<Bytes32>,
}

impl Edge {
    /// Appends an entry, and returns its row.
    pub fn push(&mut self, leaf: &[u8]) -> Vec<Bytes32> {
        let mut hash = tlog_tiles::record_hash(leaf);
        let mut row = vec![hash.into()];
        let kept = self.roots.len().saturating_sub(self.size.trailing_ones() as usize);
        for left in self.roots.drain(kept..).rev() {
            hash = tlog_tiles::node_hash(left.into(), hash);
            row.push(hash.into());
        }
        self.roots.push(hash.into());
        self.size += 1;
        row
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn root(&self) -> Root {
        let roots = self.roots.iter().rev().map(|root| Hash::from(*root));
        let hash = roots.reduce(|right, left| tlog_tiles::node_hash(left, right));
        Root { size: self.size, hash: hash.unwrap_or(tlog_tiles::EMPTY_HASH).into() }
    }
}

/// Some rows, by position. A hash that is not among them reads as zero and is noted as
/// [missing](Self::missing), so a dry run on no rows tells which ones to load.
#[derive(Default)]
pub struct Hashes {
    rows: BTreeMap<u64, Vec<Bytes32>>,
    missing: RefCell<BTreeSet<u64>>,
}

impl FromIterator<(u64, Vec<Bytes32>)> for Hashes {
    fn from_iter<I: IntoIterator<Item = (u64, Vec<Bytes32>)>>(rows: I) -> Self {
        Self { rows: rows.into_iter().collect(), missing: RefCell::default() }
    }
}

impl Hashes {
    pub fn missing(self) -> BTreeSet<u64> {
        self.missing.into_inner()
    }

    pub fn edge(&self, size: u64) -> Edge {
        let indexes = tlog_tiles::sub_tree_index(0, size, Vec::new());
        Edge { size, roots: own(self.read_hashes(&indexes)) }
    }

    /// Proves that the tree of `size` has the entry at `position`. Empty if that is beyond it.
    pub fn inclusion(&self, size: u64, position: u64) -> Vec<Bytes32> {
        own(tlog_tiles::prove_record(size, position, self))
    }

    /// Proves that the tree of `size` starts with that of `earlier`. Empty if that is larger.
    pub fn consistency(&self, size: u64, earlier: u64) -> Vec<Bytes32> {
        own(tlog_tiles::prove_tree(size, earlier, self))
    }

    /// The bytes of a tile of hashes.
    pub fn tile(&self, level: u8, tile: Tile) -> Vec<u8> {
        tile.range().flat_map(|index| self.get(level * Tile::HEIGHT, index).0).collect()
    }

    fn get(&self, level: u8, index: u64) -> Hash {
        let position = ((index + 1) << level) - 1;
        let found = self.rows.get(&position).and_then(|row| row.get(usize::from(level)));
        if found.is_none() {
            self.missing.borrow_mut().insert(position);
        }
        found.copied().unwrap_or_default().into()
    }
}

impl HashReader for Hashes {
    fn read_hashes(&self, indexes: &[u64]) -> Result<Vec<Hash>, tlog_tiles::Error> {
        let places = indexes.iter().map(|index| tlog_tiles::split_stored_hash_index(*index));
        Ok(places.map(|(level, index)| self.get(level, index)).collect())
    }
}

fn own(hashes: Result<Vec<Hash>, tlog_tiles::Error>) -> Vec<Bytes32> {
    hashes.unwrap_or_default().into_iter().map(Into::into).collect()
}

impl Root {
    pub(crate) fn includes(self, position: u64, leaf: &[u8], proof: &[Bytes32]) -> bool {
        let leaf = tlog_tiles::record_hash(leaf);
        tlog_tiles::check_record(&theirs(proof), self.size, self.hash.into(), position, leaf)
            .is_ok()
    }

    pub(crate) fn extends(self, earlier: Self, proof: &[Bytes32]) -> bool {
        let (now, then) = (self.hash.into(), earlier.hash.into());
        earlier.size == 0
            || tlog_tiles::check_tree(&theirs(proof), self.size, now, earlier.size, then).is_ok()
    }
}

fn theirs(proof: &[Bytes32]) -> Vec<Hash> {
    proof.iter().map(|hash| (*hash).into()).collect()
}
