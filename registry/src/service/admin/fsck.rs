//! Checks the database's derived data against its sources, and the bucket's keys against the
//! database. The packages themselves are checked in `packages`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use skillpin_api::{Defect, DefectState, Fsck, Page};

use super::{read_cursor, require_operator, write_cursor};
use crate::auth::Cx;
use crate::error::Result;
use crate::ports::Keys;
use crate::service::paging::wrong_cursor;
use crate::storage::{Id, Object, sql};

/// How many ids one step covers.
const IDS_PER_STEP: Id = 500;

/// A consistency check on each row `t` of `table`. All fields but `code` and `detail` are SQL.
struct Check {
    code: &'static str,
    detail: &'static str,
    table: &'static str,
    subject: &'static str,
    /// True for a wrong row. Here and in `repair`, `:right` is replaced by the `right` field.
    wrong: &'static str,
    right: &'static str,
    /// Must end in `WHERE`, since a condition on `t` is appended.
    repair: &'static str,
}

const SKILL: &str = "'@' || (SELECT name FROM publishers WHERE id = t.publisher_id) || '/' || name";

/// Order matters: each check relies on the repairs before it.
const CHECKS: &[Check] = &[
    Check {
        code: "wrong_latest",
        detail: "its listing shows the wrong version",
        table: "skills",
        subject: SKILL,
        wrong: "t.shown_id IS NOT :right",
        right: "(SELECT id FROM versions WHERE skill_id = t.id AND package_id IS NOT NULL
                 ORDER BY yanked IS NULL DESC, number DESC LIMIT 1)",
        repair: "UPDATE skills AS t SET shown_id = :right WHERE",
    },
    Check {
        code: "wrong_search_entry",
        detail: "the search index does not have its listing's words",
        table: "skills",
        subject: SKILL,
        wrong: "t.shown_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM searchable w
                  CROSS JOIN search f ON f.rowid = w.shown_id WHERE w.shown_id = t.shown_id
                  AND (+f.name, +f.publisher, +f.description) = (w.name, w.publisher, w.description))",
        right: "",
        repair: "INSERT OR REPLACE INTO search (rowid, name, publisher, description)
                 SELECT v.* FROM skills t CROSS JOIN searchable v ON v.shown_id = t.shown_id WHERE",
    },
    Check {
        code: "stale_search_entry",
        detail: "the search index has a listing that is not shown",
        table: "search",
        subject: "'@' || t.publisher || '/' || t.name",
        wrong: "NOT EXISTS (SELECT 1 FROM skills WHERE shown_id = t.rowid)",
        right: "",
        repair: "DELETE FROM search AS t WHERE",
    },
    Check {
        code: "wrong_usage",
        detail: "its used storage is not the sum of its versions and waiting uploads",
        table: "publishers",
        subject: "'@' || t.name",
        wrong: "t.used_bytes <> :right",
        right: "(SELECT ifnull(sum(v.size), 0) FROM skills s CROSS JOIN versions v
                 WHERE s.publisher_id = t.id AND v.skill_id = s.id AND v.package_id IS NOT NULL)
                + (SELECT ifnull(sum(size), 0) FROM reviews
                   WHERE publisher_id = t.id AND status = 'waiting')",
        repair: "UPDATE publishers AS t SET used_bytes = :right WHERE",
    },
    Check {
        code: "unlogged_version",
        detail: "the transparency log lacks its latest change",
        table: "versions",
        subject: "(SELECT '@' || publisher || '/' || name || '@' || version
                   FROM logged_versions WHERE id = t.id)",
        wrong: "t.id <= ifnull((SELECT done FROM log_backlog WHERE id = 1), t.id)
                AND (SELECT state IS NOT logged FROM logged_versions WHERE id = t.id)",
        right: "",
        repair: "INSERT INTO logged_versions (id) SELECT t.id FROM versions t WHERE",
    },
];

#[derive(Serialize, Deserialize)]
enum FsckCursor {
    /// An index into [`CHECKS`], and the row id to resume from.
    Rows(usize, Id),
    /// The bucket key to resume after.
    Keys(String),
}

/// Runs one step of the check, and returns the defects found.
pub async fn step(cx: &Cx, fsck: &Fsck) -> Result<Page<Defect>> {
    require_operator(cx)?;
    let (items, next) =
        match fsck.cursor.as_deref().map_or(Ok(FsckCursor::Rows(0, 0)), read_cursor)? {
            FsckCursor::Rows(index, from) => {
                let check = CHECKS.get(index).ok_or_else(wrong_cursor)?;
                let defects = check.run(cx, from, fsck.repair).await?;
                let next = match check.next(cx, from).await? {
                    Some(from) => FsckCursor::Rows(index, from),
                    None if index + 1 < CHECKS.len() => FsckCursor::Rows(index + 1, 0),
                    None => FsckCursor::Keys(String::new()),
                };
                (defects, Some(next))
            }
            FsckCursor::Keys(after) => strays(cx, &after).await?,
        };
    Ok(Page { items, next_cursor: next.as_ref().map(write_cursor) })
}

impl Check {
    async fn run(&self, cx: &Cx, from: Id, repair: bool) -> Result<Vec<Defect>> {
        #[derive(Deserialize)]
        struct Row {
            subject: String,
        }
        let Self { table, subject, wrong, .. } = self;
        let of_wrong_rows = |start: &str| {
            let text = format!("{start} t.rowid >= :from AND t.rowid < :to AND {wrong}");
            let text = text.replace(":right", self.right);
            sql!("{text}", from = from, to = from.saturating_add(IDS_PER_STEP))
        };
        let select = of_wrong_rows(&format!("SELECT {subject} AS subject FROM {table} t WHERE"));
        let rows: Vec<Row> = cx.db().all(select).await?;
        if repair && !rows.is_empty() {
            cx.db().run(of_wrong_rows(self.repair)).await?;
        }
        let defect = |Row { subject }| Defect {
            code: self.code.into(),
            subject,
            detail: self.detail.into(),
            state: if repair { DefectState::Repaired } else { DefectState::Broken },
            digest: None,
        };
        Ok(rows.into_iter().map(defect).collect())
    }

    /// The first id after the step that starts at `from`.
    async fn next(&self, cx: &Cx, from: Id) -> Result<Option<Id>> {
        let table = self.table;
        let select = sql!(
            "SELECT rowid FROM {table} WHERE rowid >= :to ORDER BY rowid LIMIT 1",
            to = from.saturating_add(IDS_PER_STEP),
        );
        cx.db().value(select).await
    }
}

/// Finds objects that no row refers to. They are never deleted: after a database rollback, they are
/// the only copy of what was published since.
async fn strays(cx: &Cx, after: &str) -> Result<(Vec<Defect>, Option<FsckCursor>)> {
    let Keys { mut keys, more } = cx.bucket().keys_after(after).await?;
    let next = keys.last().filter(|_| more).cloned().map(FsckCursor::Keys);
    let ids: Vec<_> = keys.iter().filter_map(|key| Object::id_in(key)).collect();
    let select = sql!(
        "WITH wanted (id) AS (SELECT value FROM json_each(:ids))
         SELECT id, digest FROM packages WHERE id IN wanted
         UNION ALL SELECT id, digest FROM discarded_packages WHERE id IN wanted",
        ids = ids,
    );
    let known: Vec<Object> = cx.db().all(select).await?;
    let known: BTreeSet<_> = known.into_iter().map(Object::key).collect();
    keys.retain(|key| !known.contains(key));
    if !keys.is_empty() {
        // List again, since a concurrent delete may have removed both the object and its row.
        let still = cx.bucket().keys_after(after).await?.keys;
        keys.retain(|key| still.contains(key));
    }
    let defect = |key| Defect {
        code: "stray_object".into(),
        subject: key,
        detail: "nothing in the database refers to it".into(),
        state: DefectState::Harmless,
        digest: None,
    };
    Ok((keys.into_iter().map(defect).collect(), next))
}
