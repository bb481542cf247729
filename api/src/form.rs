//! Reading the same types from JSON, from a query and from an HTML form.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

/// A form sends a field that was left empty as `name=`, which means that it was not given.
pub(crate) fn optional<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let text = Option::<String>::deserialize(from)?;
    let given = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
    given.map(|text| T::deserialize(text.into_deserializer())).transpose()
}

/// As [`optional`], for a value that JSON writes without quotes and a form writes as text.
pub(crate) fn scalar<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display> + Deserialize<'de>,
{
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a whole number that is not negative")]
    enum Written<T> {
        Bare(T),
        Text(String),
    }
    match Option::<Written<T>>::deserialize(from)? {
        Some(Written::Bare(value)) => Ok(Some(value)),
        Some(Written::Text(text)) if !text.trim().is_empty() => {
            text.trim().parse().map(Some).map_err(D::Error::custom)
        }
        _ => Ok(None),
    }
}

/// A switch in a query. A ticked checkbox sends `on`.
pub(crate) fn flag<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected `true` or `false`")]
    enum Written {
        Bare(bool),
        Text(String),
    }
    match Written::deserialize(from)? {
        Written::Bare(on) => Ok(on),
        Written::Text(text) => match text.to_ascii_lowercase().as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "0" | "" => Ok(false),
            _ => Err(D::Error::custom("expected `true` or `false`")),
        },
    }
}
