//! Checks entries against third-party well-known indexes. No token is sent to them.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use skillpin_core::limits::{SKILL_BYTES, SKILL_FILES};
use skillpin_core::{Digest, SKILL_MD, is_skill_md};

use crate::client::{Address, Call, Client, Refused};
use crate::project::inspect::served_digest_of_files;
use crate::project::lock::Entry;
use crate::project::{SourceCheck, SourceStatus};
use crate::skill::tree::Files;

#[derive(Deserialize)]
struct Index {
    skills: Vec<Offer>,
}

#[derive(Deserialize)]
struct Offer {
    name: String,
    /// Present from version 0.2 of the index format.
    digest: Option<String>,
    /// Present before version 0.2.
    #[serde(default)]
    files: Vec<String>,
}

/// Tries the same index URLs as the `skills` CLI, in the same order.
pub fn ask(entry: &Entry, url: &str) -> Result<SourceCheck> {
    let served = entry.served.context("the lock has no digest to compare with")?;
    let (address, path) = Address::split(url)?;
    let client = Client::new(address, None);
    let (mut has_index, mut has_page) = (false, false);
    for kind in ["agent-skills", "skills"] {
        for base in [&*path, ""].map(|path| format!("{path}/.well-known/{kind}")) {
            let index = match client.bytes(&Call::below(&base, &["index.json"])) {
                Err(error) if matches!(Refused::status_of(&error), Some(404 | 410)) => {
                    has_page |= Refused::of(&error).is_some_and(|it| it.is_page);
                    continue;
                }
                index => index?,
            };
            // Many sites answer every path with their front page.
            let Ok(Index { skills }) = serde_json::from_slice(&index) else {
                has_page = true;
                continue;
            };
            has_index = true;
            if let Some(offer) = skills.iter().find(|offer| offer.name == entry.name) {
                let same = digest_of(offer, &client, &base)? == served;
                return Ok(SourceCheck::now(
                    if same { SourceStatus::Current } else { SourceStatus::Outdated },
                    None,
                ));
            }
        }
    }
    ensure!(
        has_index || !has_page,
        "{} answers with a web page, and no index of skills",
        client.address
    );
    Ok(SourceCheck::now(SourceStatus::Gone, None))
}

fn digest_of(offer: &Offer, client: &Client, base: &str) -> Result<Digest> {
    if let Some(digest) = &offer.digest {
        return Ok(digest.parse()?);
    }
    let (mut files, mut size) = (Files::new(), 0);
    for path in offer.files.iter().map(|path| if is_skill_md(path) { SKILL_MD } else { path }) {
        let parts: Vec<_> = [&*offer.name].into_iter().chain(path.split('/')).collect();
        let bytes = client.bytes(&Call::below(base, &parts))?;
        size += bytes.len() as u64;
        if size > SKILL_BYTES || offer.files.len() > SKILL_FILES {
            bail!("its source offers more than a skill may hold");
        }
        files.insert(path.into(), bytes);
    }
    Ok(served_digest_of_files(&files))
}
