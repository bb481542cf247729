//! The type that a value has. For a scalar without quotes, that depends on how it is spelt.

use super::{Node, Style, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Boolean,
    Number,
    Text,
    List,
    Map,
}

impl Type {
    /// Its name in a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Null => "empty",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Text => "text",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

impl Node {
    /// Its type under the core schema of YAML 1.2.
    pub fn type_of(&self) -> Type {
        match (&self.value, self.tag.as_deref()) {
            (Value::List(_), _) => Type::List,
            (Value::Map(_), _) => Type::Map,
            (_, Some("!!null")) => Type::Null,
            (_, Some("!!bool")) => Type::Boolean,
            (_, Some("!!int" | "!!float")) => Type::Number,
            (Value::Scalar(text), None) if self.style == Style::Plain => core_type(text),
            _ => Type::Text,
        }
    }
}

fn core_type(text: &str) -> Type {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Type::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Boolean,
        _ if is_core_number(text) => Type::Number,
        _ => Type::Text,
    }
}

fn is_core_number(text: &str) -> bool {
    let in_base = |prefix, radix| {
        let digits = text.strip_prefix(prefix).unwrap_or("");
        !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    in_base("0x", 16)
        || in_base("0o", 8)
        || matches!(text, ".nan" | ".NaN" | ".NAN")
        || matches!(unsigned, ".inf" | ".Inf" | ".INF")
        || is_decimal(unsigned)
}

fn is_decimal(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|digit| digit.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    whole.len() + fraction.len() > 0
        && !exponent.is_empty()
        && [whole, fraction, exponent].into_iter().all(digits)
}
