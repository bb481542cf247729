//! Which skills the addresses mean, and whether each is wanted by itself or for a set.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use skillpin_api::SetRef;

use super::fetch::{Fetched, Session, Wanted};
use crate::client::{self, Member, Reference, Selector, SetReference};
use crate::commands::args::{Choice, Opened};
use crate::system::exit::fault;
use crate::system::terminal::{self, visible};
use crate::upstream::{Address, Sets};

/// Why the skills of one run are wanted, by their names.
pub struct Reasons {
    by_themselves: BTreeSet<String>,
    sets: BTreeMap<String, BTreeSet<SetRef>>,
}

impl Session<'_> {
    /// The skills that the addresses mean, and why. `None` if they were only listed.
    pub fn choose(
        &self,
        choice: &Choice,
        addresses: Vec<Address>,
    ) -> Result<Option<(Vec<Wanted>, Reasons)>> {
        let (mut wanted, mut sets, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for address in addresses {
            match address {
                Address::Registry(skill) => wanted.push(Wanted::Published(skill)),
                Address::Set(set) => sets.push(set),
                Address::Files(address) => others.push(address),
            }
        }
        if others.is_empty() && choice.picks() && !sets.is_empty() {
            wanted.extend(self.members_named(&sets, &choice.skills)?);
            let reasons = Reasons::expand(self, &[], &mut wanted)?;
            return Ok(Some((wanted, reasons)));
        }
        ensure!(
            sets.is_empty() || !others.is_empty() || !choice.narrows(),
            "`skillpin publisher set show` lists the skills of a set, and `skillpin search \
             --publisher` those of a publisher"
        );
        let opened =
            terminal::in_parallel("Fetching", &others, |it| Opened::new(self.fetcher, it))?;
        let opened = opened.into_iter().collect::<Result<Vec<_>>>()?;
        let Some(chosen) = choice.choose(&opened, &[], self.remote.output)? else {
            return Ok(None);
        };
        wanted.extend(chosen.into_iter().map(|(snapshot, offer)| Wanted::offered(snapshot, offer)));
        let reasons = Reasons::expand(self, &sets, &mut wanted)?;
        Ok(Some((wanted, reasons)))
    }

    /// The address of a set's registry, and the set's members.
    fn members(&self, reference: &SetReference) -> Result<(client::Address, Vec<Member>)> {
        let (client, set) = (self.remote.client_for_set(reference)?, &reference.set);
        let members = client.members(set)?.with_context(|| client.lacks(set))?;
        Ok((client.address.clone(), members))
    }

    /// The members of `sets` with these names, each wanted by itself.
    fn members_named(&self, sets: &[SetReference], names: &[String]) -> Result<Vec<Wanted>> {
        let mut offered = Vec::new();
        for reference in sets {
            let (registry, members) = self.members(reference)?;
            for member in members {
                let (registry, version) =
                    (Some(registry.clone()), member.pinned.map(Selector::Number));
                offered.push((
                    member.name.to_string(),
                    Reference { registry, version, ..member.skill() },
                ));
            }
        }
        let named = |name: &String| match offered.iter().find(|(it, _)| it == name) {
            Some((_, skill)) => Ok(Wanted::Published(skill.clone())),
            None => Err(fault!("{} has no skill `{name}`", sets[0].set)),
        };
        names.iter().map(named).collect()
    }
}

impl Reasons {
    /// Appends the members of `sets` to `wanted`. One that the lock has keeps its version.
    fn expand(
        session: &Session<'_>,
        sets: &[SetReference],
        wanted: &mut Vec<Wanted>,
    ) -> Result<Self> {
        let by_themselves = wanted.iter().map(|it| it.name().into()).collect();
        let mut reasons = Self { by_themselves, sets: BTreeMap::new() };
        let mut pins = BTreeMap::new();
        for reference in sets {
            let ((registry, members), set) = (session.members(reference)?, &reference.set);
            Sets::remember(&registry, set, &members);
            for member in &members {
                let (name, skill) = (member.name.to_string(), member.skill());
                let version = match &member.version {
                    Ok(version) => *version,
                    Err(why) => {
                        terminal::warn(visible(&format!("passed over {skill}, which {why}")));
                        continue;
                    }
                };
                let other = member.pinned.and_then(|it| pins.insert(name.clone(), (it, set)));
                if let Some((_, other)) = other.filter(|(pinned, _)| *pinned != version) {
                    return Err(fault!("{other} and {set} pin different versions of {name}"));
                }
                let version =
                    session.lock.get(&name).is_none().then_some(Selector::Number(version));
                let skill = Reference { registry: Some(registry.clone()), version, ..skill };
                let twin = wanted.iter_mut().find_map(|it| match it {
                    Wanted::Published(it) if it.skill() == skill.skill() => {
                        (session.remote.registry.address_of(it).ok() == skill.registry)
                            .then_some(it)
                    }
                    _ => None,
                });
                // A version that the user names comes first, and then one that a set pins.
                let is_named = reasons.by_themselves.contains(&name)
                    && twin.as_ref().is_some_and(|it| it.version.is_some());
                match twin {
                    None => wanted.push(Wanted::Published(skill)),
                    Some(twin) if member.pinned.is_some() && !is_named => *twin = skill,
                    Some(_) => {}
                }
                reasons.sets.entry(name).or_default().insert(set.clone());
            }
            if members.iter().all(|member| member.version.is_err()) {
                return Err(fault!("{set} has no skill that you can install"));
            }
        }
        Ok(reasons)
    }

    /// Adds these reasons to those that the lock has.
    pub fn record(&self, session: &Session<'_>, fetched: &mut [Fetched]) {
        for Fetched { pin, .. } in fetched {
            let old = session.lock.get(&pin.folder()).and_then(|entry| entry.pin.as_ref());
            pin.sets.extend(old.iter().flat_map(|old| old.sets.clone()));
            pin.sets.extend(self.sets.get(&pin.name).into_iter().flatten().cloned());
            let is_named = self.by_themselves.contains(&pin.name);
            pin.also_by_itself =
                !pin.sets.is_empty() && (is_named || old.is_some_and(|old| old.is_by_itself()));
            if let Some(old) = old.filter(|_| !is_named) {
                pin.needed_by.clone_from(&old.needed_by);
            }
        }
    }
}
