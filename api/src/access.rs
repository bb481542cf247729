//! A skill's access level.

use serde::{Deserialize, Serialize};

/// Who may see a skill's listing, and who may have its package. Each is wider than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// The listing and the package need a right.
    #[default]
    Private,
    /// Anyone sees the listing; the package needs a right.
    Listed,
    /// Anyone has both.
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
