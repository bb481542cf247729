//! The newest checkpoint that this machine has seen of one registry, and the evidence against it.
//!
//! Neither is in the cache, since forgetting them is not harmless.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use serde::Serialize;
use skillpin_core::Digest;
use skillpin_log::Checkpoint;

use crate::client::Address;
use crate::system::disk::{self, At, label};
use crate::system::terminal;

pub struct Memory {
    folder: PathBuf,
    /// Without it, two runs could each accept one side of a fork, and the later write would win.
    _guard: Option<File>,
}

impl Memory {
    /// Waits for other runs that are checking the same registry.
    pub fn of(address: &Address) -> Result<Self> {
        let base = etcetera::choose_base_strategy()?;
        let name = address.to_string().replace("://", "_").replace([':', '[', ']'], "_");
        let folder = base.state_dir().unwrap_or(base.data_dir()).join("skillpin/logs").join(name);
        // If the folder cannot be written, `keep` says so.
        let guard = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(".lock")));
        Ok(Self { _guard: guard.ok().filter(|guard| guard.lock().is_ok()), folder })
    }

    fn path(&self) -> PathBuf {
        self.folder.join("checkpoint.json")
    }

    pub fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        let path = self.path();
        let read = || {
            let bytes = fs::read(&path).at("read", &path)?;
            disk::parse_json(&bytes).with_context(|| {
                format!("{} is damaged; `skillpin log trust` replaces it", label(&path))
            })
        };
        path.exists().then(read).transpose()
    }

    /// A home folder that cannot be written does not fail the command. The lock still counts.
    pub fn keep(&self, checkpoint: &Checkpoint) {
        let write = || disk::write(&self.path(), &serde_json::to_vec_pretty(checkpoint)?);
        if let Err(error) = write() {
            terminal::warn(format_args!("the log's checkpoint is not remembered: {error:#}"));
        }
    }

    /// Returns a sentence on where it is. It may name private skills, so only the user can read it.
    pub fn keep_evidence(&self, evidence: &impl Serialize) -> String {
        let json = serde_json::to_vec_pretty(evidence).expect("evidence is plain data");
        let path = self.folder.join(format!("evidence-{:.12}.json", Digest::of(&json).hex()));
        match disk::write_private(&path, &json) {
            Ok(()) => format!("The evidence is in {}", label(&path)),
            Err(error) => format!("The evidence could not be saved: {error:#}"),
        }
    }
}
