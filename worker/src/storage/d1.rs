//! The D1 binding. Values cross as JSON text, since each call into JavaScript has its price.

use std::time::Duration;

use serde_json::{Map, Value};
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::{Array, JSON, Promise};
use worker::wasm_bindgen_futures::JsFuture;
use worker::worker_sys::{D1Database, D1PreparedStatement, D1Result};

use super::outage::SILENT;
use crate::error::Result;
use crate::timer::within;

#[derive(Clone)]
pub struct D1 {
    binding: D1Database,
    patience: Duration,
}

/// SQL with numbered parameters, and a JSON array of their values.
#[derive(Clone, PartialEq, Eq)]
pub struct Statement {
    text: String,
    values: String,
}

impl Statement {
    pub fn new(text: String, values: Vec<&Value>) -> Self {
        let parameter = |value: &Value| match value {
            Value::Bool(on) => u8::from(*on).into(),
            Value::Array(_) | Value::Object(_) => value.to_string().into(),
            plain => plain.clone(),
        };
        Self { text, values: Value::Array(values.into_iter().map(parameter).collect()).to_string() }
    }

    /// Whether running it twice is surely the same as running it once.
    pub fn only_reads(&self) -> bool {
        let mut words = self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let writes = |word| matches!(word, "INSERT" | "UPDATE" | "DELETE" | "REPLACE");
        matches!(words.find(|word| !word.is_empty()), Some("SELECT" | "WITH")) && !words.any(writes)
    }
}

impl D1 {
    pub fn new(binding: worker::D1Database, patience: Duration) -> Self {
        Self { binding: binding.unchecked_into(), patience }
    }

    pub async fn run(&self, statement: &Statement) -> Result<JsValue, JsValue> {
        self.wait(self.prepare(statement)?.run()?).await
    }

    /// One transaction, with a result for each statement.
    pub async fn batch(&self, statements: &[Statement]) -> Result<Array, JsValue> {
        let prepared: Result<Array, _> = statements.iter().map(|it| self.prepare(it)).collect();
        Ok(self.wait(self.binding.batch(prepared?)?).await?.unchecked_into())
    }

    async fn wait(&self, call: Promise) -> Result<JsValue, JsValue> {
        within(self.patience, JsFuture::from(call)).await.unwrap_or_else(|| Err(SILENT.into()))
    }

    fn prepare(&self, statement: &Statement) -> Result<D1PreparedStatement, JsValue> {
        self.binding
            .prepare(&statement.text)?
            .bind(JSON::parse(&statement.values)?.unchecked_into())
    }
}

pub fn rows_of(result: JsValue) -> Result<Vec<Map<String, Value>>> {
    let rows = result.unchecked_into::<D1Result>().results()?.unwrap_or_default();
    Ok(serde_json::from_str(&String::from(JSON::stringify(&rows)?))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_that_may_write_is_not_taken_for_a_read() {
        let only_reads = |text: &str| Statement::new(text.into(), Vec::new()).only_reads();
        assert!(only_reads(" SELECT deleted_at FROM a"));
        assert!(only_reads("WITH b AS (SELECT 1) SELECT * FROM b"));
        assert!(!only_reads("WITH b AS (SELECT 1)DELETE FROM a"));
        assert!(!only_reads("INSERT INTO a SELECT 1"));
    }
}
