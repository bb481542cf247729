//! Derives the tree from the entries, and reads its hashes.
//!
//! A row follows from the entries up to its own, so instances that race write the same rows.

use std::collections::HashMap;

use serde::Deserialize;
use skillpin_log::{AuditSecret, Bytes32, Edge, Hashes, Leaf, Opening};

use super::entries::{ANNOUNCEMENT, OPENING};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::{LOG_STEP, LOG_STEPS_BY_REQUEST};
use crate::storage::{Db, RESTORING, sql};

#[derive(Deserialize)]
pub struct State {
    pub seed: Option<Bytes32>,
    pub entries: u64,
    /// How many of the entries the tree has.
    pub size: u64,
    pub has_backlog: bool,
    pub restoring: bool,
}

impl State {
    pub async fn read(db: Db<'_>) -> Result<Self> {
        let select = sql!(
            r#"SELECT (SELECT seed FROM log_key WHERE id = 1) AS seed,
                 ifnull((SELECT max(id) FROM log_entries), 0) AS entries,
                 ifnull((SELECT max(position) FROM log_tree), -1) + 1 AS size,
                 EXISTS (SELECT 1 FROM log_backlog WHERE id = 1) AS "has_backlog:bool",
                 {RESTORING} AS "restoring:bool""#
        );
        db.run(select).await?.one()
    }

    /// Extends the tree as far as a request may. It fails unless the tree then has the first `needed`
    /// entries, or all if there are fewer: a client would take a smaller one for a rollback.
    pub async fn caught_up(cx: &Cx, needed: u64) -> Result<Self> {
        let mut state = Self::read(cx.db()).await?;
        let needed = needed.min(state.entries);
        for step in 0..LOG_STEPS_BY_REQUEST {
            if state.size >= state.entries {
                break;
            }
            match extend(cx.db(), state.size, step).await {
                Ok(size) => state.size = size,
                Err(error) if state.size < needed => return Err(error),
                // A full database can still prove what it has.
                Err(error) => {
                    cx.log_error("log", &error);
                    break;
                }
            }
        }
        if state.size < needed { Err(Error::LogBehind) } else { Ok(state) }
    }
}

#[derive(Deserialize)]
struct Entry {
    position: u64,
    publisher: String,
    salt: String,
    audit_salt: String,
    /// `None` for an announcement.
    opening: Option<Opening>,
}

/// Adds the next entries to the tree of `size`, and returns its new size. The first steps are small,
/// so that a request gets somewhere even if its host allows it only milliseconds.
pub async fn extend(db: Db<'_>, size: u64, step: u32) -> Result<u64> {
    let select = sql!(
        r#"SELECT e.id - 1 AS position, e.publisher, e.salt,
             (SELECT a.salt {ANNOUNCEMENT}) AS audit_salt,
             iif(e.action IS NULL, NULL, {OPENING}) AS "opening:json"
           FROM log_entries e WHERE e.id > :size ORDER BY e.id LIMIT :most"#,
        size = size,
        most = LOG_STEP >> 5_u32.saturating_sub(step),
    );
    let entries: Vec<Entry> = db.all(select).await?;
    let Some(Entry { position, salt, .. }) = entries.last() else { return Ok(size) };
    let (grown, salt) = (position + 1, salt.clone());
    if grown != size + entries.len() as u64 {
        return Err(Error::internal(format!("the log lacks an entry between {size} and {grown}")));
    }
    let edge = with_hashes(db, |hashes| hashes.edge(size)).await?;
    // A restore may have replaced the entries meanwhile.
    let are_kept =
        sql!("SELECT salt = :salt FROM log_entries WHERE id = :id", salt = salt, id = grown);
    let insert = sql!(
        "INSERT OR IGNORE INTO log_tree (position, leaf, hashes)
         SELECT value ->> 0, value ->> 1, value -> 2 FROM json_each(:rows)",
        rows = rows(edge, &entries),
    );
    db.batch(vec![are_kept.or_abort(), insert]).await?;
    Ok(grown)
}

fn rows(mut edge: Edge, entries: &[Entry]) -> Vec<(u64, String, Vec<Bytes32>)> {
    let mut keys = HashMap::new();
    let mut rows = Vec::new();
    for Entry { position, publisher, audit_salt, opening, .. } in entries {
        let derive = || AuditSecret::from_salt(audit_salt).audit_key();
        let key = *keys.entry(audit_salt).or_insert_with(derive);
        let leaf = match opening {
            Some(opening) => opening.leaf(key).to_string(),
            None => Leaf::announcing(publisher, key).to_string(),
        };
        let hashes = edge.push(leaf.as_bytes());
        rows.push((*position, leaf, hashes));
    }
    rows
}

/// Runs `work` twice: to learn which rows of the tree it reads, and then with those.
pub(super) async fn with_hashes<T>(db: Db<'_>, work: impl Fn(&Hashes) -> T) -> Result<T> {
    #[derive(Deserialize)]
    struct Row {
        position: u64,
        hashes: Vec<Bytes32>,
    }
    let none = Hashes::default();
    work(&none);
    let select = sql!(
        r#"SELECT position, hashes AS "hashes:json" FROM log_tree
           WHERE position IN (SELECT value FROM json_each(:positions))"#,
        positions = none.missing(),
    );
    let rows: Vec<Row> = db.all(select).await?;
    let hashes = rows.into_iter().map(|row| (row.position, row.hashes)).collect();
    let result = work(&hashes);
    match hashes.missing().first() {
        Some(position) => Err(Error::internal(format!("the log's tree lacks row {position}"))),
        None => Ok(result),
    }
}
