//! The database and the bucket as the services use them, and the caches in front of them.

mod alarm;
mod bucket;
mod database;
mod names;
mod open;
mod pending;
mod runs;
mod slots;
mod sql;
mod warm;

pub use alarm::Alarm;
pub use bucket::{Bucket, Object};
pub use database::Db;
pub use names::{PUBLISHER_ID, SKILL_ID};
pub use open::OpenPackages;
pub use pending::{Asked, Fetched, PendingFetches, Tally};
pub use runs::Runs;
pub use slots::UploadSlots;
pub use sql::Sql;
pub(crate) use sql::sql;
pub use warm::{Coding, WarmCache, gzip};

/// A row's primary key.
pub type Id = u64;

/// SQL: whether a restore is in progress.
pub const RESTORING: &str = "EXISTS (SELECT 1 FROM restore WHERE id = 1 AND restored < records)";
