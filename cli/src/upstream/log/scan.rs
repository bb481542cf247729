//! Reads a whole log, to find every entry of one publisher without the registry's help.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;
use skillpin_log::{AuditSecret, Edge, Leaf, Tile};

use super::witness::{Seen, Witness};
use crate::client::cache::{self, AUDITS};
use crate::client::{Call, Client, Refused};
use crate::system::terminal;

/// How many bundles of 256 entries are in memory at once.
const BUNDLES_AT_ONCE: usize = 64;

/// The start of a log, as far as it has been read.
#[derive(Default, Serialize, Deserialize)]
struct Scan {
    edge: Edge,
    found: BTreeMap<u64, String>,
}

/// The publisher's leaves, by position. It reads only what is new since the last time.
pub(super) fn leaves_of(
    witness: &Witness<'_>,
    seen: &Seen,
    publisher: &str,
    secret: AuditSecret,
) -> Result<BTreeMap<u64, Leaf>> {
    let client = witness.client;
    let key = format!("{} {publisher} {}", client.address, secret.audit_key());
    // What is cached may be of a log that has been restored since.
    for mut scan in cache::read_json(AUDITS, &key).into_iter().chain([Scan::default()]) {
        scan.extend(client, seen.root.size, |leaf| secret.recognises(publisher, leaf))?;
        if scan.edge.root() == seen.root {
            cache::write_json(AUDITS, &key, &scan);
            let parsed = |(at, line): (_, String)| Some((at, Leaf::parse(line.as_bytes())?));
            return Ok(scan.found.into_iter().filter_map(parsed).collect());
        }
    }
    let what = "the entries that it serves are not those of its checkpoint";
    Err(witness.accuse(&what, false, json!({ "known": [seen.checkpoint] })))
}

impl Scan {
    /// Stops short of `size` at a bundle that is missing or has too few entries.
    fn extend(
        &mut self,
        client: &Client,
        size: u64,
        is_wanted: impl Fn(Leaf) -> bool + Sync,
    ) -> Result<()> {
        let read = |tile: &Tile| {
            let bytes = match client.bytes(&Call::below(&format!("/log/tile/{tile}"), &[])) {
                Err(error) if Refused::status_of(&error) == Some(404) => Vec::new(),
                bytes => bytes?,
            };
            let lines = skillpin_log::unbundle(&bytes).unwrap_or_default();
            let judged = |line: &[u8]| (line.to_vec(), Leaf::parse(line).is_some_and(&is_wanted));
            anyhow::Ok(tile.range().zip(lines.into_iter().map(judged)).collect::<Vec<_>>())
        };
        while self.edge.size() < size {
            let tiles: Vec<_> =
                Tile::bundles(self.edge.size()..size).take(BUNDLES_AT_ONCE).collect();
            for (tile, lines) in tiles.iter().zip(terminal::in_parallel("Reading", &tiles, read)?) {
                let known = self.edge.size();
                for (at, (line, is_wanted)) in lines?.into_iter().filter(|(at, _)| *at >= known) {
                    self.edge.push(&line);
                    self.found
                        .extend(is_wanted.then(|| (at, String::from_utf8_lossy(&line).into())));
                }
                if self.edge.size() < tile.range().end {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
