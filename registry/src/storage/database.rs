//! Running SQL, and reading rows into types.
//!
//! SQLite has no booleans or structures, so a column declares them in its name:
//! `flag AS "flag:bool"` and `hosts AS "hosts:json"`.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Id;
use super::sql::Sql;
use crate::error::{Error, Result};
use crate::ports::{Database, DatabaseError, Log, Row, Runtime, Statement};
use crate::time::Time;

/// The average wait before each retry of a read.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(200)];

/// The database as one request uses it: any statement may name `:now` and `:account`.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    pub database: &'a dyn Database,
    pub runtime: &'a dyn Runtime,
    pub log: &'a dyn Log,
    pub now: Time,
    pub account: Option<Id>,
}

/// The result of one statement.
pub struct Rows(Vec<Row>);

impl Db<'_> {
    pub async fn all<T: DeserializeOwned>(self, sql: Sql) -> Result<Vec<T>> {
        self.run(sql).await?.all()
    }

    pub async fn first<T: DeserializeOwned>(self, sql: Sql) -> Result<Option<T>> {
        Ok(self.all(sql).await?.into_iter().next())
    }

    pub async fn value<T: DeserializeOwned>(self, sql: Sql) -> Result<Option<T>> {
        self.run(sql).await?.value()
    }

    pub async fn run(self, sql: Sql) -> Result<Rows> {
        let statement = self.prepare(&sql);
        self.retrying(|| statement.only_reads(), async || self.database.run(&statement).await).await
    }

    /// As [`Self::all`], through [`Database::lookup`].
    pub async fn lookup<T: DeserializeOwned>(self, sql: Sql) -> Result<Vec<T>> {
        let statement = self.prepare(&sql);
        self.retrying(|| true, async || self.database.lookup(&statement).await).await?.all()
    }

    /// Runs the statements in one transaction, and returns the rows of the last. A failed
    /// [`Sql::or_abort`] is [`Error::Conflict`].
    pub async fn batch(self, statements: Vec<Sql>) -> Result<Rows> {
        if statements.is_empty() {
            return Ok(Rows(Vec::new()));
        }
        let prepared: Vec<_> = statements.into_iter().map(|sql| self.prepare(&sql)).collect();
        let run = async || self.database.batch(&prepared).await;
        self.retrying(|| prepared.iter().all(Statement::only_reads), run).await
    }

    /// As [`Self::batch`], for bookkeeping that must not fail a request. Logs an error as `event`.
    pub async fn batch_or_log(self, event: &str, statements: Vec<Sql>) {
        if let Err(error) = self.batch(statements).await {
            self.log.error(event, &error);
        }
    }

    fn prepare(self, sql: &Sql) -> Statement {
        sql.to_statement(|name| match name {
            "now" => Some(self.now.text().into()),
            "account" => Some(self.account.into()),
            _ => None,
        })
    }

    /// Retries a read after a transient fault. A write is never retried: it may have been applied,
    /// and only its response lost.
    async fn retrying(
        self,
        only_reads: impl Fn() -> bool,
        call: impl AsyncFn() -> Result<Vec<Row>, DatabaseError>,
    ) -> Result<Rows> {
        let mut delays = RETRY_DELAYS.into_iter();
        loop {
            match (call().await, delays.next()) {
                (Err(DatabaseError::Transient(_)), Some(delay)) if only_reads() => {
                    let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
                    self.runtime.sleep(delay.mul_f64(0.5 + jitter)).await;
                }
                (result, _) => return Ok(Rows(result?)),
            }
        }
    }
}

impl Rows {
    /// Returns the first row's only column. `None` if there is no row or the value is `NULL`.
    pub fn value<T: DeserializeOwned>(self) -> Result<Option<T>> {
        let value = self.0.into_iter().flat_map(Map::into_values).next();
        Ok(serde_json::from_value(value.unwrap_or_default())?)
    }

    pub fn all<T: DeserializeOwned>(self) -> Result<Vec<T>> {
        self.0.into_iter().map(|row| Ok(serde_json::from_value(typed(row)?)?)).collect()
    }

    /// Returns the row of a statement that always produces one.
    pub fn one<T: DeserializeOwned>(self) -> Result<T> {
        self.all()?.pop().ok_or_else(|| Error::internal("a statement gave no row"))
    }
}

fn typed(row: Row) -> Result<Value> {
    let column = |(name, value): (String, Value)| {
        Ok(match (name.split_once(':'), &value) {
            (None, _) => (name, value),
            (Some((name, "bool")), _) => (name.into(), Value::Bool(value == 1)),
            (Some((name, _)), Value::String(text)) => (name.into(), serde_json::from_str(text)?),
            (Some((name, _)), _) => (name.into(), value),
        })
    };
    row.into_iter().map(column).collect::<Result<_>>().map(Value::Object)
}
