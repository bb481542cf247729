//! Serializes the YAML tree as JSON-compatible data.

use serde::{Serialize, Serializer};

use super::{Node, Type, Value};

/// Keys become strings, and so do numbers that JSON cannot represent.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match (&self.value, self.type_of()) {
            (Value::List(items), _) => to.collect_seq(items.iter()),
            (Value::Map(pairs), _) => to.collect_map(
                pairs.iter().map(|(key, value)| (key.scalar().unwrap_or_default(), value)),
            ),
            (_, Type::Null) => to.serialize_unit(),
            (_, Type::Boolean) => to.serialize_bool(self.is_true()),
            (Value::Scalar(text), Type::Number) => match (integer(text), text.parse::<f64>()) {
                (Some(whole), _) => to.serialize_i64(whole),
                (_, Ok(number)) if number.is_finite() => to.serialize_f64(number),
                _ => to.serialize_str(text),
            },
            (Value::Scalar(text), _) => to.serialize_str(text),
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (text, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}
