//! The log's entries, and what opens them.
//!
//! A change is a salted commitment, so it shows nothing. It is also addressed to its publisher's
//! audit key, by X25519 with a secret that follows from the opening. So a client that has the opening
//! can check the address, the publisher can find all of its entries, and nobody else can link any two.

use std::fmt;

use curve25519_dalek::MontgomeryPoint;
use serde::{Deserialize, Serialize};
use skillpin_api::LogAction;
use skillpin_core::{Digest, SkillName};

use crate::Bytes32;

/// One thing that happened to one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "LogChange"))]
pub struct Change {
    pub action: LogAction,
    pub publisher: String,
    pub name: SkillName,
    pub version: u32,
    pub digest: Digest,
    /// `null`, as is `commit`, unless a CI job proved it.
    pub repository: Option<String>,
    pub commit: Option<String>,
}

/// What an entry commits to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Opening {
    /// The first entry is at 0.
    pub position: u64,
    #[serde(flatten)]
    pub change: Change,
    pub salt: String,
}

/// An entry as anyone can read it. It prints as the line that the tree hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    /// Announces a publisher's audit key, under a hash of the publisher's name.
    Publisher {
        name: Bytes32,
        audit_key: Bytes32,
    },
    Change {
        commitment: Bytes32,
        sender: Bytes32,
        tag: Bytes32,
    },
}

/// Finds a publisher's entries in the log, and opens none.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct AuditSecret {
    secret: Bytes32,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { action, publisher, name, version, digest, repository, commit } = self;
        write!(f, "{} @{publisher}/{name}@{version} {digest}", action.id())?;
        repository.iter().chain(commit).try_for_each(|part| write!(f, " {part}"))
    }
}

impl Opening {
    pub fn leaf(&self, audit_key: Bytes32) -> Leaf {
        let Change { action, publisher, name, version, digest, repository, commit } = &self.change;
        let hash = |purpose: &str| {
            let salt = &self.salt;
            Bytes32::of(&(
                purpose, salt, action, publisher, name, version, digest, repository, commit,
            ))
        };
        let secret = hash("skillpin sender");
        Leaf::Change {
            commitment: hash("skillpin change"),
            sender: public_key(secret),
            tag: tag(secret, audit_key),
        }
    }
}

impl Leaf {
    pub fn announcing(publisher: &str, audit_key: Bytes32) -> Self {
        Self::Publisher { name: Bytes32::of(&("skillpin publisher", publisher)), audit_key }
    }

    /// `None` for anything but the exact line of a leaf, which no client would accept.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let (kind, rest) = str::from_utf8(line).ok()?.strip_suffix('\n')?.split_once(' ')?;
        match (kind, &*rest.split(' ').map(Bytes32::parse).collect::<Option<Vec<_>>>()?) {
            ("publisher", &[name, audit_key]) => Some(Self::Publisher { name, audit_key }),
            ("change", &[commitment, sender, tag]) => {
                Some(Self::Change { commitment, sender, tag })
            }
            _ => None,
        }
    }
}

impl fmt::Display for Leaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Publisher { name, audit_key } => writeln!(f, "publisher {name} {audit_key}"),
            Self::Change { commitment, sender, tag } => {
                writeln!(f, "change {commitment} {sender} {tag}")
            }
        }
    }
}

impl AuditSecret {
    pub fn from_salt(salt: &str) -> Self {
        Self { secret: Bytes32::of(&("skillpin audit", salt)) }
    }

    pub fn audit_key(&self) -> Bytes32 {
        public_key(self.secret)
    }

    /// Whether `leaf` is addressed to this secret's key, or announces any key for `publisher`. A
    /// client accepts a version of the publisher only through such leaves.
    pub fn recognises(&self, publisher: &str, leaf: Leaf) -> bool {
        match leaf {
            Leaf::Publisher { audit_key, .. } => leaf == Leaf::announcing(publisher, audit_key),
            Leaf::Change { sender, tag: given, .. } => given == tag(self.secret, sender),
        }
    }
}

fn public_key(secret: Bytes32) -> Bytes32 {
    Bytes32(MontgomeryPoint::mul_base_clamped(secret.0).0)
}

/// Each side gets the same tag from its own secret and the other's key.
fn tag(secret: Bytes32, key: Bytes32) -> Bytes32 {
    Bytes32::of(&("skillpin tag", Bytes32(MontgomeryPoint(key.0).mul_clamped(secret.0).0)))
}
