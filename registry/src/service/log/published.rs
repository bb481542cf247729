//! The parts of the log that show nothing of any skill.

use serde::Deserialize;
use skillpin_log::{Tile, TileKind};

use super::key;
use super::tree::{State, with_hashes};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::storage::sql;

pub async fn public_key(cx: &Cx) -> Result<String> {
    Ok(key::current(cx.db(), State::read(cx.db()).await?.seed).await?.key().into())
}

/// It covers every change that was made before the request.
pub async fn checkpoint(cx: &Cx) -> Result<String> {
    let State { seed, size, .. } = State::caught_up(cx, u64::MAX).await?;
    let root = with_hashes(cx.db(), |hashes| hashes.edge(size).root()).await?;
    Ok(key::current(cx.db(), seed).await?.sign(root))
}

pub async fn tile(cx: &Cx, path: &str) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Row {
        leaf: String,
    }
    let tile = Tile::parse(path).ok_or(Error::NotFound)?;
    if State::caught_up(cx, tile.least_size()).await?.size < tile.least_size() {
        return Err(Error::NotFound);
    } else if let TileKind::Hashes { level } = tile.kind {
        return with_hashes(cx.db(), |hashes| hashes.tile(level, tile)).await;
    }
    let select = sql!(
        "SELECT leaf FROM log_tree WHERE position >= :start AND position < :end ORDER BY position",
        start = tile.range().start,
        end = tile.range().end,
    );
    let rows: Vec<Row> = cx.db().all(select).await?;
    Ok(skillpin_log::bundle(rows.iter().map(|row| row.leaf.as_bytes())))
}
