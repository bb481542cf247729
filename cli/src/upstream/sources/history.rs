//! Finds which packages a source has, or a repository has had.

use std::collections::BTreeSet;

use anyhow::Result;
use skillpin_core::Digest;

use super::{Fetcher, Offer, Snapshot};
use crate::project::lock::Location;

impl Fetcher {
    /// Takes from `wanted` the digests that one of the snapshot's skills has now, or had in its folder
    /// in a recent commit.
    pub fn find_digests(
        &self,
        snapshot: &Snapshot,
        offer: &Offer,
        wanted: &mut BTreeSet<Digest>,
    ) -> Result<()> {
        // A skill of which no package can be made was never published.
        if let Ok(package) = snapshot.package(offer) {
            wanted.remove(&package.digest());
        }
        let (Some(tip), Location::Git { reference, .. }, false) =
            (&snapshot.commit, &snapshot.location, wanted.is_empty())
        else {
            return Ok(());
        };
        for id in tip.repository.versions_of(reference.as_deref(), &tip.id, &offer.folder)? {
            let earlier = Snapshot::of_commit(&snapshot.location, tip.repository.clone(), id)?;
            if let Some(offer) = earlier.offers.iter().find(|it| it.folder == offer.folder)
                && let Ok(package) = earlier.package(offer)
                && wanted.remove(&package.digest())
                && wanted.is_empty()
            {
                break;
            }
        }
        Ok(())
    }
}
