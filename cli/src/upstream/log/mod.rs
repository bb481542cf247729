//! Checks what a registry says against its transparency log.

pub mod audit;
mod memory;
mod scan;
mod witness;

use std::collections::BTreeMap;

use anyhow::Result;
use skillpin_log::Claim;
pub use witness::Witness;

use crate::client::{Address, Client};
use crate::project::lock::{Lock, Pin};
use crate::system::terminal;

impl Pin {
    /// `None` unless it names a version in a registry.
    pub fn claim(&self) -> Option<Claim> {
        let source = self.source.registry()?;
        let (publisher, name) = (source.skill.publisher.clone(), source.skill.name.clone());
        Some(Claim { publisher, name, version: source.version?, digest: self.digest })
    }
}

/// The pins that name a version in a registry, by its address.
pub fn by_registry<'a>(
    pins: impl IntoIterator<Item = &'a mut Pin>,
) -> BTreeMap<Address, Vec<&'a mut Pin>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for pin in pins {
        if let Some(source) = pin.source.registry().filter(|it| it.version.is_some()) {
            groups.entry(source.address.clone()).or_default().push(pin);
        }
    }
    groups
}

/// Checks that the log has one registry's `pins` and has only grown, and gives each its checkpoint.
pub fn prove(client: &Client, lock: &Lock, pins: Vec<&mut Pin>) -> Result<()> {
    let claims: Vec<_> = pins.iter().filter_map(|pin| pin.claim()).collect();
    match Witness::open(client, lock)?.prove_if_logged(&claims)? {
        Some(seen) => {
            pins.into_iter().zip(seen.entries).for_each(|(pin, it)| pin.log = Some(it.checkpoint));
        }
        None if claims.is_empty() => {}
        None => terminal::warn(format_args!(
            "{} has no transparency log, so its digests are taken on trust",
            client.address
        )),
    }
    Ok(())
}
