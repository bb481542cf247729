//! Registry information and the health check.

use skillpin_api::{IdentityProvider, RegistryInfo};

use crate::auth::Cx;
use crate::error::Result;
use crate::settings::Provider;
use crate::storage::sql;

pub fn info(cx: &Cx) -> RegistryInfo {
    let settings = cx.settings();
    RegistryInfo {
        version: env!("CARGO_PKG_VERSION").into(),
        open_sign_up: settings.open_sign_up,
        require_sign_in: settings.require_sign_in,
        providers: settings.providers.iter().map(shown).collect(),
        required_hosts: settings.required_hosts.clone(),
        capability_policy: settings.policy.clone(),
        read_only: settings.is_read_only(),
    }
}

fn shown(provider: &Provider) -> IdentityProvider {
    let Provider { name, issuer, .. } = provider;
    IdentityProvider { id: provider.id().into(), name: name.clone(), issuer: issuer.clone() }
}

/// Fails unless the database is migrated and both it and the bucket answer.
pub async fn health(cx: &Cx) -> Result<()> {
    cx.db().run(sql!("SELECT 1 FROM searchable WHERE shown_id = 0")).await?;
    cx.registry().ports.blobs.probe().await
}
