//! The catalog of listings. Nothing here reads a package or its files.

mod cursor;
mod detail;
mod search;
mod tiers;

pub use detail::detail;
pub use search::{search, search_with_rights};

/// SQL: the columns of a `Version`, for the version `v`.
const VERSION: &str = r#"v.number AS version, v.digest, v.published_at, v.size, v.yanked,
    v.blocked AS "blocked:bool",    v.tokens AS "tokens:json", v.hosts AS "hosts:json",
    v.instructions_only AS "instructions_only:bool""#;

/// SQL: a `Listing`'s remaining columns, except `access`, for the skill `s` of the publisher `p`.
const LISTING: &str = "p.name AS publisher, s.name, v.license,
    ifnull(s.store_description, v.description) AS description";
