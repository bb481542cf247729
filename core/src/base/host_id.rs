//! The names of the hosts.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! hosts {
    ($($variant:ident $id:literal $label:literal,)*) => {
        /// A program that loads skills.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum HostId {
            $(#[doc = $label] #[serde(rename = $id)] $variant,)*
        }

        impl HostId {
            /// Every host, in the order of a report.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The ID used in reports, flags and URLs.
            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* }
            }

            /// The display name.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }
        }
    };
}

hosts! {
    SkillsRef "skills-ref" "skills-ref",
    SkillsCli "skills-cli" "skills CLI",
    Pi "pi" "pi",
    Soma "soma" "Soma",
    ClaudeCode "claude-code" "Claude Code",
    Codex "codex" "Codex",
    Gemini "gemini" "Gemini CLI",
    Copilot "copilot" "Copilot CLI",
    Opencode "opencode" "OpenCode",
    Ziggs "ziggs" "Ziggs",
    Magec "magec" "Magec",
    Maia "maia" "Maia",
    MultiAgentSpec "multi-agent-spec" "multi-agent-spec",
    ClaudeAi "claude-ai" "claude.ai",
    Cursor "cursor" "Cursor",
    Kiro "kiro" "Kiro",
}

impl HostId {
    /// The hosts that most people use, roughly in the order of how many do.
    pub const WIDELY_USED: &[Self] =
        &[Self::ClaudeCode, Self::Codex, Self::Copilot, Self::Cursor, Self::Gemini, Self::Opencode];

    /// A key that sorts hosts for people to read: the widely used ones first, then the rest by name.
    pub fn prominence(self) -> (usize, &'static str) {
        let rank = Self::WIDELY_USED.iter().position(|host| *host == self);
        (rank.unwrap_or(usize::MAX), self.id())
    }

    /// Every host, in the order of [`Self::prominence`].
    pub fn by_prominence() -> Vec<Self> {
        let mut hosts = Self::ALL.to_vec();
        super::sort::sort_by(&mut hosts, |a, b| a.prominence().cmp(&b.prominence()));
        hosts
    }
}

/// Text that is not a [`HostId`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a host; the hosts are {}", crate::base::message::quoted(.0), known())]
pub struct UnknownHost(String);

fn known() -> String {
    HostId::ALL.iter().map(|host| host.id()).collect::<Vec<_>>().join(", ")
}

impl FromStr for HostId {
    type Err = UnknownHost;

    fn from_str(id: &str) -> Result<Self, UnknownHost> {
        Self::ALL.iter().copied().find(|host| host.id() == id).ok_or_else(|| UnknownHost(id.into()))
    }
}

impl fmt::Display for HostId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
