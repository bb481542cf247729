//! Telling storage that is down for now from a call that is wrong.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::timer::within;

/// The cause that is given when a call passes its time limit.
pub const SILENT: &str = "no answer within SKILLPIN_STALL_SECONDS";
/// What D1 says of the faults that Cloudflare advises to retry.
const PASSING: [&str; 6] = [
    "Network connection lost",
    "storage caused object to be reset",
    "reset because its code was updated",
    "Cannot resolve D1 DB",
    "Replica disconnected from primary",
    "because client disconnected",
];
/// What it says when it is overloaded or full, which another call at once would not help.
const LASTING: [&str; 10] = [
    SILENT,
    "D1 DB is overloaded",
    "storage operation exceeded timeout",
    "exceeded its memory limit",
    "exceeded its CPU time limit",
    "Exceeded maximum DB size",
    "maximum account storage limit",
    "free tier daily row",
    "internal error; reference",
    "SQLITE_FULL",
];

#[derive(Debug, PartialEq, Eq)]
pub enum Outage {
    Passing,
    Lasting,
}

impl Outage {
    /// D1's errors have no codes, only their text. `None` if the statement is at fault.
    pub fn of_database(message: &str) -> Option<Self> {
        let any = |texts: &[&str]| texts.iter().any(|text| message.contains(text));
        any(&PASSING).then_some(Self::Passing).or(any(&LASTING).then_some(Self::Lasting))
    }
}

/// Waits for a call to the bucket, which may never answer: a local one on a full disk does not. No
/// caller's input can make it refuse, so any error is an outage.
pub async fn patiently<T, E: Into<Error>>(
    patience: Duration,
    call: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    let outcome = within(patience, call).await;
    let outcome = outcome.ok_or_else(|| Error::StorageDown { cause: SILENT.into() })?;
    outcome.map_err(|error| match error.into() {
        Error::Internal { cause } => Error::StorageDown { cause },
        error => error,
    })
}
