//! What a listing says that a version can run, and what a registry forbids.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use skillpin_core::{Capability, CapabilityKind};

/// A kind of capability that a version has. It has no field for a command, a path or an address,
/// and must never get one, since those are private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListedCapability {
    /// Whether a host does any of this kind by itself.
    pub automatic: bool,
    pub kind: CapabilityKind,
}

impl ListedCapability {
    /// One for each kind among `capabilities`, the automatic ones first.
    pub fn of(capabilities: &[Capability]) -> Vec<Self> {
        let mut kinds = BTreeMap::new();
        for capability in capabilities {
            *kinds.entry(capability.kind).or_default() |= capability.automatic;
        }
        let mut listed: Vec<_> =
            kinds.into_iter().map(|(kind, automatic)| Self { automatic, kind }).collect();
        listed.sort_by_key(|it| !it.automatic);
        listed
    }

    /// When it happens, in words.
    pub fn when(self) -> &'static str {
        if self.automatic { "by itself" } else { "if the model chooses" }
    }
}

/// What a registry neither accepts nor hands out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CapabilityPolicy {
    /// No skill may have a capability of these kinds.
    pub forbid: Vec<CapabilityKind>,
    /// Whether no skill may run anything.
    pub instructions_only: bool,
}

impl CapabilityPolicy {
    pub fn allows_all(&self) -> bool {
        self.forbid.is_empty() && !self.instructions_only
    }

    /// Whether `kind` is forbidden in a skill that is, or is not, `instructions_only`.
    pub fn forbids(&self, kind: CapabilityKind, instructions_only: bool) -> bool {
        self.forbid.contains(&kind)
            || (self.instructions_only && !instructions_only && kind != CapabilityKind::Network)
    }

    /// Whether it forbids any of a version's capabilities. `None` is a version that is not read yet.
    pub fn withholds(&self, listed: Option<&[ListedCapability]>, instructions_only: bool) -> bool {
        listed.unwrap_or_default().iter().any(|it| self.forbids(it.kind, instructions_only))
    }

    /// The rule, to follow "takes only skills that".
    pub fn phrase(&self) -> String {
        let kinds: Vec<_> = self.forbid.iter().map(|kind| kind.label()).collect();
        let parts = [
            self.instructions_only.then(|| "run nothing".to_owned()),
            (!kinds.is_empty()).then(|| format!("have no {}", kinds.join(" and no "))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" and ")
    }
}
