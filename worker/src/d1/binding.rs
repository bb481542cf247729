//! Calls to D1. Values cross as JSON text, since each call into JavaScript is costly.

use std::time::Duration;

use skillpin_registry::Error;
use skillpin_registry::ports::{Row, Statement};
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::{Array, JSON, Promise};
use worker::wasm_bindgen_futures::JsFuture;
use worker::worker_sys::{D1Database, D1PreparedStatement, D1Result};

use crate::timer::within;

#[derive(Clone)]
pub struct Binding {
    database: D1Database,
    timeout: Duration,
}

impl Binding {
    pub fn new(database: worker::D1Database, timeout: Duration) -> Self {
        Self { database: database.unchecked_into(), timeout }
    }

    pub async fn run(&self, statement: &Statement) -> Result<JsValue, JsValue> {
        self.wait(self.prepare(statement)?.run()?).await
    }

    /// One transaction, with a result for each statement.
    pub async fn batch(&self, statements: &[Statement]) -> Result<Array, JsValue> {
        let prepared: Result<Array, _> = statements.iter().map(|it| self.prepare(it)).collect();
        Ok(self.wait(self.database.batch(prepared?)?).await?.unchecked_into())
    }

    async fn wait(&self, call: Promise) -> Result<JsValue, JsValue> {
        within(self.timeout, JsFuture::from(call))
            .await
            .unwrap_or_else(|| Err(Error::TIMED_OUT.into()))
    }

    fn prepare(&self, statement: &Statement) -> Result<D1PreparedStatement, JsValue> {
        let values = serde_json::to_string(&statement.values).expect("values are plain data");
        self.database.prepare(&statement.text)?.bind(JSON::parse(&values)?.unchecked_into())
    }
}

pub fn rows_of(result: JsValue) -> Result<Vec<Row>, JsValue> {
    let rows = result.unchecked_into::<D1Result>().results()?.unwrap_or_default();
    let rows = serde_json::from_str(&String::from(JSON::stringify(&rows)?));
    rows.map_err(|_| "D1 returned rows that cannot be read".into())
}
