//! The operator's backups, restores and checks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillpin_core::Digest;

/// The current backup format version. Increase it for every new record kind or field.
pub const BACKUP_FORMAT: u32 = 6;

/// One line of a backup: an account, a skill, a grant and so on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    pub kind: String,
    #[serde(flatten)]
    pub fields: BTreeMap<String, Value>,
}

/// One page of a registry's records. A record comes after every record that it refers to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordPage {
    pub format: u32,
    pub records: Vec<Record>,
    /// Pass it as `cursor` for the next page. `null` on the last one.
    pub next_cursor: Option<String>,
}

/// A request to start or resume a restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewRestore {
    pub format: u32,
    /// The digest on the backup's last line.
    pub backup: Digest,
    /// The number of records in the backup.
    pub records: u64,
}

/// The next records of the backup that is being restored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordBatch {
    pub backup: Digest,
    /// How many records come before these.
    pub offset: u64,
    pub records: Vec<Record>,
}

impl RecordBatch {
    /// The maximum number of records in a batch.
    pub const RECORDS: usize = 200;
    /// The maximum size of a batch as JSON.
    pub const BYTES: usize = 1 << 20;
}

/// The progress of a restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Restore {
    /// The number of records restored so far. The registry opens once the last one is restored.
    pub restored: u64,
}

/// A package that the registry holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StoredPackage {
    pub digest: Digest,
    /// In bytes. `null` during a restore, until a version that uses the package is restored.
    pub size: Option<u64>,
}

/// A request for one step of the database check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Fsck {
    /// The previous step's `next_cursor`.
    pub cursor: Option<String>,
    /// Repair the defects that can be repaired.
    pub repair: bool,
}

/// An inconsistency in storage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Defect {
    /// A stable identifier, such as `damaged_package` or `wrong_search_entry`.
    pub code: String,
    /// What is affected: versions, a skill, a publisher or a storage key.
    pub subject: String,
    pub detail: String,
    pub state: DefectState,
    /// The package, if the defect is in one.
    pub digest: Option<Digest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DefectState {
    Broken,
    Repaired,
    /// Nothing is lost or wrong, but the operator may want to know.
    Harmless,
}
