//! Structured values, on their way to JavaScript. None come back as JSON: its reader is large.

use serde::Serialize;

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the core's types have only text for keys")
}
