//! The types that say what a skill can run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::SourceLocation;
use crate::base::message::quoted;

/// One way in which a skill does more than instruct a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Capability {
    /// What sort of thing it is.
    pub kind: CapabilityKind,
    /// Whether a host does it by itself. Otherwise it happens only if the model chooses.
    pub automatic: bool,
    /// The command, tool, file or host, on one line, shortened and with credentials masked.
    pub detail: String,
    /// Where it is.
    #[serde(flatten)]
    pub place: SourceLocation,
}

impl Capability {
    /// When it happens, in words.
    pub fn when(&self) -> &'static str {
        if self.automatic { "by itself" } else { "if the model chooses" }
    }
}

macro_rules! kinds {
    ($($variant:ident $id:literal $label:literal $plural:literal,)*) => {
        /// A sort of [`Capability`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum CapabilityKind {
            $(#[doc = $plural] #[serde(rename = $id)] $variant,)*
        }

        impl CapabilityKind {
            /// Every kind, in the order of a report.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The ID used in reports and settings.
            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* }
            }

            /// What one of them is called, for the middle of a sentence.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)* }
            }

            /// What the kind is called in a listing.
            pub fn title(self) -> &'static str {
                match self { $(Self::$variant => $plural,)* }
            }
        }
    };
}

kinds! {
    Shell "shell" "shell command" "Shell commands on load",
    File "file" "attached file" "Files attached on load",
    Hook "hook" "hook" "Hooks",
    McpServer "mcp-server" "MCP server" "MCP servers",
    Plugin "plugin" "plugin" "A plugin",
    AllowedTools "allowed-tools" "allowed tool" "Tools allowed without asking",
    Script "script" "script" "Scripts or programs",
    Network "network" "network host" "Network access",
}

/// Text that is not a [`CapabilityKind`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a kind of capability; the kinds are {}", quoted(.0), known())]
pub struct UnknownKind(String);

fn known() -> String {
    CapabilityKind::ALL.iter().map(|kind| kind.id()).collect::<Vec<_>>().join(", ")
}

impl FromStr for CapabilityKind {
    type Err = UnknownKind;

    fn from_str(id: &str) -> Result<Self, UnknownKind> {
        Self::ALL.iter().copied().find(|kind| kind.id() == id).ok_or_else(|| UnknownKind(id.into()))
    }
}

impl fmt::Display for CapabilityKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
