//! The registry's statements and migrations on a SQLite connection, for native hosts and tests.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, TransactionBehavior, params_from_iter};
use serde_json::Value;

use crate::ports::{DatabaseError, Row, Statement};

macro_rules! migrations {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../migrations/", $name)))),*]
    };
}

const MIGRATIONS: &[(&str, &str)] = migrations![
    "0001_people.sql",
    "0002_skills.sql",
    "0003_search.sql",
    "0004_agents.sql",
    "0005_restore.sql",
    "0006_safe_defaults.sql",
    "0007_capabilities.sql",
    "0008_origins_and_sets.sql",
    "0009_sign_in.sql",
    "0010_oauth.sql",
    "0011_review.sql",
    "0012_records.sql",
    "0013_finding.sql",
    "0014_log.sql",
    "0015_stems.sql",
    "0016_ordered_matches.sql",
];

/// The table of applied migrations, as Wrangler makes it, so that both hosts have one schema.
const LEDGER: &str = "CREATE TABLE IF NOT EXISTS d1_migrations (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT UNIQUE,
  applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL
)";

/// Turns foreign keys on, and applies the missing migrations, each in a transaction.
pub fn migrate(connection: &mut Connection) -> Result<(), DatabaseError> {
    connection.pragma_update(None, "foreign_keys", true)?;
    connection.execute_batch(LEDGER)?;
    let applied: Vec<String> = connection
        .prepare("SELECT name FROM d1_migrations")?
        .query_map([], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    if let Some(name) = applied.iter().find(|name| MIGRATIONS.iter().all(|known| known.0 != *name))
    {
        let why = format!("the data was written by a later Skillpin (it has {name})");
        return Err(DatabaseError::Other(why));
    }
    for (name, sql) in MIGRATIONS.iter().filter(|(name, _)| applied.iter().all(|it| it != name)) {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute_batch(sql)?;
        transaction.execute("INSERT INTO d1_migrations (name) VALUES (?)", [name])?;
        transaction.commit()?;
    }
    Ok(())
}

/// See [`crate::ports::Database::run`].
pub fn run(connection: &Connection, statement: &Statement) -> Result<Vec<Row>, DatabaseError> {
    rows(connection, statement).map_err(|error| match error.into() {
        DatabaseError::Constraint(_) if statement.is_condition => DatabaseError::ConditionFailed,
        error => error,
    })
}

/// See [`crate::ports::Database::batch`].
pub fn batch(
    connection: &mut Connection,
    statements: &[Statement],
) -> Result<Vec<Row>, DatabaseError> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let rows =
        statements.iter().try_fold(Vec::new(), |_, statement| run(&transaction, statement))?;
    transaction.commit()?;
    Ok(rows)
}

fn rows(connection: &Connection, statement: &Statement) -> rusqlite::Result<Vec<Row>> {
    let mut prepared = connection.prepare_cached(&statement.text)?;
    let values = params_from_iter(statement.values.iter().map(parameter));
    let rows = prepared.query_map(values, |row| {
        let columns: &rusqlite::Statement<'_> = row.as_ref();
        let column =
            |index| Ok((columns.column_name(index)?.to_owned(), json(row.get_ref(index)?)));
        (0..columns.column_count()).map(column).collect()
    })?;
    rows.collect()
}

fn parameter(value: &Value) -> ValueRef<'_> {
    match value {
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        _ => (value.as_i64().map(ValueRef::Integer))
            .or(value.as_f64().map(ValueRef::Real))
            .unwrap_or(ValueRef::Null),
    }
}

fn json(value: ValueRef<'_>) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(text) | ValueRef::Blob(text) => String::from_utf8_lossy(text).into(),
    }
}

impl From<rusqlite::Error> for DatabaseError {
    fn from(error: rusqlite::Error) -> Self {
        let cause = error.to_string();
        match error.sqlite_error_code() {
            Some(ErrorCode::ConstraintViolation) => Self::Constraint(cause),
            Some(
                ErrorCode::DiskFull
                | ErrorCode::SystemIoFailure
                | ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::OutOfMemory
                | ErrorCode::OperationInterrupted,
            ) => Self::Unavailable(cause),
            _ => Self::Other(cause),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn migrated() -> Connection {
        let mut connection = Connection::open_in_memory().unwrap();
        migrate(&mut connection).unwrap();
        connection
    }

    fn statement(text: &str, is_condition: bool) -> Statement {
        Statement { text: text.into(), values: Vec::new(), is_condition }
    }

    #[test]
    fn every_migration_file_is_listed() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations")).unwrap();
        let mut files: Vec<_> = folder.map(|entry| entry.unwrap().file_name()).collect();
        files.sort();
        assert_eq!(files, MIGRATIONS.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    }

    #[test]
    fn data_from_a_later_release_is_refused() {
        let mut connection = migrated();
        assert_eq!(migrate(&mut connection), Ok(()));
        connection.execute("INSERT INTO d1_migrations (name) VALUES ('9999_new.sql')", []).unwrap();
        let refusal = migrate(&mut connection);
        assert!(matches!(refusal, Err(DatabaseError::Other(why)) if why.contains("9999_new.sql")));
    }

    #[test]
    fn a_failed_condition_undoes_its_batch_and_is_told_from_other_constraints() {
        let mut connection = migrated();
        let add = statement("INSERT INTO accounts (name, created_at) VALUES ('ada', '')", false);
        let condition = statement("INSERT INTO broken_conditions SELECT 1", true);
        let failed = batch(&mut connection, &[add.clone(), condition]);
        assert_eq!(failed, Err(DatabaseError::ConditionFailed));
        assert_eq!(run(&connection, &add), Ok(Vec::new()));
        assert!(matches!(run(&connection, &add), Err(DatabaseError::Constraint(_))));
    }

    #[test]
    fn a_full_database_is_unavailable() {
        let connection = migrated();
        connection.pragma_update(None, "max_page_count", 1).unwrap();
        let large = "INSERT INTO accounts (name, created_at) VALUES ('a', hex(zeroblob(100000)))";
        let failed = run(&connection, &statement(large, false));
        assert!(matches!(failed, Err(DatabaseError::Unavailable(_))), "{failed:?}");
    }
}
