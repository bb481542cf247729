//! `skillpin admin`.

mod backup;
mod fsck;
mod restore;

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use skillpin_api::{Defect, StoredPackage};
use skillpin_core::{Digest, byte_size};

use crate::client::backup::Summary;
use crate::client::{Call, Client, fresh_key};
use crate::commands::args::Remote;
use crate::system::exit::ExitStatus;
use crate::system::jobs;
use crate::system::terminal::{self, Consent, count};

pub const EXAMPLES: &str = "  \
  skillpin admin backup backups/monday             Copy the whole registry into a folder
  skillpin admin backup backups/monday --replace   Bring that copy up to date
  skillpin admin restore backups/monday            Restore it into an empty registry
  skillpin admin fsck                              Check every package and the database
  skillpin admin fsck --repair --from backups/monday";

/// Back up, restore and check a registry
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    remote: Remote,
}

#[derive(clap::Subcommand)]
enum Action {
    Backup(backup::Args),
    Restore(restore::Args),
    Fsck(fsck::Args),
    /// Replace the key of the transparency log. Every client then stops until its user trusts the new one
    ReplaceLogKey(Consent),
}

pub fn run(Args { action, remote }: Args) -> Result<ExitStatus> {
    match action {
        Action::Backup(args) => backup::run(&args, &remote),
        Action::Restore(args) => restore::run(&args, &remote),
        Action::Fsck(args) => fsck::run(&args, &remote),
        Action::ReplaceLogKey(consent) => replace_log_key(&consent, &remote),
    }
}

fn replace_log_key(consent: &Consent, remote: &Remote) -> Result<ExitStatus> {
    let client = remote.client()?;
    let address = &client.address;
    consent.ask(&format!(
        "Stop every `add` and `update` from {address} until the new key is trusted?"
    ))?;
    let call = Call::api(&["admin", "log", "key"]).post(&()).with_idempotency_key(&fresh_key()?);
    let key = String::from_utf8(client.bytes(&call)?)?;
    let key = key.trim();
    let sentence = format!(
        "Replaced the key. Take a backup, and tell your users to run this in each project:\n  \
         skillpin log trust {key} --registry {address}"
    );
    remote.done(&serde_json::json!({ "key": key }), &sentence)
}

/// Runs `work` on each package, and collects the results that are `Some`. Large packages take turns,
/// which the registry's memory needs too. None is started after an error.
fn each_package<T: Send>(
    doing: &'static str,
    packages: impl IntoIterator<Item = (Digest, u64)>,
    work: impl Fn(Digest) -> Result<Option<T>> + Sync,
) -> Result<Vec<T>> {
    let has_failed = AtomicBool::new(false);
    let one = |&(digest, size): &(Digest, u64)| {
        jobs::about_to_read(size);
        if has_failed.load(Ordering::Relaxed) {
            return Ok(None);
        }
        work(digest).inspect_err(|_| has_failed.store(true, Ordering::Relaxed))
    };
    let results = terminal::in_parallel(doing, &Vec::from_iter(packages), one)?;
    results.into_iter().filter_map(Result::transpose).collect()
}

fn stored_packages(client: &Client) -> Result<Vec<StoredPackage>> {
    client.items(&Call::api(&["admin", "packages"]), usize::MAX)
}

fn defect_of(client: &Client, digest: Digest) -> Result<Option<Defect>> {
    client.json(&Call::api(&["admin", "packages", &digest.hex(), "defect"]))
}

fn store_package(client: &Client, digest: Digest, bytes: &[u8]) -> Result<()> {
    client.bytes(&Call::api(&["admin", "packages", &digest.hex()]).store(bytes)).map(drop)
}

/// Such as `2 skills, 3 versions, 1 account and 1 agent, with 3 packages (12 KiB)`.
fn contents(summary: &Summary) -> String {
    let of_kind = |kind| count(summary.records.get(kind).copied().unwrap_or(0) as usize, kind);
    let records =
        terminal::in_words(["skill", "version", "account", "grant", "agent"].map(of_kind));
    let packages = count(summary.packages.len(), "package");
    format!("{records}, with {packages} ({})", byte_size(summary.packages.values().sum()))
}

/// The JSON output of `backup` and `restore`. `transferred` counts the packages that this run
/// copied.
fn receipt(summary: &Summary, transferred: usize) -> serde_json::Value {
    serde_json::json!({
        "backup": summary,
        "packages": summary.packages.len(),
        "bytes": summary.packages.values().sum::<u64>(),
        "transferred": transferred,
    })
}
