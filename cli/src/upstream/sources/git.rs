//! Git sources, cloned into temporary folders.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use skillpin_core::mask_credentials;
use tempfile::TempDir;

use crate::project::lock::{Entry, Source};

type Clone = OnceLock<Result<Option<TempDir>>>;

/// One lazy clone for each URL and revision, shared by all the skills that come from it.
pub struct Clones<'a>(HashMap<(&'a str, Option<&'a str>), Clone>);

impl<'a> Clones<'a> {
    pub fn for_entries(entries: &[&'a Entry]) -> Self {
        let slot = |entry: &&'a Entry| match &entry.source {
            Source::Git { url, revision, .. } => {
                Some(((&**url, revision.as_deref()), Clone::new()))
            }
            _ => None,
        };
        Self(entries.iter().filter_map(slot).collect())
    }

    /// The clone's folder. `None` if the repository has no such revision.
    pub fn get(&self, url: &'a str, revision: &'a Option<String>) -> Result<Option<&Path>> {
        let revision = revision.as_deref();
        match self.0[&(url, revision)].get_or_init(|| clone(url, revision.unwrap_or("HEAD"))) {
            Ok(clone) => Ok(clone.as_ref().map(TempDir::path)),
            Err(error) => Err(anyhow!("{error:#}")),
        }
    }
}

/// Uses `git fetch`, which accepts a commit ID as well as a branch or a tag. `git clone` does not.
fn clone(url: &str, revision: &str) -> Result<Option<TempDir>> {
    let scratch = tempfile::tempdir()?;
    git(scratch.path(), &["init"])?;
    match git(scratch.path(), &["fetch", "--depth=1", "--", url, revision]) {
        Err(error) if error.to_string().contains("couldn't find remote ref") => return Ok(None),
        fetched => fetched?,
    }
    git(scratch.path(), &["checkout", "FETCH_HEAD"])?;
    Ok(Some(scratch))
}

fn git(folder: &Path, arguments: &[&str]) -> Result<()> {
    let mut git = crate::system::git::command(folder);
    git.args([arguments[0], "--quiet"]).args(&arguments[1..]);
    let output = git.output().context("cannot run git")?;
    let said = String::from_utf8_lossy(&output.stderr);
    let said = mask_credentials(said.lines().next().unwrap_or_default());
    ensure!(output.status.success(), "git {} failed: {said}", arguments[0]);
    Ok(())
}
