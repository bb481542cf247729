//! Telling storage that is down for now from a call that is wrong.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::timer::within;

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
const LASTING: [&str; 9] = [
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

/// Waits for a call to storage, which may never answer: a local bucket on a full disk does not.
pub async fn answer_to<T>(patience: Duration, call: impl Future<Output = T>) -> Result<T> {
    let cause = || format!("no answer in {} seconds", patience.as_secs());
    within(patience, call).await.ok_or_else(|| Error::StorageDown { cause: cause() })
}

/// As [`answer_to`], for the bucket. No caller's input can make it refuse, so any error is an outage.
pub async fn patiently<T, E: Into<Error>>(
    patience: Duration,
    call: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    answer_to(patience, call).await?.map_err(|error| match error.into() {
        Error::Internal { cause } => Error::StorageDown { cause },
        error => error,
    })
}
