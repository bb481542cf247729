//! The D1 binding. Values cross as JSON text, since each call into JavaScript has its price.

use serde_json::{Map, Value};
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::{Array, JSON};
use worker::wasm_bindgen_futures::JsFuture;
use worker::worker_sys::{D1Database, D1PreparedStatement, D1Result};

use crate::error::Result;

#[derive(Clone)]
pub struct D1(D1Database);

/// SQL with numbered parameters, and a JSON array of their values.
#[derive(PartialEq, Eq)]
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
}

impl D1 {
    pub fn new(binding: worker::D1Database) -> Self {
        Self(binding.unchecked_into())
    }

    pub async fn run(&self, statement: &Statement) -> Result<JsValue, JsValue> {
        JsFuture::from(self.prepare(statement)?.run()?).await
    }

    /// One transaction, with a result for each statement.
    pub async fn batch(&self, statements: &[Statement]) -> Result<Array, JsValue> {
        let prepared: Result<Array, _> = statements.iter().map(|it| self.prepare(it)).collect();
        Ok(JsFuture::from(self.0.batch(prepared?)?).await?.unchecked_into())
    }

    fn prepare(&self, statement: &Statement) -> Result<D1PreparedStatement, JsValue> {
        self.0.prepare(&statement.text)?.bind(JSON::parse(&statement.values)?.unchecked_into())
    }
}

pub fn rows_of(result: JsValue) -> Result<Vec<Map<String, Value>>> {
    let rows = result.unchecked_into::<D1Result>().results()?.unwrap_or_default();
    Ok(serde_json::from_str(&String::from(JSON::stringify(&rows)?))?)
}
