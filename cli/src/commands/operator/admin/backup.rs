//! `skillpin admin backup`.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use skillpin_api::{Defect, PageQuery, RecordPage};
use skillpin_core::Digest;

use super::{Remote, contents, defect_of, each_package, receipt};
use crate::client::backup::{Backup, Header, Records};
use crate::client::{Call, Client, Refused};
use crate::system::disk;
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, count};

/// How many times to restart reading the records when the registry changes during the read.
const MAX_ATTEMPTS: usize = 5;

/// Back up a running registry into a folder
#[derive(clap::Args)]
pub struct Args {
    /// A new folder, or one with an interrupted backup
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Update the backup in the folder, fetching only the packages that it lacks
    #[arg(long)]
    replace: bool,
}

enum Fetched {
    Stored,
    /// The version was deleted after the records were read.
    Deleted(Digest),
    Lost(Defect),
}

pub fn run(args: &Args, remote: &Remote) -> Result<ExitStatus> {
    let (client, backup) = (remote.client()?, Backup::at(&args.folder));
    let name = backup.label();
    ensure!(
        args.replace || !backup.is_complete(),
        "{name} already holds a backup; name a new folder, or pass --replace"
    );
    // Check that the registry accepts the request before creating the folder.
    client.bytes(&page(None))?;
    let _lock = backup.lock()?;

    let mut records = read_records(&client, &backup)?;
    if let Ok(old) = backup.records() {
        ensure!(
            old.summary.first == records.summary.first,
            "the backup in {name} is of another registry, and was left as it is; name a new folder"
        );
    }
    let wanted = records.summary.packages.clone();
    let (mut stored, mut deleted, mut lost) = (0, Vec::new(), 0);
    for fetched in each_package("Fetching", wanted, |digest| fetch(&client, &backup, digest))? {
        match fetched {
            Fetched::Stored => stored += 1,
            Fetched::Deleted(digest) => deleted.push(digest),
            Fetched::Lost(Defect { subject, detail, .. }) => {
                terminal::error(format_args!("{subject}: {detail}"));
                lost += 1;
            }
        }
    }
    if lost > 0 {
        return Err(fault!(
            "the backup is not finished, since the registry has lost {}. Mend that with \
             `skillpin admin fsck --repair --from PATH`, or delete those versions, and run this again",
            count(lost, "package")
        ));
    } else if !deleted.is_empty() {
        records = records.without(&deleted, backup.draft(&records.summary.header)?)?;
    }

    let summary = backup.commit(records)?;
    let sentence = format!("Backed up {} to {name}: {}.", client.address, contents(&summary));
    remote.done(&receipt(&summary, stored), &sentence)
}

fn page(cursor: Option<String>) -> Call<'static> {
    Call::api(&["admin", "records"]).query(&PageQuery { cursor, limit: None })
}

fn read_records(client: &Client, backup: &Backup) -> Result<Records> {
    for _ in 0..MAX_ATTEMPTS {
        match read_once(client, backup) {
            Err(error) if Refused::status_of(&error) == Some(409) => {}
            records => return records,
        }
    }
    bail!("{} kept changing under the backup; try again when it is quieter", client.address)
}

fn read_once(client: &Client, backup: &Backup) -> Result<Records> {
    let created_at = humantime::format_rfc3339_millis(SystemTime::now()).to_string();
    let mut read: RecordPage = client.json(&page(None))?;
    let header = Header { format: read.format, registry: client.address.to_string(), created_at };
    let mut draft = backup.draft(&header)?;
    loop {
        read.records.iter().try_for_each(|record| draft.push(record))?;
        if read.next_cursor.is_none() {
            return draft.finish();
        }
        read = client.json(&page(read.next_cursor))?;
    }
}

/// Downloads a package into the backup. `None` if it is already there.
fn fetch(client: &Client, backup: &Backup, digest: Digest) -> Result<Option<Fetched>> {
    if backup.package(digest)?.is_some() {
        return Ok(None);
    }
    let error = match client.bytes(&Call::api(&["admin", "packages", &digest.hex()])) {
        Ok(bytes) if Digest::of(&bytes) == digest => {
            disk::write_private(&backup.package_path(digest), &bytes)?;
            return Ok(Some(Fetched::Stored));
        }
        Ok(_) => fault!("{} sent other bytes", client.address),
        Err(error) if Refused::code_of(&error) == Some("deleted") => {
            return Ok(Some(Fetched::Deleted(digest)));
        }
        Err(error) => error,
    };
    match defect_of(client, digest) {
        Ok(Some(defect)) => Ok(Some(Fetched::Lost(defect))),
        _ => Err(error).with_context(|| format!("cannot fetch the package {digest}")),
    }
}
