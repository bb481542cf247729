//! Opens each location once in a run, however many skills come from it.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;

use anyhow::{Result, anyhow};

use super::Snapshot;
use super::git::Repository;
use crate::project::lock::{Location, SecretUrl, SkillFiles};
use crate::system::exit::{Fault, fault};

#[derive(Default)]
pub struct Snapshots {
    /// The pinned commits of each repository.
    expected: HashMap<SecretUrl, BTreeSet<String>>,
    repositories: Memo<SecretUrl, Arc<Repository>>,
    /// By location and commit.
    opened: Memo<(Location, Option<String>), Option<Arc<Snapshot>>>,
}

impl Snapshots {
    /// Notes a commit that may be needed, so that one fetch gets all those of a repository.
    pub fn expect(&mut self, source: &SkillFiles) {
        if let (Location::Git { url, .. }, Some(commit)) = (&source.location, &source.commit) {
            self.expected.entry(url.clone()).or_default().insert(commit.clone());
        }
    }

    /// What the location has now. `None` if it is gone, or its branch or tag is.
    pub fn latest(&self, location: &Location) -> Result<Option<Arc<Snapshot>>> {
        self.at(location, None)
    }

    /// Like [`Self::latest`], but a repository is read at `commit` if there is one.
    pub fn at(&self, location: &Location, commit: Option<&str>) -> Result<Option<Arc<Snapshot>>> {
        self.opened.get((location.clone(), commit.map(Into::into)), || {
            let Location::Git { url, reference } = location else {
                return Ok(Snapshot::read(location)?.map(Arc::new));
            };
            let expected = self.expected.get(url).cloned().unwrap_or_default();
            let repository = self
                .repositories
                .get(url.clone(), || Ok(Repository::new(url, expected)?.into()))?;
            let id = match commit {
                Some(commit) => repository.commit(commit)?,
                None => repository.tip(reference.as_deref())?,
            };
            id.map(|id| Snapshot::of_commit(location, repository, id).map(Arc::new)).transpose()
        })
    }
}

/// Results by key. Each is computed once, while others who want it wait.
struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<Result<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone + Send> Memo<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> Result<V> + Send) -> Result<V> {
        let slot =
            self.0.lock().expect("no holder of the lock panics").entry(key).or_default().clone();
        // On a thread of its own: a pool's thread that waited for parallel work inside `compute`
        // could pick up another job that wants this same slot.
        let alone =
            || thread::scope(|scope| scope.spawn(compute).join().expect("it does not panic"));
        slot.get_or_init(alone).as_ref().cloned().map_err(|error| match error.is::<Fault>() {
            true => fault!("{error:#}"),
            false => anyhow!("{error:#}"),
        })
    }
}
