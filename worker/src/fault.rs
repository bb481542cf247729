//! Turning JavaScript's errors into the registry's.

use std::time::Duration;

use skillpin_registry::{Error, Result};

use crate::timer::within;

pub fn describe(error: impl Into<worker::Error>) -> String {
    format!("{:?}", error.into())
}

pub fn internal(error: impl Into<worker::Error>) -> Error {
    Error::internal(describe(error))
}

/// Waits for a call to R2, which may never answer: a local bucket on a full disk does not. No
/// caller's input can make R2 refuse, so any error is an outage.
pub async fn r2_call<T, E: Into<worker::Error>>(
    timeout: Duration,
    call: impl Future<Output = Result<T, E>>,
) -> Result<T> {
    let result = within(timeout, call).await.ok_or_else(Error::storage_timeout)?;
    result.map_err(|error| Error::storage_down(describe(error)))
}
