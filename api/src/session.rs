//! Who is asking.

use serde::{Deserialize, Serialize};

/// A signed-in caller, as the site shows them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewer {
    pub name: String,
    /// The operator may publish under any publisher name.
    pub operator: bool,
    /// The publishers that this caller may publish as.
    pub publishers: Vec<String>,
}
