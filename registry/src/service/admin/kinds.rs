//! The kinds of record in a backup, and their tables.
//!
//! The names of kinds and fields are the format that `docs/backup-format.md` describes. To add one,
//! increment `BACKUP_FORMAT` and supply a default for older backups. Derived data is left out,
//! since a restore rebuilds it.

use self::Field::{Deleted, Flag, Json, Owner, Pin, Plain, Words};
use crate::service::words;

pub struct Kind {
    pub name: &'static str,
    pub table: &'static str,
    /// The primary key.
    pub key: &'static [&'static str],
    pub fields: &'static [Field],
    /// A column and value that select this kind's rows, if the table holds other rows too.
    pub only: Option<(&'static str, &'static str)>,
}

/// Unless it says otherwise, a field has the name of its column.
pub enum Field {
    Plain(&'static str),
    Flag(&'static str),
    Json(&'static str),
    /// A foreign key (column, table) whose target is always older than this row.
    Owner(&'static str, &'static str),
    /// A foreign key (column, table) that may be updated to point to a newer row.
    Pin(&'static str, &'static str),
    /// The field `deleted`: whether the column `package_id` is null.
    Deleted,
    /// A search column, which is not backed up but rebuilt: (column, source field, conversion).
    Words(&'static str, &'static str, fn(&str) -> Option<String>),
}

const fn kind(name: &'static str, table: &'static str, fields: &'static [Field]) -> Kind {
    Kind { name, table, key: &["id"], fields, only: None }
}

/// Each kind comes after those that it refers to. Skills are read before their versions and grants,
/// so that concurrent changes cannot combine into access that never existed.
pub const KINDS: &[Kind] = &[
    kind(
        "account",
        "accounts",
        &[Plain("id"), Plain("name"), Flag("machine"), Plain("created_at"), Plain("disabled_at")],
    ),
    kind(
        "publisher",
        "publishers",
        &[
            Plain("id"),
            Plain("name"),
            Plain("description"),
            Plain("quota_bytes"),
            Plain("default_access"),
            Flag("require_review"),
            Flag("show_provenance"),
            Owner("created_by", "accounts"),
            Plain("created_at"),
        ],
    ),
    kind(
        "skill",
        "skills",
        &[
            Plain("id"),
            Owner("publisher_id", "publishers"),
            Plain("name"),
            Plain("access"),
            Json("tags"),
            Plain("store_description"),
            Json("binding"),
            Words("store_words", "store_description", |text| {
                words::for_index(text).or(Some(text.into()))
            }),
        ],
    ),
    kind(
        "version",
        "versions",
        &[
            Plain("id"),
            Owner("skill_id", "skills"),
            Plain("number"),
            Plain("digest"),
            Deleted,
            Plain("size"),
            Plain("description"),
            Words("words", "description", words::for_index),
            Plain("license"),
            Flag("instructions_only"),
            Json("capabilities"),
            Json("tokens"),
            Json("hosts"),
            Plain("yanked"),
            Flag("blocked"),
            Plain("access_ceiling"),
            Json("origin"),
            Json("source"),
            Plain("note"),
            Owner("published_by", "accounts"),
            Plain("published_at"),
            Owner("approved_by", "accounts"),
            Plain("approved_at"),
        ],
    ),
    kind(
        "review",
        "reviews",
        &[
            Plain("id"),
            Owner("publisher_id", "publishers"),
            Plain("name"),
            Plain("digest"),
            Deleted,
            Plain("size"),
            Plain("status"),
            Plain("access"),
            Plain("access_before"),
            Plain("store_description"),
            Flag("allow_credentials"),
            Flag("allow_withdrawn"),
            Json("origin"),
            Json("source"),
            Plain("note"),
            Owner("author_id", "accounts"),
            Plain("created_at"),
            Pin("decided_by", "accounts"),
            Plain("decided_at"),
            Plain("reason"),
            Pin("version_id", "versions"),
        ],
    ),
    kind(
        "member",
        "members",
        &[
            Plain("id"),
            Owner("publisher_id", "publishers"),
            Owner("account_id", "accounts"),
            Plain("role"),
            Plain("group_role"),
            Plain("own_role"),
            Plain("joined_at"),
        ],
    ),
    kind(
        "identity",
        "identities",
        &[
            Plain("id"),
            Owner("account_id", "accounts"),
            Plain("issuer"),
            Plain("subject"),
            Plain("label"),
            Flag("linked"),
            Json("roles"),
            Plain("sealed"),
            Plain("created_at"),
            Plain("confirmed_at"),
        ],
    ),
    kind(
        "ci_identity",
        "ci_identities",
        &[
            Plain("id"),
            Owner("publisher_id", "publishers"),
            Owner("account_id", "accounts"),
            Plain("name"),
            Plain("role"),
            Plain("repository"),
            Plain("owner_number"),
            Plain("workflow"),
            Plain("git_ref"),
            Plain("environment"),
            Owner("created_by", "accounts"),
            Plain("created_at"),
            Plain("last_used_at"),
        ],
    ),
    Kind {
        only: Some(("kind", "token")),
        ..kind(
            "token",
            "credentials",
            &[
                Plain("id"),
                Owner("account_id", "accounts"),
                // A parent is always an older token, so it is already in the backup.
                Plain("parent_id"),
                Plain("name"),
                Plain("hash"),
                Plain("operator_hash"),
                Json("scopes"),
                Json("job"),
                Plain("created_at"),
                Plain("expires_at"),
                Plain("last_used_at"),
            ],
        )
    },
    kind(
        "invitation",
        "invitations",
        &[
            Plain("id"),
            Plain("hash"),
            Plain("operator_hash"),
            Owner("parent_id", "credentials"),
            Owner("publisher_id", "publishers"),
            Plain("role"),
            Plain("label"),
            Owner("account_id", "accounts"),
            Owner("created_by", "accounts"),
            Plain("created_at"),
            Plain("expires_at"),
        ],
    ),
    kind(
        "grant",
        "grants",
        &[
            Plain("id"),
            Owner("skill_id", "skills"),
            Owner("account_id", "accounts"),
            Owner("publisher_id", "publishers"),
            Plain("version"),
            Owner("granted_by", "accounts"),
            Plain("created_at"),
        ],
    ),
    kind(
        "set",
        "sets",
        &[Plain("id"), Owner("publisher_id", "publishers"), Plain("name"), Plain("created_at")],
    ),
    Kind {
        key: &["set_id", "name"],
        ..kind(
            "set_skill",
            "set_skills",
            &[
                Owner("set_id", "sets"),
                Plain("name"),
                Owner("skill_id", "skills"),
                Pin("pinned_id", "versions"),
            ],
        )
    },
    kind(
        "set_grant",
        "set_grants",
        &[
            Plain("id"),
            Owner("owner_id", "publishers"),
            Owner("set_id", "sets"),
            Owner("account_id", "accounts"),
            Owner("publisher_id", "publishers"),
            Owner("granted_by", "accounts"),
            Plain("created_at"),
        ],
    ),
    kind(
        "access_request",
        "access_requests",
        &[
            Plain("id"),
            Owner("skill_id", "skills"),
            Owner("publisher_id", "publishers"),
            Owner("account_id", "accounts"),
            Plain("message"),
            Flag("for_earlier"),
            Plain("status"),
            Plain("created_at"),
            Plain("decided_at"),
        ],
    ),
    kind(
        "agent",
        "agents",
        &[
            Plain("id"),
            Pin("account_id", "accounts"),
            Plain("name"),
            Plain("hash"),
            Plain("operator_hash"),
            Pin("parent_id", "credentials"),
            Pin("issued_to", "accounts"),
            Plain("created_at"),
            Plain("expires_at"),
            Plain("last_used_at"),
        ],
    ),
    Kind {
        key: &["agent_id", "name"],
        ..kind(
            "agent_skill",
            "agent_skills",
            &[
                Owner("agent_id", "agents"),
                Plain("name"),
                Owner("skill_id", "skills"),
                Pin("pinned_id", "versions"),
                Flag("ended"),
            ],
        )
    },
    Kind {
        key: &["agent_id", "number"],
        ..kind(
            "agent_load",
            "agent_loads",
            &[
                Owner("agent_id", "agents"),
                Plain("number"),
                Owner("version_id", "versions"),
                Plain("path"),
                Plain("size"),
                Plain("at"),
            ],
        )
    },
    kind(
        "oauth_client",
        "oauth_clients",
        &[
            Plain("id"),
            Plain("client_id"),
            Plain("name"),
            Json("redirect_uris"),
            Flag("approved"),
            Plain("expires_at"),
        ],
    ),
    kind(
        "connection",
        "connections",
        &[
            Plain("id"),
            Owner("agent_id", "agents"),
            Owner("approved_by", "accounts"),
            Owner("parent_id", "credentials"),
            Plain("operator_hash"),
            Plain("client_id"),
            Plain("client_name"),
            Plain("redirect_uri"),
            Plain("code_hash"),
            Plain("code_challenge"),
            Plain("family_hash"),
            Plain("refresh_hash"),
            Plain("access_hash"),
            Plain("access_expires_at"),
            Plain("created_at"),
            Plain("last_used_at"),
            Plain("expires_at"),
            Plain("ends_at"),
        ],
    ),
    kind(
        "audit_event",
        "audit_events",
        &[
            Plain("id"),
            Plain("at"),
            Owner("actor_id", "accounts"),
            Plain("action"),
            Plain("subject"),
            Plain("detail"),
            Plain("old_value"),
            Plain("new_value"),
        ],
    ),
    Kind {
        key: &["publisher_id", "event_id"],
        ..kind(
            "audit_reader",
            "audit_readers",
            &[Owner("publisher_id", "publishers"), Owner("event_id", "audit_events")],
        )
    },
    kind(
        "fetch",
        "fetches",
        &[
            Plain("id"),
            Owner("skill_id", "skills"),
            Owner("version_id", "versions"),
            Owner("account_id", "accounts"),
            Plain("agent"),
            Plain("count"),
            Plain("first_at"),
            Plain("last_at"),
        ],
    ),
    kind(
        "webhook",
        "webhooks",
        &[
            Plain("id"),
            Owner("publisher_id", "publishers"),
            Plain("url"),
            Json("topics"),
            Plain("salt"),
            Plain("hash"),
            Owner("created_by", "accounts"),
            Plain("created_at"),
        ],
    ),
    kind(
        "delivery",
        "deliveries",
        &[
            Plain("id"),
            Owner("webhook_id", "webhooks"),
            Plain("message"),
            Json("event"),
            Plain("state"),
            Plain("attempts"),
            Plain("status"),
            Plain("failure"),
            Plain("created_at"),
            Plain("attempted_at"),
            Plain("next_at"),
        ],
    ),
    kind("log_key", "log_key", &[Plain("id"), Plain("seed")]),
    kind(
        "log_entry",
        "log_entries",
        &[
            Plain("id"),
            Plain("publisher"),
            Plain("action"),
            Plain("name"),
            Plain("version"),
            Plain("digest"),
            Plain("repository"),
            Plain("git_commit"),
            Plain("salt"),
        ],
    ),
];

impl Kind {
    pub fn has_id(&self) -> bool {
        self.key == ["id"]
    }

    /// The names of the fields that a record has.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().filter_map(|field| match field {
            Deleted => Some("deleted"),
            Words(..) => None,
            _ => Some(field.column()),
        })
    }
}

impl Field {
    pub fn column(&self) -> &'static str {
        match self {
            Plain(name) | Flag(name) | Json(name) => name,
            Owner(name, _) | Pin(name, _) | Words(name, ..) => name,
            Deleted => "package_id",
        }
    }

    /// SQL: the expression that selects this field from its table.
    pub fn reading(&self) -> Option<String> {
        Some(match self {
            Plain(name) | Owner(name, _) | Pin(name, _) => name.to_string(),
            Flag(name) => format!(r#"{name} AS "{name}:bool""#),
            Json(name) => format!(r#"{name} AS "{name}:json""#),
            Deleted => r#"package_id IS NULL AS "deleted:bool""#.into(),
            Words(..) => return None,
        })
    }

    /// SQL: the expression for this column, given the JSON record `value`.
    pub fn writing(&self) -> String {
        match self {
            // No package has the id 0, so a version whose package is missing fails its foreign key.
            Deleted => "iif(value ->> 'deleted', NULL, ifnull((SELECT p.id FROM packages p
                WHERE p.digest = value ->> 'digest' AND p.claimed_at IS NULL), 0))"
                .into(),
            // A flag that an older format lacks is false. Other missing fields are null.
            Flag(name) => format!("ifnull(value ->> '{name}', 0)"),
            _ => format!("value ->> '{}'", self.column()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_comes_after_those_that_it_refers_to() {
        for (place, kind) in KINDS.iter().enumerate() {
            for field in kind.fields {
                if let Owner(name, table) | Pin(name, table) = field {
                    let earlier = KINDS[..place].iter().any(|it| it.table == *table && it.has_id());
                    assert!(earlier, "{}.{name}", kind.name);
                }
            }
        }
    }

    #[test]
    fn the_manual_lists_every_kind_with_its_fields() {
        let manual = include_str!("../../../../docs/backup-format.md");
        for kind in KINDS {
            let fields: Vec<_> = kind.names().map(|name| format!("`{name}`")).collect();
            let row = format!("| `{}` | {} |", kind.name, fields.join(", "));
            assert!(manual.contains(&row), "{row}");
        }
    }
}
