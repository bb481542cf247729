//! The operator's backups, restores and checks.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use skillpin_core::Digest;

/// The format that backups are written in. It goes up with every new kind of record or field.
pub const BACKUP_FORMAT: u32 = 2;

/// One line of a backup: an account, a skill, a grant and so on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Record {
    pub kind: String,
    #[serde(flatten)]
    pub fields: Map<String, Value>,
}

/// Some of a registry's records. Each comes after all that it refers to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RecordPage {
    pub format: u32,
    pub records: Vec<Record>,
    /// Pass it as `cursor` for the next page. `null` on the last one.
    pub next_cursor: Option<String>,
}

/// A backup to restore.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewRestore {
    pub format: u32,
    /// The digest on its last line.
    pub backup: Digest,
    /// How many records it has.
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
    /// The most records in one.
    pub const RECORDS: usize = 200;
    /// The most that one may take as JSON.
    pub const BYTES: usize = 1 << 20;
}

/// How far a restore has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Restore {
    /// How many records are in. The registry opens with the last.
    pub restored: u64,
}

/// A package that the registry holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct StoredPackage {
    pub digest: Digest,
    /// `null` while a restore has not yet brought its versions.
    pub size: Option<u64>,
}

/// One step of checking the database.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Fsck {
    /// The `next_cursor` of the step before.
    pub cursor: Option<String>,
    /// Rebuild what is wrong and can be rebuilt.
    pub repair: bool,
}

/// Something in storage that is not as it should be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Defect {
    /// Stable, for programs: `damaged_package`, `wrong_search_entry` and so on.
    pub code: String,
    /// What has it: versions, a skill, a publisher or a key in the bucket.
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
    /// It only takes up room.
    Harmless,
}
