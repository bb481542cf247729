//! When a person's identity providers last said that they still know that person.

use serde::Deserialize;

use crate::storage::Id;

/// Only an account that has an identity has one. `service::standing` keeps it fresh.
#[derive(Clone, Debug, Deserialize)]
pub struct Standing {
    pub person: Id,
    /// The oldest of the confirmations. Empty if a provider has stopped confirming.
    pub confirmed_at: String,
}

impl Standing {
    /// SQL: the column `standing`, for the account whose id is `person`.
    pub fn column(person: &str) -> String {
        format!(
            r#"(SELECT json_object('person', account_id, 'confirmed_at', ifnull(confirmed_at, ''))
                FROM identities WHERE account_id = {person} ORDER BY +confirmed_at LIMIT 1)
               AS "standing:json""#
        )
    }
}
