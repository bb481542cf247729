//! Sends the skills, and keeps the receipt up to date.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fs, process};

use anyhow::Result;
use skillpin_core::{Digest, SkillName};

use super::receipt::{Receipt, Status, text};
use super::send::{Place, Sender};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output};

/// The conventional exit status after Ctrl-C.
const INTERRUPTED: i32 = 130;

/// The receipt so far, shared with the Ctrl-C handler that prints it.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<Option<Receipt>>>);

/// A row that is still to be sent, with its index.
type Waiting = (usize, SkillName, Digest, Place);

impl Progress {
    pub fn until_interrupted(output: Output, spool: &Path) -> Result<Self> {
        let progress = Self::default();
        let (seen, spool) = (progress.clone(), spool.to_owned());
        ctrlc::set_handler(move || {
            // Hold the mutex until the process exits, so that no further upload starts.
            let receipt = seen.receipt();
            terminal::tell("\nInterrupted. Running the same command again finishes the job.\n");
            let _ = receipt.as_ref().map(|receipt| output.print(receipt, text));
            let _ = fs::remove_dir_all(&spool);
            process::exit(INTERRUPTED);
        })?;
        Ok(progress)
    }

    pub fn receipt(&self) -> MutexGuard<'_, Option<Receipt>> {
        self.0.lock().expect("no holder of the lock panics")
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Receipt) -> T) -> T {
        change(self.receipt().as_mut().expect("the skills have been prepared"))
    }

    fn waiting(&self) -> Vec<Waiting> {
        self.update(|Receipt { skills, .. }| {
            let rows = skills.iter().enumerate().filter(|(_, row)| row.status == Status::Skipped);
            rows.filter_map(|(index, row)| {
                Some((index, row.name.clone()?, row.digest?, row.place()))
            })
            .collect()
        })
    }

    /// Records the skills that need no upload. For one skill, asking would save no request.
    pub fn pass_over_unchanged(&self, sender: &Sender<'_>) {
        let waiting = self.waiting();
        if waiting.len() < 2 {
            return;
        }
        let mut unchanged = sender.unchanged(&Vec::from_iter(waiting.iter().map(|it| it.2)));
        for (index, _, digest, _) in waiting {
            if let Some(sent) = unchanged.remove(&digest) {
                self.update(|receipt| receipt.skills[index].record(sent));
            }
        }
    }

    /// Uploads each skill that has not failed, until a failure shows that none can succeed. Without
    /// `record_all`, only failures enter the receipt.
    pub fn send_all(&self, sender: &Sender<'_>, record_all: bool) -> Result<ExitStatus> {
        let exit = Mutex::new(ExitStatus::Success);
        let exit = || exit.lock().expect("no holder of the lock panics");
        let send = |(index, name, digest, place): &Waiting| {
            if *exit() == ExitStatus::Failure {
                return;
            }
            if !sender.options.dry_run {
                self.update(|receipt| receipt.skills[*index].status = Status::Unknown);
            }
            let sent = sender.send(name, *digest, place.clone());
            if let Err(error) = &sent {
                exit().worsen(ExitStatus::report(error));
            }
            self.update(|Receipt { skills, .. }| match sent {
                Ok(sent) if record_all => skills[*index].record(sent),
                Ok(_) => {}
                Err(error) => {
                    (skills[*index].status, skills[*index].error) =
                        (Status::Failed, Some(format!("{error:#}")))
                }
            });
        };
        // The first goes alone, so that a wrong token or address is tried and reported once.
        if let [first, others @ ..] = &self.waiting()[..] {
            send(first);
            terminal::in_parallel(if record_all { "Publishing" } else { "Trying" }, others, send)?;
        }
        Ok(*exit())
    }
}
