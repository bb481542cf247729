//! One registry: its settings, its ports and its caches.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::ports::{self, Blobs, Log, Network, Runtime};
use crate::settings::Settings;
use crate::storage::{Alarm, Bucket, Db, Id, OpenPackages, PendingFetches, UploadSlots, WarmCache};
use crate::time::Time;

/// What a host provides.
pub struct Ports {
    pub database: Arc<dyn ports::Database>,
    pub blobs: Arc<dyn Blobs>,
    pub runtime: Arc<dyn Runtime>,
    pub network: Arc<dyn Network>,
    pub log: Arc<dyn Log>,
}

/// Shared by all requests. Nothing is global, so one process can run several.
pub struct Registry {
    pub(crate) settings: Settings,
    pub(crate) ports: Ports,
    pub(crate) open_packages: OpenPackages,
    pub(crate) warm: WarmCache,
    pub(crate) upload_slots: UploadSlots,
    pub(crate) fetches: PendingFetches,
    /// For webhooks' deliveries.
    pub(crate) deliveries: Alarm,
    /// Set once the registry is known to hold data, after which no restore can begin.
    pub(crate) in_use: AtomicBool,
}

impl Registry {
    pub fn new(settings: Settings, ports: Ports) -> Self {
        Self {
            settings,
            ports,
            open_packages: OpenPackages::default(),
            warm: WarmCache::default(),
            upload_slots: UploadSlots::default(),
            fetches: PendingFetches::default(),
            deliveries: Alarm::default(),
            in_use: AtomicBool::new(false),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The database, with values for `:now` and `:account`.
    pub(crate) fn db(&self, now: Time, account: Option<Id>) -> Db<'_> {
        let Ports { database, runtime, log, .. } = &self.ports;
        Db { database: &**database, runtime: &**runtime, log: &**log, now, account }
    }

    pub(crate) fn bucket(&self) -> Bucket<'_> {
        Bucket(&*self.ports.blobs)
    }
}
