//! Resolves a value's type. For an unquoted scalar, that depends on its spelling and the parser's
//! schema.

use super::{Node, Style, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Boolean,
    Number,
    Date,
    Text,
    List,
    Map,
}

impl Type {
    /// The type's name as it appears in a message.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Null => "empty",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Date => "a date",
            Self::Text => "text",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }
}

/// How a parser resolves the type of an unquoted scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Schema {
    /// The core schema of YAML 1.2.
    Core,
    /// StrictYAML.
    AllText,
    /// A program that deserializes into a string, and so gets any non-null scalar verbatim.
    TextOrNull,
    SerdeYaml,
    JsYaml4,
    JsYaml3,
    /// PyYAML.
    Yaml11,
}

impl Node {
    /// Its type under the core schema of YAML 1.2.
    pub fn type_of(&self) -> Type {
        self.type_in(Schema::Core)
    }

    pub fn type_in(&self, schema: Schema) -> Type {
        match (&self.value, self.tag.as_deref()) {
            (Value::List(_), _) => Type::List,
            (Value::Map(_), _) => Type::Map,
            (_, Some("!!null")) => Type::Null,
            (_, Some("!!bool")) if schema != Schema::TextOrNull => Type::Boolean,
            (_, Some("!!int" | "!!float")) if schema != Schema::TextOrNull => Type::Number,
            (Value::Scalar(text), None) if self.style == Style::Plain => schema.resolve(text),
            _ => Type::Text,
        }
    }

    /// Whether its tag names a number or a boolean, and its text is not one.
    pub fn contradicts_tag(&self) -> bool {
        let tagged = self.type_of();
        matches!(tagged, Type::Number | Type::Boolean)
            && self.scalar().is_some_and(|text| Schema::Core.resolve(text) != tagged)
    }

    /// The non-text type that some parser would give this node, if any.
    pub fn misread_as(&self) -> Option<Type> {
        let schemas = [Schema::Core, Schema::JsYaml4, Schema::Yaml11];
        schemas.into_iter().map(|schema| self.type_in(schema)).find(|found| *found != Type::Text)
    }

    pub fn is_true(&self) -> bool {
        self.type_of() == Type::Boolean
            && self.scalar().is_some_and(|text| text.eq_ignore_ascii_case("true"))
    }
}

pub(crate) fn is_standard_tag(tag: &str) -> bool {
    let names = [
        "str",
        "int",
        "float",
        "bool",
        "null",
        "seq",
        "map",
        "binary",
        "timestamp",
        "set",
        "omap",
        "pairs",
    ];
    tag == "!" || tag.strip_prefix("!!").is_some_and(|name| names.contains(&name))
}

impl Schema {
    fn resolve(self, text: &str) -> Type {
        let has_dates = matches!(self, Self::JsYaml4 | Self::JsYaml3 | Self::Yaml11);
        match text {
            _ if self == Self::AllText => Type::Text,
            "" | "~" | "null" | "Null" | "NULL" => Type::Null,
            _ if self == Self::TextOrNull => Type::Text,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Boolean,
            "yes" | "Yes" | "YES" | "no" | "No" | "NO" | "on" | "On" | "ON" | "off" | "Off"
            | "OFF"
                if self == Self::Yaml11 =>
            {
                Type::Boolean
            }
            _ if !text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => Type::Text,
            _ if self.is_number(text) => Type::Number,
            _ if has_dates && is_date(text) => Type::Date,
            _ => Type::Text,
        }
    }

    fn is_number(self, text: &str) -> bool {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let only =
            |text: &str, digits: &str| !text.is_empty() && text.chars().all(|c| digits.contains(c));
        let is_binary = unsigned.strip_prefix("0b").is_some_and(|digits| only(digits, "01"));
        let has_leading_zero =
            unsigned.len() > 1 && unsigned.starts_with('0') && only(unsigned, "0123456789");
        let is_grouped = || !text.ends_with('_') && is_core_number(&text.replace('_', ""));
        let is_sixtieth =
            |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok_and(|number| number < 60);
        let is_base_60 = || {
            unsigned.split_once(':').is_some_and(|(first, rest)| {
                only(first, "0123456789")
                    && !first.starts_with('0')
                    && rest.split(':').all(is_sixtieth)
            })
        };
        match self {
            Self::SerdeYaml => is_binary || is_core_number(text) && !has_leading_zero,
            Self::JsYaml4 => is_binary || is_grouped(),
            Self::JsYaml3 | Self::Yaml11 if has_leading_zero => only(unsigned, "01234567"),
            Self::JsYaml3 | Self::Yaml11 => {
                is_binary || is_base_60() || is_grouped() && !unsigned.starts_with("0o")
            }
            _ => is_core_number(text),
        }
    }
}

/// `2024-01-15`, alone or before a time of day.
fn is_date(text: &str) -> bool {
    let shape: String =
        text.chars().take(40).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let Some(rest) = shape.strip_prefix("0000-00-00") else { return false };
    let time = rest.strip_prefix(['T', 't', ' ']).and_then(|time| time.strip_prefix("00:00:00"));
    rest.is_empty() || time.is_some_and(|zone| zone.chars().all(|c| "0.:+-Z ".contains(c)))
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
