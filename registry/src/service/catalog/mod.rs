//! The catalog of listings. Nothing here gives out a package or its files.

mod cursor;
mod detail;
mod search;
mod tiers;

use skillpin_api::Version;

pub use detail::detail;
pub use search::{search, search_with_rights};

use crate::auth::Cx;
use crate::storage::Runs;

/// SQL: the columns of a `Version`, for the version `v`. It then needs [`complete`].
fn version_columns() -> String {
    format!(
        r#"v.number AS version, v.digest, v.published_at, v.size, v.yanked, {},
           v.blocked AS "blocked:bool", v.tokens AS "tokens:json", v.hosts AS "hosts:json",
           v.origin AS "origin:json""#,
        Runs::columns()
    )
}

/// Applies the registry's settings, and the caller's right, to a stored version.
fn complete(cx: &Cx, version: &mut Version, readable: bool) {
    version.withheld =
        cx.settings().policy.withholds(version.capabilities.as_deref(), version.instructions_only);
    if !readable {
        version.conceal();
    }
}

/// SQL: a `Listing`'s remaining columns, except `access`, for the skill `s` of the publisher `p`.
const LISTING: &str = "p.name AS publisher, s.name, v.license,
    ifnull(s.store_description, v.description) AS description";
