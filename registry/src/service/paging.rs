//! Cursor pagination, newest first.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use skillpin_api::{Page, PageQuery};

use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::MOST_PER_PAGE;
use crate::storage::{Id, Sql};

/// Greater than every id, and still a safe integer in JavaScript.
pub const MAX_ID: Id = (1 << 53) - 1;

#[derive(Deserialize)]
struct Row<T> {
    cursor: Id,
    #[serde(flatten)]
    item: T,
}

/// Fetches one page. `select` must return up to `:limit` rows whose `cursor` column is below
/// `:before`, in descending order.
pub async fn page<T: DeserializeOwned>(cx: &Cx, select: Sql, query: &PageQuery) -> Result<Page<T>> {
    page_of(cx, select, query, size(query.limit, MOST_PER_PAGE)).await
}

/// As [`page`], with `size` in place of the query's limit.
pub async fn page_of<T: DeserializeOwned>(
    cx: &Cx,
    select: Sql,
    query: &PageQuery,
    size: usize,
) -> Result<Page<T>> {
    let before = query.cursor.as_deref().map_or(Ok(MAX_ID), id)?;
    let mut rows: Vec<Row<T>> =
        cx.db().all(select.with("before", &before).with("limit", &(size + 1))).await?;
    let next_cursor = cut(&mut rows, size).map(|last| last.cursor.to_string());
    Ok(Page { items: rows.into_iter().map(|row| row.item).collect(), next_cursor })
}

pub fn size(asked: Option<u32>, default: u32) -> usize {
    asked.unwrap_or(default).clamp(1, MOST_PER_PAGE) as usize
}

/// Truncates `rows` to `size`. Returns the last remaining row if there is another page.
pub fn cut<T>(rows: &mut Vec<T>, size: usize) -> Option<&T> {
    let more = rows.len() > size;
    rows.truncate(size);
    rows.last().filter(|_| more)
}

pub fn id(text: &str) -> Result<Id> {
    text.parse().ok().filter(|id| *id <= MAX_ID).ok_or_else(wrong_cursor)
}

pub fn wrong_cursor() -> Error {
    Error::bad_request(
        "The cursor is not one that this list gave. Start again from its first page.",
    )
}
