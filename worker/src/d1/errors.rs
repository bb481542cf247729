//! Gives D1's errors their types. D1 has no error codes, so this is the one place that reads the
//! text of a database error.

use skillpin_registry::Error;
use skillpin_registry::ports::DatabaseError;

/// The name of the constraint that a failed condition violates.
const CONDITION: &str = "broken_condition";
/// The errors that Cloudflare advises to retry.
const TRANSIENT: [&str; 6] = [
    "Network connection lost",
    "storage caused object to be reset",
    "reset because its code was updated",
    "Cannot resolve D1 DB",
    "Replica disconnected from primary",
    "because client disconnected",
];
/// The errors for being overloaded or full, which an immediate retry would not help.
const UNAVAILABLE: [&str; 10] = [
    Error::TIMED_OUT,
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

pub fn classify(message: String) -> DatabaseError {
    let has = |texts: &[&str]| texts.iter().any(|text| message.contains(text));
    if has(&TRANSIENT) {
        DatabaseError::Transient(message)
    } else if has(&UNAVAILABLE) {
        DatabaseError::Unavailable(message)
    } else if has(&[CONDITION]) {
        DatabaseError::ConditionFailed
    } else if has(&["SQLITE_CONSTRAINT"]) {
        DatabaseError::Constraint(message)
    } else {
        DatabaseError::Other(message)
    }
}
