//! Reads every record for a backup, a page at a time, without blocking writes.
//!
//! The first page takes a snapshot of each table's highest id, which the cursor then carries. Later
//! rows are left out, so no record refers to a missing one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillpin_api::{BACKUP_FORMAT, PageQuery, Record, RecordBatch, RecordPage};

use super::kinds::{Field, KINDS, Kind};
use super::{read_cursor, require_operator, write_cursor};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::service::paging::{cut, wrong_cursor};
use crate::service::{fetches, log};
use crate::storage::{Id, Sql, sql};

type Row = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize)]
struct BackupCursor {
    /// Detects an upgrade during the backup, which may change the kinds.
    format: u32,
    newest: BTreeMap<String, Id>,
    kind: usize,
    /// The key of the last record returned. Empty at the start of a kind.
    after: Vec<Value>,
}

/// Returns a page of records. [`Error::Conflict`] means that the backup must start again.
pub async fn records(cx: &Cx, query: &PageQuery) -> Result<RecordPage> {
    require_operator(cx)?;
    let mut position = match &query.cursor {
        Some(cursor) => read_cursor(cursor)?,
        None => BackupCursor::first(cx).await?,
    };
    if position.format != BACKUP_FORMAT {
        return Err(Error::Conflict);
    }
    let kind = KINDS.get(position.kind).ok_or_else(wrong_cursor)?;
    let size = query.limit.map_or(usize::MAX, |size| size as usize).clamp(1, RecordBatch::RECORDS);
    let mut rows: Vec<Row> = cx.db().all(position.select(kind)?.with("limit", &(size + 1))).await?;
    if rows.iter().any(|row| position.refers_past_snapshot(kind, row)) {
        return Err(Error::Conflict);
    }

    (position.kind, position.after) = match cut(&mut rows, size) {
        Some(last) => (position.kind, kind.key.iter().map(|&name| last[name].clone()).collect()),
        None => (position.kind + 1, Vec::new()),
    };
    Ok(RecordPage {
        format: BACKUP_FORMAT,
        records: rows.into_iter().map(|fields| Record { kind: kind.name.into(), fields }).collect(),
        next_cursor: (position.kind < KINDS.len()).then(|| write_cursor(&position)),
    })
}

impl BackupCursor {
    async fn first(cx: &Cx) -> Result<Self> {
        fetches::write_pending(cx.registry()).await;
        // A key that was made after the backup would be lost with the registry.
        log::public_key(cx).await?;
        let newest = |Kind { table, .. }: &Kind| {
            format!("ifnull((SELECT max(id) FROM {table}), 0) AS {table}")
        };
        let columns: Vec<_> = KINDS.iter().filter(|kind| kind.has_id()).map(newest).collect();
        let columns = columns.join(", ");
        let newest = cx.db().run(sql!("SELECT {columns}")).await?.one()?;
        Ok(Self { format: BACKUP_FORMAT, newest, kind: 0, after: Vec::new() })
    }

    fn newest(&self, table: &str) -> Id {
        self.newest.get(table).copied().unwrap_or_default()
    }

    fn select(&self, kind: &Kind) -> Result<Sql> {
        let (table, key) = (kind.table, kind.key.join(", "));
        let mut conditions = Vec::new();
        if kind.has_id() {
            conditions.push(format!("id <= {}", self.newest(table)));
        }
        for field in kind.fields {
            if let Field::Owner(column, table) = field {
                conditions.push(format!("ifnull({column}, 0) <= {}", self.newest(table)));
            }
        }
        conditions.extend(kind.only.map(|(column, value)| format!("+{column} = '{value}'")));
        match self.after.len() {
            0 => {}
            parts if parts != kind.key.len() => return Err(wrong_cursor()),
            1 => conditions.push(format!("{key} > :first")),
            _ => conditions.push(format!("({key}) > (:first, :second)")),
        }

        let fields = kind.fields.iter().filter_map(Field::reading).collect::<Vec<_>>().join(", ");
        let conditions = conditions.join(" AND ");
        Ok(sql!(
            "SELECT {fields} FROM {table} WHERE {conditions} ORDER BY {key} LIMIT :limit",
            first = self.after.first(),
            second = self.after.get(1),
        ))
    }

    /// Whether `row` has been updated to refer to a row that is newer than the snapshot.
    fn refers_past_snapshot(&self, kind: &Kind, row: &Row) -> bool {
        kind.fields.iter().any(|field| match field {
            Field::Pin(column, table) => row[*column].as_u64() > Some(self.newest(table)),
            _ => false,
        })
    }
}
