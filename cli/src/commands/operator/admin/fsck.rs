//! `skillpin admin fsck`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use skillpin_api::{Defect, DefectState, Fsck, Page};
use skillpin_core::Digest;

use super::{Remote, defect_of, each_package, store_package, stored_packages};
use crate::client::backup::Backup;
use crate::client::{Call, Client};
use crate::skill::input::Inputs;
use crate::system::exit::ExitStatus;
use crate::system::terminal::{count, table, word};

/// Verify every stored package's digest, and the database's consistency
#[derive(clap::Args)]
pub struct Args {
    /// Repair what can be repaired; nothing is deleted
    #[arg(long)]
    repair: bool,
    /// A backup or skill folder with intact copies of damaged packages; may be repeated
    #[arg(long, value_name = "PATH", requires = "repair")]
    from: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    /// The number of packages that were checked.
    packages: usize,
    defects: Vec<Defect>,
}

pub fn run(args: &Args, remote: &Remote) -> Result<ExitStatus> {
    let client = remote.client()?;
    let (backups, skills): (Vec<_>, Vec<_>) =
        args.from.iter().cloned().partition(|path| Backup::at(path).is_complete());
    let skills = Inputs::find(&skills, |_| false)?;

    let stored = stored_packages(&client)?;
    let sizes = stored.iter().map(|package| (package.digest, package.size.unwrap_or(0)));
    let mut defects = each_package("Checking", sizes, |digest| defect_of(&client, digest))?;
    if args.repair && !defects.is_empty() {
        repair_packages(&client, &mut defects, &backups, skills)?;
    }
    defects.extend(check_database(&client, args.repair)?);

    let report = Report { packages: stored.len(), defects };
    remote.output.print(&report, |report| text(report, args.repair))?;
    Ok(ExitStatus::fault_if(report.defects.iter().any(|it| it.state == DefectState::Broken)))
}

fn check_database(client: &Client, repair: bool) -> Result<Vec<Defect>> {
    let (mut defects, mut step) = (Vec::new(), Fsck { cursor: None, repair });
    loop {
        let found: Page<Defect> =
            client.json(&Call::api(&["admin", "fsck"]).post(&step).idempotent())?;
        defects.extend(found.items);
        step.cursor = found.next_cursor;
        if step.cursor.is_none() {
            return Ok(defects);
        }
    }
}

/// Uploads intact copies of the damaged packages, which rewrites their bytes and their file lists.
fn repair_packages(
    client: &Client,
    defects: &mut [Defect],
    backups: &[PathBuf],
    skills: Inputs,
) -> Result<()> {
    let mut broken = BTreeSet::new();
    for digest in defects.iter().filter_map(|defect| defect.digest) {
        match good_copy(client, backups, digest)? {
            Some(bytes) => store_package(client, digest, &bytes)?,
            None => drop(broken.insert(digest)),
        }
    }
    skills.collect(|input| match input.skill.package() {
        Some(copy) if broken.contains(&copy.digest()) => {
            store_package(client, copy.digest(), copy.bytes())
        }
        _ => Ok(()),
    })?;
    for defect in defects {
        if let Some(digest) = defect.digest
            && defect_of(client, digest)?.is_none()
        {
            defect.state = DefectState::Repaired;
        }
    }
    Ok(())
}

/// An intact copy from a backup or, if only the file list is damaged, from the registry itself.
fn good_copy(client: &Client, backups: &[PathBuf], digest: Digest) -> Result<Option<Vec<u8>>> {
    for backup in backups {
        if let Some(bytes) = Backup::at(backup).package(digest)? {
            return Ok(Some(bytes));
        }
    }
    let own = client.bytes(&Call::package(digest)).ok();
    Ok(own.filter(|bytes| Digest::of(bytes) == digest))
}

fn text(Report { packages, defects }: &Report, repairing: bool) -> String {
    let rows = defects.iter().map(|defect| {
        let Defect { state, code, subject, detail, .. } = defect;
        [word(state), code.clone(), format!("{subject}: {detail}")]
    });
    let of = |state| defects.iter().filter(move |defect| defect.state == state);
    let (broken, repaired) = (of(DefectState::Broken).count(), of(DefectState::Repaired).count());
    let result = match (broken, repaired) {
        (0, 0) => "nothing is broken".into(),
        (_, 0) => format!("{broken} broken"),
        _ => format!("{repaired} repaired, {broken} still broken"),
    };
    let help = if of(DefectState::Broken).any(|defect| defect.digest.is_some()) {
        "To mend a package, pass --repair --from with a backup or the skill's own files.\n"
    } else if broken > 0 && !repairing {
        "Pass --repair to mend that.\n"
    } else {
        ""
    };
    let packages = count(*packages, "package");
    format!("{}Checked {packages} and the database: {result}.\n{help}", table(rows))
}
