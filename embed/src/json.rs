//! Serializes values for JavaScript. Nothing comes back as JSON, because a JSON parser would add
//! too much to the wasm.

use serde::Serialize;

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("the core's types have only text for keys")
}
