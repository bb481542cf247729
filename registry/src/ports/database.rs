//! A SQLite database with foreign keys on and FTS5, migrated with `registry/migrations`.

use async_trait::async_trait;
use serde_json::{Map, Value};

use crate::error::Error;

/// A row, by column name. Its values are numbers, strings or null.
pub type Row = Map<String, Value>;

/// SQL with numbered parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub text: String,
    /// Numbers, strings or null.
    pub values: Vec<Value>,
    /// Whether it asserts a condition, by violating a constraint when the condition is false.
    pub is_condition: bool,
}

/// Why a call failed. The strings are for the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DatabaseError {
    /// A statement with [`Statement::is_condition`] failed.
    ConditionFailed,
    /// Any other statement violated a constraint.
    Constraint(String),
    /// A transient fault, such as a lost connection. An immediate retry may work.
    Transient(String),
    /// The database is overloaded, full or not answering.
    Unavailable(String),
    Other(String),
}

#[async_trait(?Send)]
pub trait Database: Send + Sync {
    async fn run(&self, statement: &Statement) -> Result<Vec<Row>, DatabaseError>;

    /// Runs the statements in one transaction, and returns the rows of the last.
    async fn batch(&self, statements: &[Statement]) -> Result<Vec<Row>, DatabaseError>;

    /// As [`Self::run`], for a quick indexed read that nearly every request makes. It must see every
    /// write that finished before it was called.
    async fn lookup(&self, statement: &Statement) -> Result<Vec<Row>, DatabaseError> {
        self.run(statement).await
    }
}

impl From<DatabaseError> for Error {
    fn from(error: DatabaseError) -> Self {
        match error {
            DatabaseError::ConditionFailed => Self::Conflict,
            DatabaseError::Constraint(cause) => Self::Constraint { cause },
            DatabaseError::Transient(cause) | DatabaseError::Unavailable(cause) => {
                Self::StorageDown { cause }
            }
            DatabaseError::Other(cause) => Self::Internal { cause },
        }
    }
}

impl Statement {
    /// Whether it is certainly read-only.
    pub fn only_reads(&self) -> bool {
        let mut words = self.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let writes = |word| matches!(word, "INSERT" | "UPDATE" | "DELETE" | "REPLACE");
        matches!(words.find(|word| !word.is_empty()), Some("SELECT" | "WITH")) && !words.any(writes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_that_may_write_is_not_taken_for_a_read() {
        let only_reads = |text: &str| {
            Statement { text: text.into(), values: Vec::new(), is_condition: false }.only_reads()
        };
        assert!(only_reads(" SELECT deleted_at FROM a"));
        assert!(only_reads("WITH b AS (SELECT 1) SELECT * FROM b"));
        assert!(!only_reads("WITH b AS (SELECT 1)DELETE FROM a"));
        assert!(!only_reads("INSERT INTO a SELECT 1"));
    }
}
