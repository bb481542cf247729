//! The paths and entry bundles of C2SP's `tlog-tiles`. The `tlog_tiles` crate has Go's older ones.

use std::fmt;
use std::ops::Range;

use crate::SIZE_LIMIT;

/// Up to [`Tile::WIDTH`] entries, or hashes at one level. It prints as its path below `tile/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub kind: TileKind,
    index: u64,
    width: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TileKind {
    Entries,
    Hashes { level: u8 },
}

impl Tile {
    pub(crate) const HEIGHT: u8 = 8;
    const WIDTH: u64 = 1 << Self::HEIGHT;

    /// The bundles that have the entries at `positions`.
    pub fn bundles(Range { start, end }: Range<u64>) -> impl Iterator<Item = Self> {
        let indexes = (start / Self::WIDTH..end.div_ceil(Self::WIDTH)).filter(move |_| start < end);
        indexes.map(move |index| {
            let width = Self::WIDTH.min(end - index * Self::WIDTH);
            Self { kind: TileKind::Entries, index, width }
        })
    }

    /// `None` unless `path` is the one spelling of a tile that a log can have.
    pub fn parse(path: &str) -> Option<Self> {
        let (kind, rest) = path.split_once('/')?;
        let kind = match kind {
            "entries" => TileKind::Entries,
            level => TileKind::Hashes { level: level.parse().ok().filter(|level| *level < 6)? },
        };
        let (index, width) = match rest.split_once(".p/") {
            Some((index, width)) => (index, width.parse().ok()?),
            None => (rest, Self::WIDTH),
        };
        let tile = Self { kind, index: index.replace(['x', '/'], "").parse().ok()?, width };
        let fits = tile.index < SIZE_LIMIT >> (tile.shift() + Self::HEIGHT);
        (fits && (1..=Self::WIDTH).contains(&width) && tile.to_string() == path).then_some(tile)
    }

    /// The indexes of its entries or hashes, at their level.
    pub fn range(self) -> Range<u64> {
        self.index * Self::WIDTH..self.index * Self::WIDTH + self.width
    }

    /// The size of the smallest tree that has it.
    pub fn least_size(self) -> u64 {
        self.range().end << self.shift()
    }

    fn shift(self) -> u8 {
        match self.kind {
            TileKind::Entries => 0,
            TileKind::Hashes { level } => level * Self::HEIGHT,
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            TileKind::Entries => f.write_str("entries")?,
            TileKind::Hashes { level } => write!(f, "{level}")?,
        }
        for power in (1..=self.index.checked_ilog(1000).unwrap_or(0)).rev() {
            write!(f, "/x{:03}", self.index / 1000_u64.pow(power) % 1000)?;
        }
        write!(f, "/{:03}", self.index % 1000)?;
        if self.width < Self::WIDTH { write!(f, ".p/{}", self.width) } else { Ok(()) }
    }
}

/// Each leaf, after its length in two bytes.
pub fn bundle<'a>(leaves: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    leaves
        .into_iter()
        .flat_map(|leaf| [&(leaf.len() as u16).to_be_bytes(), leaf].concat())
        .collect()
}

/// `None` if the bundle is cut short.
pub fn unbundle(mut bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut leaves = Vec::new();
    while !bytes.is_empty() {
        let (length, rest) = bytes.split_first_chunk()?;
        let (leaf, rest) = rest.split_at_checked(u16::from_be_bytes(*length).into())?;
        leaves.push(leaf);
        bytes = rest;
    }
    Some(leaves)
}
