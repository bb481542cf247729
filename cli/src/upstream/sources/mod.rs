//! The sources of skills: a registry, a git repository, a folder, an archive or a site's index.

mod commit;
mod fetcher;
mod git;
mod history;
mod index;
mod latest;
mod layout;
mod registry;
mod snapshot;
mod snapshots;
mod unpinned;

use anyhow::Result;
pub use fetcher::Fetcher;
use skillpin_core::Digest;
pub use snapshot::{Offer, Snapshot, whole_package};

use crate::project::SourceCheck;
use crate::project::lock::Source;

/// What a locked skill's source has now.
pub struct Latest {
    pub check: SourceCheck,
    /// The version to update to, if there is one, or why it cannot be had.
    pub newer: Option<Result<(Source, Digest)>>,
}
