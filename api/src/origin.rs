//! Where a version came from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The place in git that a version was published from. It is the publisher's word: the registry
/// checks its form, and never contacts the repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct VersionOrigin {
    /// The repository's address, without credentials.
    pub repository: String,
    /// The branch or tag. `null` for the default branch.
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    /// The skill's folder, which is empty for the repository's root.
    pub path: String,
    /// The commit's full ID.
    pub commit: String,
}

impl fmt::Display for VersionOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{} in ", self.path)?;
        }
        f.write_str(&self.repository)?;
        self.reference.iter().try_for_each(|reference| write!(f, "#{reference}"))?;
        write!(f, " at {}", self.commit)
    }
}
