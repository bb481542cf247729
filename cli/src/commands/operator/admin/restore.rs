//! `skillpin admin restore`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use skillpin_api::{NewRestore, RecordBatch, Restore};
use skillpin_core::Digest;

use super::{Remote, contents, each_package, receipt, store_package, stored_packages};
use crate::client::backup::{Backup, Records};
use crate::client::{Call, Client};
use crate::system::disk::label;
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, count};

/// Restore a backup into an empty registry, or resume an interrupted restore
#[derive(clap::Args)]
pub struct Args {
    /// The folder that `skillpin admin backup` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only verify that the backup is complete; needs no registry
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args, remote: &Remote) -> Result<ExitStatus> {
    let backup = Backup::at(&args.folder);
    let records = backup.records()?;
    let summary = &records.summary;
    let (name, contents) = (backup.label(), contents(summary));
    let client = if args.dry_run { None } else { Some(remote.client()?) };
    require_packages(&backup, &records)?;
    let Some(client) = client else {
        let taken = &summary.header.created_at;
        return remote
            .done(&receipt(summary, 0), &format!("{name} is whole: {contents}, as of {taken}."));
    };

    let (address, total) = (&client.address, summary.records.values().sum());
    let wanted =
        NewRestore { format: summary.header.format, backup: summary.digest, records: total };
    let Restore { restored } =
        client.json(&Call::api(&["admin", "restore"]).put(&wanted).idempotent())?;
    if restored == total {
        let sentence = format!("{address} was already restored from {name}. Nothing was changed.");
        return remote.done(&receipt(summary, 0), &sentence);
    }
    let sent = send_packages(&client, &backup, &records)
        .and_then(|sent| send_records(&client, &records, restored).map(|()| sent))
        .with_context(|| format!("{address} stays closed until this is run again and finishes"))?;
    remote.done(&receipt(summary, sent), &format!("Restored {name} to {address}: {contents}."))
}

/// Fails if any package is missing or damaged, before the registry is changed.
fn require_packages(backup: &Backup, records: &Records) -> Result<()> {
    let missing = each_package("Checking", records.summary.packages.clone(), |digest| {
        Ok(backup.package(digest)?.is_none().then_some(digest))
    })?;
    missing.iter().for_each(|digest| terminal::error(missing_package(backup, *digest)));
    match missing.len() {
        0 => Ok(()),
        number => Err(fault!("the backup lacks {}; nothing was changed", count(number, "package"))),
    }
}

fn missing_package(backup: &Backup, digest: Digest) -> anyhow::Error {
    fault!("{} is missing or damaged", label(&backup.package_path(digest)))
}

/// Uploads the packages that the registry does not have yet, and returns their number.
fn send_packages(client: &Client, backup: &Backup, records: &Records) -> Result<usize> {
    let there: BTreeSet<_> = stored_packages(client)?.into_iter().map(|it| it.digest).collect();
    let mut packages = records.summary.packages.clone();
    packages.retain(|digest, _| !there.contains(digest));
    let sent = each_package("Sending", packages, |digest| {
        let bytes = backup.package(digest)?.ok_or_else(|| missing_package(backup, digest))?;
        store_package(client, digest, &bytes).map(Some)
    })?;
    Ok(sent.len())
}

fn send_records(client: &Client, records: &Records, restored: u64) -> Result<()> {
    let summary = &records.summary;
    let bar = terminal::progress("Restoring", summary.records.values().sum::<u64>() as usize);
    let send = |batch: &mut RecordBatch| -> Result<()> {
        client.bytes(&Call::api(&["admin", "restore", "records"]).post(batch).idempotent())?;
        batch.offset += batch.records.drain(..).len() as u64;
        bar.set_position(batch.offset);
        Ok(())
    };
    let mut batch = RecordBatch { backup: summary.digest, offset: restored, records: Vec::new() };
    let (mut seen, mut bytes) = (0, 0);
    records.each(|record| {
        seen += 1;
        if seen <= restored {
            return Ok(());
        } else if batch.records.len() == RecordBatch::RECORDS || bytes > RecordBatch::BYTES / 2 {
            send(&mut batch)?;
            bytes = 0;
        }
        bytes += serde_json::to_vec(&record)?.len();
        batch.records.push(record);
        Ok(())
    })?;
    send(&mut batch)
}
