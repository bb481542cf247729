//! Running SQL on D1, and reading rows into types.
//!
//! SQLite has no booleans or structures, so a column says that it holds one by its name:
//! `flag AS "flag:bool"` and `hosts AS "hosts:json"`.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use wasm_bindgen::JsValue;
use worker::D1Database;
use worker::js_sys::Math;

use super::d1::{D1, Statement, rows_of};
use super::outage::Outage;
use super::pool::Pool;
use super::{Id, Sql};
use crate::error::{Error, Result};
use crate::log;
use crate::time::Time;
use crate::timer::Timer;

/// The name of the constraint that [`Sql::or_abort`] breaks.
const BROKEN_CONDITION: &str = "broken_condition";
/// About how long a read waits before each further try.
const PAUSES: [Duration; 2] = [Duration::from_millis(40), Duration::from_millis(200)];

pub struct Database {
    d1: D1,
    pool: Pool,
}

/// The database as one request uses it: any statement may name `:now` and `:account`.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    database: &'a Database,
    now: Time,
    account: Option<Id>,
}

/// What one statement gave.
pub struct Rows(Vec<Map<String, Value>>);

impl Database {
    pub fn new(d1: D1Database, patience: Duration) -> Self {
        Self { d1: D1::new(d1, patience), pool: Pool::default() }
    }

    pub fn at(&self, now: Time, account: Option<Id>) -> Db<'_> {
        Db { database: self, now, account }
    }

    /// After a passing fault, a call that `only_reads` is made again. A write is not: its reply may
    /// have been all that was lost.
    async fn call(
        &self,
        only_reads: impl Fn() -> bool,
        call: impl AsyncFn() -> Result<JsValue, JsValue>,
    ) -> Result<Rows> {
        let mut pauses = PAUSES.into_iter();
        loop {
            let cause = match call().await.map_err(Error::from) {
                Ok(result) => return rows_of(result).map(Rows),
                Err(Error::Internal { cause }) => cause,
                Err(error) => return Err(error),
            };
            match (Outage::of_database(&cause), pauses.next()) {
                (Some(Outage::Passing), Some(pause)) if only_reads() => {
                    Timer::new(pause.mul_f64(0.5 + Math::random())).await;
                }
                (Some(_), _) => return Err(Error::StorageDown { cause }),
                (None, _) if cause.contains(BROKEN_CONDITION) => return Err(Error::Conflict),
                (None, _) => return Err(Error::Internal { cause }),
            }
        }
    }
}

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
        let statement = self.prepare(sql);
        let run = async || self.database.d1.run(&statement).await;
        self.database.call(|| statement.only_reads(), run).await
    }

    /// As [`Self::all`], for a quick read that nearly every request makes: see [`Pool`].
    pub async fn pooled<T: DeserializeOwned>(self, sql: Sql) -> Result<Vec<T>> {
        let (Database { d1, pool }, statement) = (self.database, self.prepare(sql));
        self.database.call(|| true, async || pool.read(d1, self.now, &statement).await).await?.all()
    }

    /// Runs all of the statements or none, and gives the rows of the last. A broken
    /// [`Sql::or_abort`] is [`Error::Conflict`].
    pub async fn batch(self, statements: Vec<Sql>) -> Result<Rows> {
        if statements.is_empty() {
            return Ok(Rows(Vec::new()));
        }
        let prepared: Vec<_> = statements.into_iter().map(|sql| self.prepare(sql)).collect();
        let run = async || Ok(self.database.d1.batch(&prepared).await?.at(-1));
        self.database.call(|| prepared.iter().all(Statement::only_reads), run).await
    }

    /// As [`Self::batch`], for bookkeeping that must not fail a request. A fault is logged as `event`.
    pub async fn note(self, event: &str, statements: Vec<Sql>) {
        if let Err(error) = self.batch(statements).await {
            log::error(event, error.cause().unwrap_or(error.code()));
        }
    }

    fn prepare(self, sql: Sql) -> Statement {
        let sql = sql.with("now", &self.now.text()).with("account", &self.account);
        let (text, values) = sql.numbered();
        Statement::new(text, values)
    }
}

impl Rows {
    /// The only column of the first row, unless there is no row or it is `NULL`.
    pub fn value<T: DeserializeOwned>(self) -> Result<Option<T>> {
        let value = self.0.into_iter().flat_map(Map::into_values).next();
        Ok(serde_json::from_value(value.unwrap_or_default())?)
    }

    pub fn all<T: DeserializeOwned>(self) -> Result<Vec<T>> {
        self.0.into_iter().map(|row| Ok(serde_json::from_value(typed(row)?)?)).collect()
    }

    /// The row of a statement that always gives one.
    pub fn one<T: DeserializeOwned>(self) -> Result<T> {
        self.all()?.pop().ok_or_else(|| Error::internal("a statement gave no row"))
    }
}

fn typed(row: Map<String, Value>) -> Result<Value> {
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
