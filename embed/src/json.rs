//! Structured values, on their way to and from JavaScript.

use js_sys::TypeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the core's types have only text for keys")
}

/// Reads an argument that the caller knows as `what`.
pub fn read<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, TypeError> {
    serde_json::from_str(json).map_err(|error| {
        // The caller gave an object, so a position in its JSON would mean nothing.
        let position = format!(" at line {} column {}", error.line(), error.column());
        TypeError::new(&format!("{what}: {}", error.to_string().trim_end_matches(&position)))
    })
}
