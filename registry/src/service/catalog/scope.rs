//! The listings that one search may find, and how to ask the index for them.

use std::cell::Cell;

use serde::de::DeserializeOwned;

use crate::auth::Cx;
use crate::error::Result;
use crate::storage::{Id, Sql};

/// SQL: the listings in the index, as the skill `s` and the version `v`.
pub const INDEXED: &str = "search CROSS JOIN skills s ON s.shown_id = search.rowid
    CROSS JOIN versions v ON v.id = s.shown_id";
/// SQL: the ceiling, lowered to the newest version.
pub const NEWEST: &str = "min(:ceiling, ifnull((SELECT max(id) FROM versions), 0)) AS newest";
/// SQL: the text of their listing, apart from the name.
pub const DESCRIPTION: &str = "ifnull(s.store_description, v.description) || ifnull(s.tags, '')";

pub struct Scope<'a> {
    pub cx: &'a Cx,
    /// SQL: the conditions on the skill `s` and the version `v`.
    pub filter: &'a str,
    /// SQL: the `FROM` and `WHERE` of older versions that stand for their skill, for this caller.
    pub earlier: Option<String>,
    /// FTS5: what to add to a query, so that it reads fewer rows which the filter would refuse.
    pub narrowing: &'a str,
    /// The newest version that counts, so that a later page has the same order as the first. For a
    /// first page it starts out too high, and the first query lowers it, which saves a call.
    pub ceiling: Cell<Id>,
    pub bind: &'a dyn Fn(Sql) -> Sql,
}

impl Scope<'_> {
    pub fn narrowed(&self, query: String) -> String {
        query + self.narrowing
    }

    /// SQL: the newest listings that match the FTS5 query in `words`.
    pub fn matching(&self, columns: &str, words: &str, most: usize) -> String {
        format!(
            "SELECT {columns} FROM {INDEXED} WHERE search MATCH {words} AND search.rowid <= :ceiling
             AND {} ORDER BY search.rowid DESC LIMIT {most}",
            self.filter
        )
    }

    pub async fn all<T: DeserializeOwned>(&self, select: Sql) -> Result<Vec<T>> {
        self.cx.db().all((self.bind)(select).with("ceiling", &self.ceiling.get())).await
    }
}
