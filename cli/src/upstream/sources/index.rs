//! Reads a site's well-known index of skills.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use skillpin_core::limits::{SKILL_BYTES, SKILL_FILES};
use skillpin_core::{Digest, SKILL_MD, Skill, Upload, is_skill_md};
use url::Url;

use crate::client::{Refused, download};
use crate::project::inspect::served_digest_of_files;
use crate::project::lock::SecretUrl;
use crate::skill::convert::assemble;
use crate::skill::tree::{self, Files};
use crate::system::exit::fault;

#[derive(Deserialize)]
struct Index {
    skills: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    name: String,
    description: Option<String>,
    /// Present from version 0.2 of the format.
    url: Option<String>,
    digest: Option<String>,
    /// Present before version 0.2.
    #[serde(default)]
    files: Vec<String>,
}

/// One skill of an index.
pub struct Served {
    index: Url,
    listed: Listed,
}

/// The skills of the site's first index, of the URLs that the `skills` CLI tries.
/// `None` if there is no index.
pub fn read(site: &SecretUrl) -> Result<Option<Vec<Served>>> {
    let page = Url::parse(&format!("{}/", site.to_string().trim_end_matches('/')))?;
    let mut has_page = false;
    for kind in ["agent-skills", "skills"] {
        for start in ["", "/"].into_iter().take(if page.path() == "/" { 1 } else { 2 }) {
            let index = page.join(&format!("{start}.well-known/{kind}/index.json"))?;
            let bytes = match download(index.as_str()) {
                Err(error) if matches!(Refused::status_of(&error), Some(404 | 410)) => {
                    has_page |= Refused::of(&error).is_some_and(|it| it.is_page);
                    continue;
                }
                bytes => bytes?,
            };
            // Many sites answer every path with their front page.
            let Ok(Index { skills: listed }) = serde_json::from_slice(&bytes) else {
                has_page = true;
                continue;
            };
            return Ok(Some(
                listed.into_iter().map(|listed| Served { index: index.clone(), listed }).collect(),
            ));
        }
    }
    ensure!(!has_page, "{site} answers with a web page, and no index of skills");
    Ok(None)
}

impl Served {
    pub fn name(&self) -> &str {
        &self.listed.name
    }

    pub fn description(&self) -> Option<&str> {
        self.listed.description.as_deref()
    }

    /// The digest that the `skills` CLI records for it.
    pub fn digest(&self) -> Result<Digest> {
        match &self.listed.digest {
            Some(digest) => Ok(digest.parse()?),
            None => Ok(served_digest_of_files(&self.files()?)),
        }
    }

    pub fn read(&self) -> Result<Skill> {
        let Some(url) = &self.listed.url else {
            let files = self.files()?;
            return Ok(
                assemble(self.name().as_ref(), &Vec::from_iter(tree::borrowed(&files))).skill
            );
        };
        let bytes = self.get(self.index.join(url)?)?;
        if self.listed.digest.is_none() || Digest::of(&bytes) != self.digest()? {
            return Err(fault!("the bytes of {} do not have the digest in its index", self.name()));
        }
        Ok(Upload::open(None, &bytes).first())
    }

    fn files(&self) -> Result<Files> {
        let (mut files, mut size) = (Files::new(), 0);
        for path in
            self.listed.files.iter().map(|path| if is_skill_md(path) { SKILL_MD } else { path })
        {
            let mut url = self.index.clone();
            url.path_segments_mut()
                .ok()
                .context("an index has a path")?
                .pop()
                .push(self.name())
                .extend(path.split('/'));
            let bytes = self.get(url)?;
            size += bytes.len() as u64;
            ensure!(
                size <= SKILL_BYTES && self.listed.files.len() <= SKILL_FILES,
                "its source offers more than a skill may hold"
            );
            files.insert(path.into(), bytes);
        }
        Ok(files)
    }

    fn get(&self, url: Url) -> Result<Vec<u8>> {
        download(url.as_str()).with_context(|| format!("cannot fetch {}", self.name()))
    }
}
