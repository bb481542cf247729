//! The database port, on D1.

mod binding;
mod errors;
mod pool;

use std::time::Duration;

use skillpin_registry::ports::{Database, DatabaseError, Row, Statement, async_trait};
use wasm_bindgen::JsValue;
use worker::send::SendWrapper;

use self::binding::{Binding, rows_of};
use self::pool::Pool;
use crate::fault::describe;

pub struct D1 {
    binding: Binding,
    pool: SendWrapper<Pool>,
}

impl D1 {
    pub fn new(database: worker::D1Database, timeout: Duration) -> Self {
        Self { binding: Binding::new(database, timeout), pool: SendWrapper::new(Pool::default()) }
    }
}

#[async_trait(?Send)]
impl Database for D1 {
    async fn run(&self, statement: &Statement) -> Result<Vec<Row>, DatabaseError> {
        typed(self.binding.run(statement).await)
    }

    async fn batch(&self, statements: &[Statement]) -> Result<Vec<Row>, DatabaseError> {
        typed(self.binding.batch(statements).await.map(|results| results.at(-1)))
    }

    async fn lookup(&self, statement: &Statement) -> Result<Vec<Row>, DatabaseError> {
        typed(self.pool.read(&self.binding, statement).await)
    }
}

fn typed(result: Result<JsValue, JsValue>) -> Result<Vec<Row>, DatabaseError> {
    result.and_then(rows_of).map_err(|thrown| errors::classify(describe(thrown)))
}
