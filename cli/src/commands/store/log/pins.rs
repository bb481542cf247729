//! `skillpin log check` and `skillpin log trust`, which go through a lock's pins.

use std::collections::BTreeSet;

use anyhow::Result;
use serde_json::json;

use crate::client::RegistryArg;
use crate::commands::args::Remote;
use crate::project::lock::{Lock, Pin};
use crate::project::{ScopeArg, Writer};
use crate::system::exit::{ExitStatus, Fault, fault};
use crate::system::terminal::{self, count};
use crate::upstream::Fetcher;
use crate::upstream::log::{self, Witness};

const NO_ENTRY: &str = "either you may no longer download it, or the log lacks it";

/// Check that each pin from a registry is in its log, without changing the project
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    scope: ScopeArg,
}

/// Accept a log that has a new key or has been restored, here and in this project's lock
///
/// That looks the same as an attack. Run this only if the registry's operator has confirmed the
/// change, and has told you the key some other way than through the registry.
#[derive(clap::Args)]
pub struct Trust {
    /// The whole key, such as skillpin/3f9a1c2e7b40d5e6+1a2b3c4d+AQ…
    key: String,
    #[command(flatten)]
    scope: ScopeArg,
}

fn pins(lock: &Lock) -> Vec<Pin> {
    lock.entries().iter().filter_map(|entry| entry.pin.clone()).collect()
}

pub fn check(args: &Check, remote: &Remote) -> Result<ExitStatus> {
    let project = args.scope.project()?;
    project.ensure_lock_exists()?;
    let lock = Fetcher::default().settled_lock(&project)?;
    let (mut pins, mut rows, mut lines) = (pins(&lock), Vec::new(), Vec::new());
    for pin in pins.iter().filter(|pin| pin.source.registry().is_some() && pin.claim().is_none()) {
        terminal::warn(format_args!(
            "passed over {}, since the lock lacks its version",
            pin.label()
        ));
    }
    let mut exit = ExitStatus::Success;
    for (address, pins) in log::by_registry(&mut pins) {
        let client = RegistryArg::default().client_for(&address)?;
        let claims: Vec<_> = pins.iter().filter_map(|pin| pin.claim()).collect();
        let entries = Witness::open(&client, &lock)?.excusing_omissions().prove(&claims)?.entries;
        let proved: BTreeSet<_> = entries.iter().map(|it| &it.change.name).collect();
        for claim in claims.iter().filter(|it| !proved.contains(&it.name)) {
            exit = ExitStatus::report(&fault!("cannot check {claim}: {NO_ENTRY}"));
        }
        for it in entries {
            lines.push(format!("Entry {}: {}", it.position, it.change));
            rows.push(json!({ "registry": address, "position": it.position, "entry": it.change }));
        }
    }
    lines.push(format!("Checked {} against the log.", count(rows.len(), "pin")));
    remote.done(&json!({ "skills": rows }), &lines.join("\n")).map(|_| exit)
}

pub fn trust(args: &Trust, remote: &Remote) -> Result<ExitStatus> {
    let (project, client) = (args.scope.project()?, remote.client()?);
    let writer = Writer::open(&project)?;
    let (mut lock, address) = (project.lock()?, &client.address);
    let mut witness = Witness::trusting(&client, args.key.trim())?.excusing_omissions();
    let size = witness.prove(&[])?.root.size;
    let (mut renewed, mut lost) = (Vec::new(), Vec::new());
    let is_from_there = |pin: &Pin| pin.source.registry().is_some_and(|it| it.address == *address);
    for mut pin in pins(&lock).into_iter().filter(|pin| pin.log.is_some() && is_from_there(pin)) {
        // A pin that the log has lost stays, since its digest is what was reviewed.
        pin.log = match witness.prove(&Vec::from_iter(pin.claim())) {
            Ok(seen) if seen.entries.is_empty() => {
                terminal::warn(format_args!("{} stays pinned, although {NO_ENTRY}", pin.label()));
                None
            }
            Ok(mut seen) => seen.entries.pop().map(|entry| entry.checkpoint),
            Err(error) if error.is::<Fault>() => {
                terminal::warn(format_args!("{} stays pinned, although {error:#}", pin.label()));
                None
            }
            Err(error) => return Err(error),
        };
        if pin.log.is_some() { &mut renewed } else { &mut lost }.push(pin.name.clone());
        lock.set_use(&pin)?;
    }
    drop(witness);
    writer.commit(&lock)?;
    let mut sentence = format!("This machine now trusts the log of {address}.");
    if !lost.is_empty() {
        sentence += &format!(" It lacks {}.", count(lost.len(), "pin"));
    }
    if lock.has_changed() {
        sentence += " The lock has changed, so commit it.";
    }
    remote.done(&json!({ "size": size, "renewed": renewed, "lost": lost }), &sentence)
}
