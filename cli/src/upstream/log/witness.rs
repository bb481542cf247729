//! Holds a registry to every checkpoint that this machine and a lock have seen of it.

use std::fmt::Display;

use anyhow::{Context, Error, Result};
use serde::Serialize;
use serde_json::{Value, json};
use skillpin_log::{Breach, Checkpoint, Claim, Head, ProofQuery, Proofs, Proved, Root};

use super::memory::Memory;
use crate::client::{Call, Client, Refused};
use crate::project::lock::Lock;
use crate::system::disk::label;
use crate::system::exit::fault;

/// nginx refuses a request line of more than 8 KiB.
const LONGEST_TARGET: usize = 7000;

pub struct Witness<'a> {
    pub client: &'a Client,
    memory: Memory,
    /// This machine's checkpoint, and then the registry's latest answer.
    newest: Option<Known>,
    /// The lock's, until they have been checked.
    locked: Vec<Known>,
    /// The key that a person has chosen to trust instead of all that.
    trusted: Option<String>,
    /// Whether a claim that the registry gives no entry for is passed over.
    excuses_omissions: bool,
}

#[derive(Clone, Serialize)]
struct Known {
    seen_by: String,
    #[serde(flatten)]
    checkpoint: Checkpoint,
    #[serde(skip)]
    root: Root,
}

/// The log as it is now, and one entry for each claim that is not excused.
pub struct Seen {
    pub checkpoint: Checkpoint,
    pub root: Root,
    pub entries: Vec<Proved>,
}

impl Known {
    fn new(seen_by: String, checkpoint: Checkpoint) -> Result<Self> {
        let root = checkpoint.open().map_err(|_| {
            fault!("the checkpoint of {seen_by} is damaged; `skillpin log trust` replaces it")
        })?;
        Ok(Self { seen_by, checkpoint, root })
    }
}

impl<'a> Witness<'a> {
    pub fn open(client: &'a Client, lock: &Lock) -> Result<Self> {
        let memory = Memory::of(&client.address)?;
        let newest = memory.checkpoint()?.map(|it| Known::new("this machine".into(), it));
        let pins = lock.entries().iter().filter_map(|entry| entry.pin.as_ref());
        let locked = pins
            .filter(|pin| pin.source.registry().is_some_and(|it| it.address == client.address))
            .filter_map(|pin| {
                Some(Known::new(
                    format!("{} in {}", pin.name, label(lock.path())),
                    pin.log.clone()?,
                ))
            });
        let (newest, locked) = (newest.transpose()?, locked.collect::<Result<_>>()?);
        Ok(Self { client, memory, newest, locked, trusted: None, excuses_omissions: false })
    }

    /// Starts over with the log as `key` now signs it.
    pub fn trusting(client: &'a Client, key: &str) -> Result<Self> {
        let memory = Memory::of(&client.address)?;
        Ok(Self {
            client,
            memory,
            newest: None,
            locked: Vec::new(),
            trusted: Some(key.into()),
            excuses_omissions: false,
        })
    }

    /// For versions that were pinned earlier, which the caller may since have lost access to.
    pub fn excusing_omissions(self) -> Self {
        Self { excuses_omissions: true, ..self }
    }

    pub fn prove(&mut self, claims: &[Claim]) -> Result<Seen> {
        let address = &self.client.address;
        self.prove_if_logged(claims)?.with_context(|| format!("{address} has no transparency log"))
    }

    /// Checks `claims`, and that the log has only grown. This machine then remembers the newest
    /// checkpoint. `None` if the registry has no log, and is not known to have had one.
    pub fn prove_if_logged(&mut self, mut claims: &[Claim]) -> Result<Option<Seen>> {
        let (before, mut entries) = (self.newest.clone(), Vec::new());
        let head = loop {
            let (call, asked, known) = self.next_request(claims);
            let Some((head, proved)) = self.check(&call, asked, &known)? else { return Ok(None) };
            entries.extend(proved);
            claims = &claims[asked.len()..];
            self.locked.drain(..known.len() - usize::from(self.newest.is_some()));
            let (seen_by, checkpoint) = ("this run".into(), head.checkpoint.clone());
            self.newest = Some(Known { seen_by, checkpoint, root: head.root });
            if claims.is_empty() && self.locked.is_empty() {
                break head;
            }
        };
        if before.is_none_or(|before| before.checkpoint != head.checkpoint) {
            self.memory.keep(&head.checkpoint);
        }
        Ok(Some(Seen { checkpoint: head.checkpoint, root: head.root, entries }))
    }

    /// As many of the claims and of the checkpoints as one request holds.
    fn next_request<'c>(&self, claims: &'c [Claim]) -> (Call<'static>, &'c [Claim], Vec<Known>) {
        let known: Vec<_> =
            self.newest.iter().chain(&self.locked).take(ProofQuery::SIZES).cloned().collect();
        let mut asked = &claims[..claims.len().min(ProofQuery::VERSIONS)];
        loop {
            let since = with_commas(known.iter().map(|it| it.root.size));
            let query = ProofQuery { versions: with_commas(asked), since };
            let call = Call::new(&["log", "proofs"]).query(&query);
            if call.length() <= LONGEST_TARGET || asked.len() <= 1 {
                return (call, asked, known);
            }
            asked = &asked[..asked.len() / 2];
        }
    }

    fn check(
        &self,
        call: &Call,
        claims: &[Claim],
        known: &[Known],
    ) -> Result<Option<(Head, Vec<Proved>)>> {
        let address = &self.client.address;
        let is_absent = |error: &Error| matches!(Refused::status_of(error), Some(404 | 405 | 410));
        let answer = match self.client.bytes(call) {
            Ok(bytes) => serde_json::from_slice(&bytes).unwrap_or_else(|_| {
                Value::from(format!("{:.2000}", String::from_utf8_lossy(&bytes)))
            }),
            Err(error) if is_absent(&error) => format!("{error:#}").into(),
            Err(error) => return Err(error.context(format!("cannot check the log of {address}"))),
        };
        let accuse = |what: &dyn Display, may_be_honest| {
            let offered =
                claims.iter().map(|it| json!({ "version": it.to_string(), "digest": it.digest }));
            let evidence =
                json!({ "offered": Vec::from_iter(offered), "known": known, "answer": answer });
            self.accuse(what, may_be_honest, evidence)
        };
        let Ok(proofs) = serde_json::from_value::<Proofs>(answer.clone()) else {
            return known.first().map_or(Ok(None), |Known { seen_by, .. }| {
                Err(accuse(&format!("it serves no log, and {seen_by} has seen one"), false))
            });
        };
        let head = Head::new(proofs).map_err(|breach| accuse(&breach, false))?;
        if self.trusted.as_ref().is_some_and(|key| *key != head.checkpoint.key) {
            return Err(fault!("that is not the key of the log of {address}; nothing was changed"));
        }
        for Known { seen_by, checkpoint, root } in known {
            head.extends(&checkpoint.key, *root).map_err(|breach| {
                accuse(&format!("{breach}, by what {seen_by} has seen"), breach.may_be_honest())
            })?;
        }
        let proved = claims.iter().enumerate().map(|(index, claim)| head.includes(index, claim));
        let is_excused =
            |it: &Result<_, _>| self.excuses_omissions && matches!(it, Err(Breach::Omitted { .. }));
        let proved = proved.filter(|it| !is_excused(it));
        let proved = proved.collect::<Result<_, Breach>>().map_err(|it| accuse(&it, false))?;
        Ok(Some((head, proved)))
    }

    /// Saves the evidence, and returns the error that stops the command.
    pub(super) fn accuse(&self, what: &dyn Display, may_be_honest: bool, evidence: Value) -> Error {
        let address = &self.client.address;
        let saved = self.keep_evidence(what, evidence);
        let advice = match may_be_honest {
            true => format!(
                "A restored backup or a new key looks the same as an attack, so ask its operator. If \
                 they confirm it and tell you the key, run `skillpin log trust KEY --registry {address}`."
            ),
            false => "Show it to the registry's operator, and to the skill's publisher.".into(),
        };
        fault!("{address} fails its check: {what}\n  {saved}\n  {advice}")
    }

    /// Returns a sentence on where it is.
    pub(super) fn keep_evidence(&self, what: &dyn Display, evidence: Value) -> String {
        let mut whole = json!({ "registry": self.client.address, "problem": what.to_string() });
        if let (Some(whole), Value::Object(evidence)) = (whole.as_object_mut(), evidence) {
            whole.extend(evidence);
        }
        self.memory.keep_evidence(&whole)
    }
}

fn with_commas(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(",")
}
