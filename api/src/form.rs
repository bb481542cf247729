//! Deserialisers that accept a field from JSON, a query string or an HTML form.

use std::fmt::Display;
use std::str::FromStr;

use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer};

/// Treats an empty string as `None`, since a form sends a blank field as `name=`.
pub(crate) fn optional<'de, D, T>(from: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned,
{
    let text = Option::<String>::deserialize(from)?;
    let given = text.as_deref().map(str::trim).filter(|text| !text.is_empty());
    given.map(|text| T::deserialize(text.into_deserializer())).transpose()
}

/// Like [`optional`], for a number, which JSON sends unquoted and a form sends as text.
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

/// A list from JSON, or from a form, which has its items between commas.
pub(crate) fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a list of texts")]
    enum Written {
        Bare(Vec<String>),
        Text(String),
    }
    Ok(Option::<Written>::deserialize(from)?.map(|written| match written {
        Written::Bare(items) => items,
        Written::Text(text) => text.split(',').map(String::from).collect(),
    }))
}

/// A boolean from JSON, a query string or a checkbox, which sends `on`.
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

/// Like [`flag`], for a setting that is unchanged if it is omitted or `null`.
pub(crate) fn optional_flag<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    #[derive(Deserialize)]
    struct Flag(#[serde(deserialize_with = "flag")] bool);

    Ok(Option::<Flag>::deserialize(from)?.map(|flag| flag.0))
}
