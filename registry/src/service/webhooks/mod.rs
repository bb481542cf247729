//! A publisher's webhooks. An audit event queues their deliveries in its own transaction.

mod deliveries;
mod manage;
mod send;

pub(super) use self::deliveries::expiring_deliveries;
pub use self::deliveries::{deliveries, ping, redeliver};
pub use self::manage::{create, delete, get, list, renew_secret};
pub(super) use self::send::deliver_due;
