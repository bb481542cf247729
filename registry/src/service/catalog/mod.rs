//! The catalog of listings. Nothing here gives out a package or its files.

mod cursor;
mod detail;
mod english;
mod matches;
mod phrase;
mod ranking;
mod scope;
mod search;
mod terms;
mod weights;

use skillpin_api::Version;

pub use detail::detail;
pub use search::search;

use crate::auth::Cx;
use crate::storage::Runs;

/// SQL: the columns of a `Version`, for the version `v` of the publisher `p`, and `show_provenance`.
/// It then needs [`complete`].
fn version_columns() -> String {
    format!(
        r#"v.number AS version, v.digest, v.published_at, v.size, v.yanked, v.note, {},
           v.blocked AS "blocked:bool", v.tokens AS "tokens:json", v.hosts AS "hosts:json",
           v.origin AS "origin:json",
           json_object('account', (SELECT name FROM accounts WHERE id = v.published_by),
             'source', json(v.source), 'approved_at', v.approved_at,
             'approved_by', (SELECT name FROM accounts WHERE id = v.approved_by)
           ) AS "provenance:json", p.show_provenance AS "show_provenance:bool""#,
        Runs::columns()
    )
}

/// Applies the registry's settings, and the caller's right, to a stored version.
fn complete(cx: &Cx, version: &mut Version, readable: bool, show_provenance: bool) {
    version.withheld =
        cx.settings().policy.withholds(version.capabilities.as_deref(), version.instructions_only);
    if !readable {
        version.conceal(show_provenance);
    }
}

/// SQL: a `Listing`'s remaining columns, except `access`, for the skill `s` of the publisher `p`.
const LISTING: &str = r#"p.name AS publisher, s.name, v.license, ifnull(s.tags, '[]') AS "tags:json",
    ifnull(s.store_description, v.description) AS description"#;
