//! The registry's ports, in memory.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use rusqlite::Connection;
use rusqlite::limits::Limit;
use skillpin_core::Package;
use skillpin_registry::ports::log::Entry;
use skillpin_registry::ports::{
    Blobs, BodyMeter, ByteStream, Database, DatabaseError, Keys, Lease, Log, RequestBody, Row,
    Runtime, Statement, Upload, WhenFull, async_trait,
};
use skillpin_registry::time::Time;
use skillpin_registry::{Result, sqlite};

use super::faults::{Hook, yield_now};
use super::network::Servers;

/// D1's documented limits, so that SQL which passes here also runs there.
const D1_LIMITS: [(Limit, i32); 6] = [
    (Limit::SQLITE_LIMIT_VARIABLE_NUMBER, 100),
    (Limit::SQLITE_LIMIT_SQL_LENGTH, 100_000),
    (Limit::SQLITE_LIMIT_LENGTH, 2_000_000),
    (Limit::SQLITE_LIMIT_FUNCTION_ARG, 32),
    (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 50),
    (Limit::SQLITE_LIMIT_COLUMN, 100),
];
/// Where the clock starts: 2026-01-01.
const START: Duration = Duration::from_secs(1_767_225_600);
/// Bodies come in chunks of this size, which lines up with no block of a tar file.
const CHUNK_BYTES: usize = 50_001;

/// The database, the blobs, the clock and the log. They outlive a restart of the registry.
pub struct Memory {
    pub connection: Mutex<Connection>,
    pub blobs: Mutex<BTreeMap<String, Bytes>>,
    /// The time since 1970.
    pub clock: Mutex<Duration>,
    pub log: Mutex<Vec<String>>,
    pub network: Arc<Servers>,
    pub hook: Hook,
}

impl Memory {
    pub fn new() -> Self {
        let mut connection = Connection::open_in_memory().unwrap();
        connection.set_prepared_statement_cache_capacity(256);
        for (limit, most) in D1_LIMITS {
            connection.set_limit(limit, most).unwrap();
        }
        sqlite::migrate(&mut connection).unwrap();
        Self {
            connection: Mutex::new(connection),
            blobs: Mutex::default(),
            clock: Mutex::new(START),
            log: Mutex::default(),
            network: Arc::default(),
            hook: Hook::default(),
        }
    }

    /// Runs one call to the blobs, through the hook.
    async fn with_blobs<T>(
        &self,
        name: &'static str,
        call: impl FnOnce(&mut BTreeMap<String, Bytes>) -> T,
    ) -> Result<T> {
        let outcome = self.hook.intercept(name, || Ok(call(&mut self.blobs.lock()))).await;
        outcome.map_err(|_| skillpin_registry::Error::storage_down(name))
    }

    async fn slice(&self, key: &str, range: Range<u64>) -> Result<Option<Bytes>> {
        assert!(!range.is_empty(), "the port takes no empty range");
        let range = range.start as usize..range.end as usize;
        self.with_blobs("blobs.get", |blobs| Some(blobs.get(key)?.slice(range))).await
    }
}

#[async_trait(?Send)]
impl Database for Memory {
    async fn run(&self, statement: &Statement) -> Result<Vec<Row>, DatabaseError> {
        self.hook.intercept("db.run", || sqlite::run(&self.connection.lock(), statement)).await
    }

    async fn batch(&self, statements: &[Statement]) -> Result<Vec<Row>, DatabaseError> {
        let batch = || sqlite::batch(&mut self.connection.lock(), statements);
        self.hook.intercept("db.batch", batch).await
    }
}

#[async_trait(?Send)]
impl Blobs for Memory {
    async fn replace(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        let bytes = Bytes::copy_from_slice(package.bytes());
        self.with_blobs("blobs.put", |blobs| drop(blobs.insert(key.into(), bytes))).await
    }

    /// Keeps an existing object, as the Worker does. Its two calls leave more room for a race.
    async fn put(&self, key: &str, package: &Arc<Package>) -> Result<()> {
        if self.size(key).await?.is_some() { Ok(()) } else { self.replace(key, package).await }
    }

    async fn size(&self, key: &str) -> Result<Option<u64>> {
        self.with_blobs("blobs.size", |blobs| Some(blobs.get(key)?.len() as u64)).await
    }

    async fn read(&self, key: &str, range: Range<u64>) -> Result<Option<Vec<u8>>> {
        Ok(self.slice(key, range).await?.map(Vec::from))
    }

    async fn stream(&self, key: &str, range: Range<u64>) -> Result<Option<Box<dyn ByteStream>>> {
        let Some(bytes) = self.slice(key, range).await? else { return Ok(None) };
        let chunks: Vec<_> = bytes.chunks(CHUNK_BYTES).map(|it| Ok(bytes.slice_ref(it))).collect();
        Ok(Some(Box::new(futures_util::stream::iter(chunks))))
    }

    async fn list(&self, prefix: &str, after: &str, limit: usize) -> Result<Keys> {
        self.with_blobs("blobs.list", |blobs| {
            let mut rest = blobs.keys().filter(|key| key.starts_with(prefix) && ***key > *after);
            Keys { keys: rest.by_ref().take(limit).cloned().collect(), more: rest.next().is_some() }
        })
        .await
    }

    async fn remove(&self, keys: Vec<String>) -> Result<()> {
        assert!(keys.len() <= 1000, "the port takes at most 1,000 keys");
        self.with_blobs("blobs.remove", |blobs| blobs.retain(|key, _| !keys.contains(key))).await
    }
}

#[async_trait(?Send)]
impl Runtime for Memory {
    /// Each reading is a millisecond after the last, so no two requests have the same time.
    fn now(&self) -> Time {
        let mut clock = self.clock.lock();
        *clock += Duration::from_millis(1);
        Time::from_millis(clock.as_millis() as f64)
    }

    async fn sleep(&self, time: Duration) {
        *self.clock.lock() += time;
        yield_now().await;
    }

    async fn reserve(&self, _: u64, _: WhenFull) -> Result<Box<dyn Lease>> {
        Ok(Box::new(Unlimited))
    }
}

impl Log for Memory {
    fn write(&self, entry: &Entry<'_>) {
        self.log.lock().push(serde_json::to_string(entry).unwrap());
    }
}

struct Unlimited;

impl Lease for Unlimited {
    fn resize(&mut self, _: u64) -> Result<()> {
        Ok(())
    }
}

/// A request's body.
#[derive(Default)]
pub struct SentBody {
    pub bytes: Vec<u8>,
    /// Whether the client stops sending before the end, and keeps its connection open.
    pub stalls: bool,
}

#[async_trait(?Send)]
impl RequestBody for SentBody {
    async fn read(&self, mut meter: BodyMeter) -> Result<Vec<u8>> {
        for chunk in self.bytes.chunks(CHUNK_BYTES) {
            yield_now().await;
            meter.count(Some(chunk.len()))?;
        }
        if self.stalls {
            std::future::pending::<()>().await;
        }
        meter.count(None)?;
        Ok(self.bytes.clone())
    }

    async fn upload(&self, meter: BodyMeter) -> Result<Upload> {
        Ok(Upload { bytes: self.read(meter).await?, lease: Box::new(Unlimited) })
    }
}

#[test]
fn sql_that_d1_would_refuse_fails() {
    let connection = Memory::new().connection.into_inner();
    assert!(connection.prepare("SELECT ?100").is_ok());
    assert!(connection.prepare("SELECT ?101").is_err());
}
