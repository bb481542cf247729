//! A skill's access level.

use serde::{Deserialize, Serialize};

/// Who may see a skill's listing and download its package, from narrowest to widest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Only members and grantees see the listing and download the package.
    #[default]
    Private,
    /// Anyone sees the listing. Only members and grantees download the package.
    Listed,
    /// Anyone sees the listing and downloads the package.
    Open,
}

impl Access {
    /// Its name in JSON and in forms.
    pub fn id(self) -> &'static str {
        match self {
            Self::Listed => "listed",
            Self::Private => "private",
            Self::Open => "open",
        }
    }
}
