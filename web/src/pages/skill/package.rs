//! Links to the files of a package, shared by the file viewer and the report.

use serde::Serialize;
use skillpin_api::{Contents, Listing};
use skillpin_core::SKILL_MD;

use crate::paths;

/// Which file to show. Without a path, it is the instructions and the report.
#[derive(Serialize)]
struct ViewerQuery {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// Show Markdown as source instead of rendering it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    source: bool,
}

pub(super) struct Package<'a> {
    pub listing: &'a Listing,
    pub contents: &'a Contents,
}

impl Package<'_> {
    /// The viewer's page for the file at `path`, if the package has one.
    pub fn page(&self, path: &str, source: bool) -> Option<String> {
        self.contents.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok()?;
        let path = (source || path != SKILL_MD).then(|| path.to_owned());
        Some(paths::with_query(&paths::files(self.listing), &ViewerQuery { path, source }))
    }
}
