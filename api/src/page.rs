//! Pagination.

use serde::{Deserialize, Serialize};

use crate::form;

/// One page of a list, newest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}Page"))]
pub struct Page<T> {
    pub items: Vec<T>,
    /// Pass it as `cursor` for the next page. `null` on the last one.
    pub next_cursor: Option<String>,
}

/// Which page of a list to return.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct PageQuery {
    /// The previous page's `next_cursor`.
    #[serde(deserialize_with = "form::optional", skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// The page size: 100 by default and at most.
    #[serde(deserialize_with = "form::scalar", skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
}
