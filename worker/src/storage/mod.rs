//! D1 and R2.

mod bucket;
mod d1;
mod database;
mod outage;
mod pool;
mod spool;
mod sql;
pub mod warm;

pub use bucket::{Bucket, Object};
pub use database::{Database, Db};
pub use outage::patiently;
pub use spool::Spool;
pub use sql::Sql;
pub(crate) use sql::sql;

/// The key of a row.
pub type Id = u64;
