//! What a stored version can run. One that an earlier Skillpin stored has its package read first.

use serde::Deserialize;
use skillpin_api::{CapabilityPolicy, ListedCapability};
use skillpin_core::{Digest, Options, SkillReport, Upload};

use super::{Bucket, Db, Object, sql};
use crate::error::{Error, Result};
use crate::ports::WhenFull;

/// The default is a version that has not been read.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Runs {
    pub instructions_only: bool,
    pub capabilities: Option<Vec<ListedCapability>>,
}

impl Runs {
    /// SQL: whether the version `v` is known to be instructions only.
    pub const INSTRUCTIONS_ONLY: &str = "(v.instructions_only AND v.capabilities NOT NULL)";

    /// SQL: the columns of this struct, for the version `v`.
    pub fn columns() -> String {
        let known = Self::INSTRUCTIONS_ONLY;
        format!(r#"{known} AS "instructions_only:bool", v.capabilities AS "capabilities:json""#)
    }

    pub fn of(report: &SkillReport) -> Self {
        let capabilities = Some(ListedCapability::of(&report.capabilities));
        Self { instructions_only: report.instructions_only, capabilities }
    }

    pub fn is_withheld(&self, policy: &CapabilityPolicy) -> bool {
        policy.withholds(self.capabilities.as_deref(), self.instructions_only)
    }

    /// Reads a package, and corrects every unread version that has it. It is safe to repeat.
    pub async fn read(
        db: Db<'_>,
        bucket: Bucket<'_>,
        policy: &CapabilityPolicy,
        (object, size): (Object, u64),
        when_full: WhenFull,
    ) -> Result<Self> {
        let lease = db.runtime.reserve(size, when_full).await?;
        let bytes = bucket.read(object, 0..size).await?;
        let runs = db.runtime.compute(move || Self::of_package(bytes, object.digest)).await?;
        drop(lease);
        db.run(sql!(
            "UPDATE versions SET instructions_only = :only, capabilities = :capabilities
             WHERE package_id = :package AND capabilities IS NULL",
            only = runs.instructions_only,
            capabilities = runs.capabilities,
            package = object.id,
        ))
        .await?;
        if runs.is_withheld(policy) {
            let cause = format!("the settings forbid a capability of {}", object.key());
            db.log.warn("withheld", &cause);
        }
        Ok(runs)
    }

    fn of_package(bytes: Vec<u8>, digest: Digest) -> Result<Self> {
        let skill = Upload::open(None, &bytes).first();
        drop(bytes);
        let report = skill.check(&Options::default());
        if report.digest != Some(digest) {
            return Err(Error::internal(format!("the stored package {digest} is damaged")));
        }
        Ok(Self::of(&report))
    }
}
