//! Registry information and the health check.

use skillpin_api::RegistryInfo;

use crate::auth::Cx;
use crate::error::Result;
use crate::storage::sql;

pub fn info(cx: &Cx) -> RegistryInfo {
    let settings = cx.settings();
    RegistryInfo {
        version: env!("CARGO_PKG_VERSION").into(),
        open_sign_up: settings.open_sign_up,
        required_hosts: settings.required_hosts.clone(),
        capability_policy: settings.policy.clone(),
        read_only: settings.is_read_only(),
    }
}

/// Fails unless the database is migrated and both it and the bucket answer.
pub async fn health(cx: &Cx) -> Result<()> {
    cx.db().run(sql!("SELECT 1 FROM searchable WHERE shown_id = 0")).await?;
    cx.registry().ports.blobs.probe().await
}
