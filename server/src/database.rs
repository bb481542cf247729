//! The database port, on a SQLite file in WAL mode: one writer, and a pool of readers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::config::DbConfig;
use skillpin_registry::ports::{Database, DatabaseError, Row, Statement, async_trait};
use skillpin_registry::{Error, sqlite};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use crate::runtime::{blocking, cores};

/// `synchronous = FULL` syncs each commit, so that an acknowledged write survives a power cut.
const PRAGMAS: &str = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216; PRAGMA temp_store = MEMORY;";
const CACHED_STATEMENTS: usize = 128;
/// How many of SQLite's instructions run between two looks at the clock.
const STEPS_PER_CHECK: i32 = 100_000;

type Rows = Result<Vec<Row>, DatabaseError>;

pub struct Sqlite {
    writer: Arc<Pool>,
    readers: Arc<Pool>,
    /// Used on the threads that serve requests, so at most one for each is ever open.
    lookups: Pool,
    stall: Duration,
}

/// Connections, which are opened as they are needed.
struct Pool {
    file: PathBuf,
    idle: Mutex<Vec<Connection>>,
    permits: Arc<Semaphore>,
    fixed_plans: bool,
}

impl Sqlite {
    /// Creates or migrates the database.
    pub fn open(file: PathBuf, stall: Duration) -> anyhow::Result<Self> {
        let pool = |size| Pool {
            file: file.clone(),
            idle: Mutex::default(),
            permits: Arc::new(Semaphore::new(size)),
            fixed_plans: false,
        };
        let (writer, readers) = (Arc::new(pool(1)), Arc::new(pool(2 * cores())));
        (writer.with(sqlite::migrate).map_err(Error::from))
            .map_err(|error| anyhow!("{}", error.cause().unwrap_or_default()))
            .with_context(|| format!("cannot open {}", file.display()))?;
        Ok(Self { writer, readers, lookups: Pool { fixed_plans: true, ..pool(0) }, stall })
    }

    /// Runs `work` on a blocking thread. SQLite abandons it if it passes the time limit.
    async fn call(
        &self,
        pool: &Arc<Pool>,
        work: impl FnOnce(&mut Connection) -> Rows + Send + 'static,
    ) -> Rows {
        let unavailable =
            |error: Error| DatabaseError::Unavailable(error.cause().unwrap_or_default().into());
        let permit = timeout(self.stall, pool.permits.clone().acquire_owned()).await;
        let permit = permit.map_err(|_| unavailable(Error::storage_timeout()))?;
        let (pool, deadline) = (pool.clone(), Instant::now() + self.stall);
        let run = move || {
            let _permit = permit;
            pool.with(|connection| {
                connection
                    .progress_handler(STEPS_PER_CHECK, Some(move || Instant::now() > deadline))?;
                work(connection)
            })
        };
        blocking(self.stall, run).await.map_err(unavailable)?
    }
}

impl Pool {
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, DatabaseError>,
    ) -> Result<T, DatabaseError> {
        let idle = self.idle.lock().pop();
        let mut connection = idle.map_or_else(|| self.connect(), Ok)?;
        let result = work(&mut connection);
        // One whose rollback has failed is closed, which ends its transaction.
        if connection.is_autocommit() {
            self.idle.lock().push(connection);
        }
        result
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let connection = Connection::open(&self.file)?;
        connection.execute_batch(PRAGMAS)?;
        // Otherwise SQLite plans a statement again whenever its values are bound, which takes far
        // longer than a lookup.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, self.fixed_plans)?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        Ok(connection)
    }
}

#[async_trait(?Send)]
impl Database for Sqlite {
    async fn run(&self, statement: &Statement) -> Rows {
        if !statement.only_reads() {
            return self.batch(std::slice::from_ref(statement)).await;
        }
        let statement = statement.clone();
        self.call(&self.readers, move |connection| sqlite::run(connection, &statement)).await
    }

    async fn batch(&self, statements: &[Statement]) -> Rows {
        let statements = statements.to_vec();
        self.call(&self.writer, move |connection| sqlite::batch(connection, &statements)).await
    }

    /// Runs on the calling thread: a WAL reader never waits for the writer, and a lookup takes less
    /// time than a switch of threads.
    async fn lookup(&self, statement: &Statement) -> Rows {
        self.lookups.with(|connection| sqlite::run(connection, statement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_endless_query_is_abandoned_and_frees_its_connection() {
        let folder = tempfile::tempdir().unwrap();
        let database = Sqlite::open(folder.path().join("db"), Duration::from_secs(1)).unwrap();
        let statement =
            |text: &str| Statement { text: text.into(), values: Vec::new(), is_condition: false };
        let endless =
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
        let result = database.batch(&[statement(endless)]).await;
        assert!(matches!(result, Err(DatabaseError::Unavailable(_))), "{result:?}");
        assert_eq!(database.batch(&[statement("SELECT 1")]).await.unwrap().len(), 1);
    }
}
