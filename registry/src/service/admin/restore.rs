//! Restores a backup into an empty registry: first the packages, then the records.
//!
//! Each batch of records advances a counter in the same transaction, so it is inserted exactly once
//! and an interrupted restore can resume. Other requests are refused until all records are in.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde_json::Value;
use skillpin_api::{BACKUP_FORMAT, NewRestore, Record, RecordBatch, Restore};
use skillpin_core::{Digest, visible};

use super::kinds::{Field, KINDS, Kind};
use super::require_operator;
use crate::auth::{Cx, OPERATOR};
use crate::error::{Error, Result};
use crate::ports::Upload;
use crate::service::{log, unread};
use crate::storage::{RESTORING, Sql, sql};

/// SQL: whether there is a publisher, or an account besides the operator's. Neither is ever
/// deleted, so once true it stays true.
const IN_USE: &str = "((SELECT max(id) FROM publishers) IS NOT NULL
    OR ifnull((SELECT max(id) FROM accounts), 0) > :operator)";

/// Fails during a restore. A reader could mistake an old version for the latest, and a writer could
/// use an id that a later record needs.
pub async fn require_not_restoring(cx: &Cx) -> Result<()> {
    #[derive(Deserialize)]
    struct State {
        unfinished: bool,
        in_use: bool,
    }
    if cx.registry().in_use.load(Relaxed) {
        return Ok(());
    }
    let select = sql!(
        r#"SELECT {RESTORING} AS "unfinished:bool", {IN_USE} AS "in_use:bool""#,
        operator = OPERATOR,
    );
    let State { unfinished, in_use } = cx.db().run(select).await?.one()?;
    cx.registry().in_use.store(in_use && !unfinished, Relaxed);
    if unfinished { Err(Error::Restoring) } else { Ok(()) }
}

/// Starts a restore, or returns its progress if this backup's restore has already started.
pub async fn begin(cx: &Cx, wanted: &NewRestore) -> Result<Restore> {
    require_own_token(cx)?;
    if !(1..=BACKUP_FORMAT).contains(&wanted.format) {
        return Err(Error::bad_request(format!(
            "The backup has format {}, and this registry reads formats up to {BACKUP_FORMAT}. \
             Upgrade the registry first.",
            wanted.format
        )));
    } else if wanted.records == 0 {
        return Err(Error::bad_request("A backup has at least the operator's account."));
    } else if let Some(restore) = progress(cx, wanted.backup).await? {
        return Ok(restore);
    }

    // This deletes only the operator's own rows, or another backup's unfinished restore.
    let mut batch = vec![sql!("{RESTORING} OR NOT {IN_USE}", operator = OPERATOR).or_abort()];
    batch.push(sql!("UPDATE credentials SET parent_id = NULL"));
    let tables = KINDS.iter().rev().map(|kind| kind.table);
    let tables = tables.chain(["packages", "search", "log_tree", "log_backlog", "restore"]);
    batch.extend(tables.map(|table| sql!("DELETE FROM {table}")));
    batch.push(sql!(
        "INSERT INTO restore (id, backup, records, restored) VALUES (1, :backup, :records, 0)
         RETURNING restored",
        backup = wanted.backup,
        records = wanted.records,
    ));
    cx.db().batch(batch).await.map_err(|error| error.on_conflict(Error::NotEmpty))?.one()
}

/// Inserts the batch of records in `body`, unless it has already been inserted.
pub async fn add(cx: &Cx, body: impl Future<Output = Result<Upload>>) -> Result<Restore> {
    require_own_token(cx)?;
    let body = body.await?;
    let RecordBatch { backup, offset, mut records } =
        serde_json::from_slice(&body.bytes).map_err(|why| Error::malformed("JSON", why))?;
    if records.len() > RecordBatch::RECORDS {
        let most = RecordBatch::RECORDS;
        return Err(Error::bad_request(format!("A batch has at most {most} records.")));
    }

    let restored = offset.saturating_add(records.len() as u64);
    let is_next = sql!(
        "SELECT backup = :backup AND restored = :offset AND records >= :restored
         FROM restore WHERE id = 1",
        backup = backup,
        offset = offset,
        restored = restored,
    );
    let mut batch = vec![is_next.or_abort()];
    for records in records.chunk_by_mut(|one, other| one.kind == other.kind) {
        batch.push(inserting(records)?);
    }
    batch.push(sql!("UPDATE restore SET restored = :restored WHERE id = 1", restored = restored));
    match cx.db().batch(batch).await {
        Ok(_) => {
            // Versions from an earlier format lack their capabilities. The upkeep reads the rest.
            if records
                .iter()
                .any(|it| it.kind == "version" && !it.fields.contains_key("capabilities"))
            {
                unread::a_few(cx).await;
            }
            log::keep_up_with_restore(cx).await;
            Ok(Restore { restored })
        }
        Err(Error::Conflict) => {
            let done = progress(cx, backup).await?.filter(|it| it.restored >= restored);
            done.ok_or(Error::Conflict)
        }
        Err(Error::Constraint { .. }) => Err(Error::bad_request(format!(
            "One of the records {} to {restored} lacks a value, repeats another, or refers to \
                 a record or a package that has not come.",
            offset + 1
        ))),
        Err(error) => Err(error),
    }
}

/// Requires `SKILLPIN_ADMIN_TOKEN` itself, since a restore replaces all tokens in the database.
fn require_own_token(cx: &Cx) -> Result<()> {
    require_operator(cx)?;
    match cx.signed_in()?.credential {
        None => Ok(()),
        Some(_) => Err(Error::bad_request(
            "A restore replaces every token, so it needs SKILLPIN_ADMIN_TOKEN itself.",
        )),
    }
}

async fn progress(cx: &Cx, backup: Digest) -> Result<Option<Restore>> {
    let select =
        sql!("SELECT restored FROM restore WHERE id = 1 AND backup = :backup", backup = backup);
    cx.db().first(select).await
}

/// Builds the `INSERT` for `records`, which must all be of one kind.
fn inserting(records: &mut [Record]) -> Result<Sql> {
    let name = &records[0].kind;
    let kind = KINDS.iter().find(|kind| kind.name == name).ok_or_else(|| unknown("kind", name))?;
    records.iter_mut().try_for_each(|record| complete(kind, record))?;

    let fixed = kind.only.map(|(column, value)| (column, format!("'{value}'")));
    let (columns, values): (Vec<_>, Vec<_>) =
        kind.fields.iter().map(|field| (field.column(), field.writing())).chain(fixed).unzip();
    let (table, columns, values) = (kind.table, columns.join(", "), values.join(", "));
    Ok(sql!(
        "INSERT INTO {table} ({columns}) SELECT {values} FROM json_each(:records)",
        records = records,
    ))
}

/// Rejects unknown fields, which would be lost, and adds the derived search columns.
fn complete(kind: &Kind, Record { fields, .. }: &mut Record) -> Result<()> {
    if let Some(name) = fields.keys().find(|name| kind.names().all(|known| known != *name)) {
        return Err(unknown("field", name));
    }
    for field in kind.fields {
        if let Field::Words(column, source, words) = field {
            let words = fields.get(*source).and_then(Value::as_str).and_then(words);
            fields.insert(column.to_string(), words.into());
        }
    }
    Ok(())
}

fn unknown(what: &str, name: &str) -> Error {
    Error::bad_request(format!("A record has the unknown {what} `{}`.", visible(name)))
}
