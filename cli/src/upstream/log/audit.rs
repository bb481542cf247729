//! Finds all of a publisher's entries in a log, and compares them with what the registry lists.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::json;
use skillpin_api::{LogAction, Version};
use skillpin_core::SkillName;
use skillpin_log::{AuditSecret, Change, Checkpoint, Leaf, Opening};

use super::scan;
use super::witness::{Seen, Witness};
use crate::client::{Call, Client, Reference};
use crate::system::terminal;

/// How often an audit is run before a listing that differs from a growing log counts against it.
const TRIES: usize = 3;

pub struct Audit {
    pub checkpoint: Checkpoint,
    /// How many entries the whole log has.
    pub size: u64,
    /// The publisher's changes, by position.
    pub changes: BTreeMap<u64, Change>,
    /// What no honest registry does, each as a clause.
    pub faults: Vec<String>,
    /// If there are faults, a sentence on where the evidence is.
    pub evidence: Option<String>,
}

pub fn run(witness: &mut Witness<'_>, publisher: &str) -> Result<Audit> {
    let client = witness.client;
    let secret: AuditSecret =
        client.json(&Call::api(&["publishers", publisher, "log", "secret"]))?;
    let (mut seen, mut tries) = (witness.prove(&[])?, 1);
    loop {
        let leaves = scan::leaves_of(witness, &seen, publisher, secret)?;
        let openings = client.items(&Call::api(&["publishers", publisher, "log"]), usize::MAX)?;
        let (changes, mut faults) = open(&leaves, openings, publisher, secret);
        let differences = differences(client, publisher, &changes)?;
        if !differences.is_empty() && tries < TRIES {
            let now = witness.prove(&[])?;
            if now.root != seen.root {
                (seen, tries) = (now, tries + 1);
                continue;
            }
        }
        faults.extend(differences);
        let Seen { checkpoint, root, .. } = seen;
        let evidence = (!faults.is_empty()).then(|| {
            let leaves: BTreeMap<_, _> =
                leaves.iter().map(|(at, it)| (at, it.to_string())).collect();
            let evidence = json!({ "known": [checkpoint], "leaves": leaves, "changes": changes });
            witness.keep_evidence(&faults.join("; "), evidence)
        });
        return Ok(Audit { checkpoint, size: root.size, changes, faults, evidence });
    }
}

/// Matches each leaf with its opening. Returns the changes, and what is wrong.
fn open(
    leaves: &BTreeMap<u64, Leaf>,
    openings: Vec<Opening>,
    publisher: &str,
    secret: AuditSecret,
) -> (BTreeMap<u64, Change>, Vec<String>) {
    let key = secret.audit_key();
    let mut openings: BTreeMap<_, _> = openings.into_iter().map(|it| (it.position, it)).collect();
    let (mut changes, mut faults, mut published) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    if !leaves.values().any(|leaf| *leaf == Leaf::announcing(publisher, key)) {
        faults.push(format!("the log does not announce the audit key that @{publisher} was given"));
    }
    for (&at, &leaf) in leaves {
        let opens = |it: &Opening| it.change.publisher == publisher && it.leaf(key) == leaf;
        match (leaf, openings.remove(&at).filter(opens)) {
            (Leaf::Publisher { audit_key, .. }, _) if audit_key == key => {}
            (Leaf::Publisher { .. }, _) => faults.push(format!(
                "entry {at} announces another audit key for @{publisher}, which hides entries from you"
            )),
            (_, None) => {
                faults.push(format!("entry {at} is yours, and the registry does not open it"));
            }
            (_, Some(Opening { change, .. })) => {
                let version = format!("@{publisher}/{}@{}", change.name, change.version);
                if change.action == LogAction::Publish
                    && let Some(first) = published.insert(version.clone(), at)
                {
                    faults.push(format!("entries {first} and {at} both publish {version}"));
                }
                changes.insert(at, change);
            }
        }
    }
    (changes, faults)
}

/// The versions that the registry lists otherwise than its log has them, or in only one of the two.
fn differences(
    client: &Client,
    publisher: &str,
    changes: &BTreeMap<u64, Change>,
) -> Result<Vec<String>> {
    let mut logged = BTreeMap::new();
    for Change { action, name, version, digest, .. } in changes.values() {
        let state = match action {
            LogAction::Publish | LogAction::Unyank => "available",
            LogAction::Yank => "yanked",
            LogAction::Block => "blocked",
            LogAction::Delete => {
                logged.remove(&(name.to_string(), *version));
                continue;
            }
        };
        logged.insert((name.to_string(), *version), format!("{state} as {digest}"));
    }
    let mut names: BTreeSet<_> = logged.keys().map(|(name, _)| name.clone()).collect();
    names.extend(client.skills_of(publisher)?.into_iter().map(|it| it.name.to_string()));
    let versions_of = |name: &String| {
        let (publisher, skill) = (publisher.into(), name.parse::<SkillName>()?);
        let listing =
            client.find(&Reference { registry: None, publisher, name: skill, version: None })?;
        let versions = listing.into_iter().flat_map(|it| it.versions);
        anyhow::Ok(Vec::from_iter(versions.map(|it| ((name.clone(), it.number), state(&it)))))
    };
    let mut listed = BTreeMap::new();
    for versions in terminal::in_parallel("Comparing", &Vec::from_iter(names), versions_of)? {
        listed.extend(versions?);
    }
    let all: BTreeSet<_> = logged.keys().chain(listed.keys()).collect();
    let difference = |key @ (name, version): &(String, u32)| {
        let [logged, listed] =
            [&logged, &listed].map(|it| it.get(key).map_or("missing", String::as_str));
        (logged != listed).then(|| {
            format!(
                "@{publisher}/{name}@{version} is {listed} in its listing, and {logged} in the log"
            )
        })
    };
    Ok(all.into_iter().filter_map(difference).collect())
}

fn state(version: &Version) -> String {
    let state = match version {
        Version { blocked: true, .. } => "blocked",
        Version { yanked: Some(_), .. } => "yanked",
        _ => "available",
    };
    version.digest.map_or(state.into(), |digest| format!("{state} as {digest}"))
}
