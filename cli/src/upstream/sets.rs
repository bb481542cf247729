//! What the sets and publishers that a lock follows hold now.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use skillpin_api::SetRef;

use crate::client::{Address, Client, Member, RegistryArg, cache};
use crate::project::lock::{Entry, Lock, Pin, RegistrySkill};
use crate::project::{SourceCheck, SourceStatus};
use crate::system::exit::fault;
use crate::system::terminal::{self, in_words};

const CACHED: &str = "sets";

type Key = (Address, SetRef);

#[derive(Default)]
pub struct Sets(BTreeMap<Key, Answer>);

#[derive(Serialize, Deserialize)]
struct Answer {
    at: String,
    members: Result<Vec<Member>, Unknown>,
}

#[derive(Serialize, Deserialize)]
enum Unknown {
    Gone(String),
    Failed(String),
}

/// What the sets want of one skill.
pub struct Place {
    /// The sets that hold it.
    pub sets: BTreeSet<SetRef>,
    /// The version that they pin.
    pub pinned: Option<u32>,
}

/// A member that the lock does not have as one.
pub struct Newcomer<'a> {
    pub set: &'a SetRef,
    /// At the version that the set gives.
    pub source: RegistrySkill,
    pub checked_at: &'a str,
}

impl Newcomer<'_> {
    /// Whether a command that was given these names covers it.
    pub fn is_meant_by(&self, names: &[String]) -> bool {
        names.is_empty() || names.iter().any(|name| SetRef::parse(name).as_ref() == Some(self.set))
    }
}

impl Sets {
    /// Asks about the sets that brought `entries`, and caches the answers.
    pub fn ask(lock: &Lock, entries: &[&Entry]) -> Result<Self> {
        Self::ask_for(lock, Vec::from_iter(keys(entries)))
    }

    pub fn ask_again(&self, lock: &Lock) -> Result<Self> {
        Self::ask_for(lock, self.0.keys().cloned().collect())
    }

    fn ask_for(lock: &Lock, keys: Vec<Key>) -> Result<Self> {
        let answers = terminal::in_parallel("Asking", &keys, |(address, set)| {
            let client = RegistryArg::default().client_for(address);
            match client.and_then(|client| ask(&client, set, lock)) {
                Ok(members) => Answer::now(members).save(address, set),
                Err(error) => {
                    Answer::now(Err(Unknown::Failed(format!("cannot read {set}: {error:#}"))))
                }
            }
        })?;
        Ok(Self(keys.into_iter().zip(answers).collect()))
    }

    /// The latest answers about the sets that brought `entries`.
    pub fn cached(entries: &[&Entry]) -> Self {
        let read =
            |key: Key| Some((key.clone(), cache::read_json(CACHED, &cache_key(&key.0, &key.1))?));
        Self(keys(entries).into_iter().filter_map(read).collect())
    }

    /// Caches what `add` has found in a set.
    pub fn remember(address: &Address, set: &SetRef, members: &[Member]) {
        Answer::now(Ok(members.into())).save(address, set);
    }

    /// An error for each set whose registry did not answer.
    pub fn failures(&self) -> impl Iterator<Item = anyhow::Error> {
        self.0.values().filter_map(|answer| match &answer.members {
            Err(Unknown::Failed(why)) => Some(anyhow!("{why}")),
            _ => None,
        })
    }

    /// The sets that are known to hold a skill, with their members.
    fn known(&self) -> impl Iterator<Item = (&Key, &str, &Member)> {
        self.0.iter().flat_map(|(key, answer)| {
            answer.members.iter().flatten().map(move |member| (key, &*answer.at, member))
        })
    }

    /// Whether a set still has anything to install.
    pub fn has_members(&self, address: &Address, set: &SetRef) -> bool {
        self.known()
            .any(|(key, _, member)| (&key.0, &key.1) == (address, set) && member.version.is_ok())
    }

    /// Where a skill that `had` some sets belongs now. It fails if one of those cannot be read, since
    /// a set that is out of sight has not dropped its skills.
    pub fn place(&self, source: &RegistrySkill, had: &BTreeSet<SetRef>) -> Result<Place> {
        let (mut sets, mut pins) = (BTreeSet::new(), BTreeMap::new());
        for set in had {
            match self.0.get(&(source.address.clone(), set.clone())).map(|it| &it.members) {
                Some(Err(Unknown::Gone(why))) => {
                    return Err(fault!("{why}; `skillpin remove {set}` stops following it"));
                }
                Some(Err(Unknown::Failed(why))) => return Err(anyhow!("{why}")),
                Some(Ok(_)) => {}
                None => drop(sets.insert(set.clone())),
            }
        }
        for ((address, set), _, member) in self.known() {
            let is_it = *address == source.address
                && (&member.publisher, &member.name)
                    == (&source.skill.publisher, &source.skill.name);
            if is_it && (had.contains(set) || member.version.is_ok()) {
                sets.insert(set.clone());
                pins.extend(member.pinned.map(|version| (version, set)));
            }
        }
        if pins.len() > 1 {
            return Err(fault!(
                "{} pin different versions of {}",
                in_words(pins.values()),
                source.skill
            ));
        }
        Ok(Place { sets, pinned: pins.into_keys().next() })
    }

    /// The members that can be installed, and that the lock does not have for their set.
    pub fn newcomers<'a>(&'a self, lock: &'a Lock) -> impl Iterator<Item = Newcomer<'a>> {
        self.known().filter_map(|((address, set), checked_at, member)| {
            let version = Some(*member.version.as_ref().ok()?);
            let source = RegistrySkill { address: address.clone(), skill: member.skill(), version };
            let is_there = lock.get(member.name.as_str()).is_some_and(|entry| {
                entry.sets().any(|it| it == set)
                    && entry.source.registry().is_some_and(|it| it.skill == source.skill)
            });
            (!is_there).then_some(Newcomer { set, source, checked_at })
        })
    }

    /// Corrects what a member's own source says of it, which knows nothing of sets.
    pub fn revise(&self, pin: &Pin, check: Option<SourceCheck>) -> Option<SourceCheck> {
        let Some(source) = pin.source.registry().filter(|_| !pin.sets.is_empty()) else {
            return check;
        };
        let answer = |set: &SetRef| self.0.get(&(source.address.clone(), set.clone()));
        let is_outdated = |check: &SourceCheck| check.status == SourceStatus::Outdated;
        let Some(Answer { at, .. }) = pin.sets.iter().find_map(answer) else {
            return check.filter(|check| !is_outdated(check));
        };
        let (status, note) = match self.place(source, &pin.sets) {
            Err(error) => (SourceStatus::Gone, Some(error.to_string())),
            Ok(place) if !place.sets.is_superset(&pin.sets) => {
                let left = in_words(pin.sets.difference(&place.sets));
                (SourceStatus::Outdated, Some(format!("it is no longer in {left}")))
            }
            Ok(Place { pinned: None, .. }) => return check,
            Ok(Place { pinned, .. }) if pinned == source.version => (SourceStatus::Current, None),
            Ok(Place { pinned: Some(version), .. }) => {
                (SourceStatus::Outdated, Some(format!("its set pins version {version}")))
            }
        };
        // A skill that has left a set is also out of sight if the set's grant was what showed it.
        let withdrawn = check.filter(|check| match check.status {
            SourceStatus::Yanked | SourceStatus::Blocked => true,
            SourceStatus::Gone => status == SourceStatus::Current,
            SourceStatus::Current | SourceStatus::Outdated => false,
        });
        withdrawn.or(Some(SourceCheck { status, note, at: at.clone() }))
    }
}

impl Answer {
    fn now(members: Result<Vec<Member>, Unknown>) -> Self {
        Self { at: SourceCheck::now(SourceStatus::Current, None).at, members }
    }

    fn save(self, address: &Address, set: &SetRef) -> Self {
        cache::write_json(CACHED, &cache_key(address, set), &self);
        self
    }
}

fn cache_key(address: &Address, set: &SetRef) -> String {
    format!("{address}/{set}")
}

fn keys(entries: &[&Entry]) -> BTreeSet<Key> {
    let of = |entry: &&Entry| {
        let address = entry.source.registry().map(|source| &source.address);
        Vec::from_iter(entry.sets().filter_map(|set| Some((address?.clone(), set.clone()))))
    };
    entries.iter().flat_map(of).collect()
}

fn ask(client: &Client, set: &SetRef, lock: &Lock) -> Result<Result<Vec<Member>, Unknown>> {
    let Some(mut members) = client.members(set)? else {
        return Ok(Err(Unknown::Gone(client.lacks(set))));
    };
    // Without a token the private members are hidden, which is not the same as dropped.
    let locked =
        lock.entries().iter().filter(|it| !client.has_token() && it.sets().any(|it| it == set));
    for RegistrySkill { address, skill, .. } in locked.filter_map(|entry| entry.source.registry()) {
        let is_listed = members.iter().any(|member| member.skill() == *skill);
        if *address == client.address && !is_listed && client.find(skill)?.is_none() {
            let (publisher, name) = (skill.publisher.clone(), skill.name.clone());
            members.push(Member {
                publisher,
                name,
                pinned: None,
                version: Err("is not public".into()),
            });
        }
    }
    Ok(Ok(members))
}
