//! Short-lived values that can be used once, each sealed with a secret that its holder has.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::model::Seal;
use crate::storage::{Db, Sql, sql};
use crate::time::Time;

const LIVE: &str = "FROM tickets WHERE key = :key AND +expires_at > :now";

/// Stores a ticket, or aborts the transaction if that secret has one already.
pub fn issuing(seal: &Seal, value: &impl Serialize, until: Time) -> [Sql; 2] {
    [
        sql!("NOT EXISTS (SELECT 1 FROM tickets WHERE key = :key)", key = seal.id).or_abort(),
        sql!(
            "INSERT INTO tickets (key, sealed, expires_at) VALUES (:key, :sealed, :until)",
            key = seal.id,
            sealed = seal.close(value),
            until = until.text(),
        ),
    ]
}

pub async fn read<T: DeserializeOwned>(db: Db<'_>, seal: &Seal) -> Result<Option<T>> {
    opened(db, seal, sql!("SELECT sealed {LIVE}")).await
}

/// Reads a ticket and uses it up.
pub async fn take<T: DeserializeOwned>(db: Db<'_>, seal: &Seal) -> Result<Option<T>> {
    opened(db, seal, sql!("DELETE {LIVE} RETURNING sealed")).await
}

/// Uses a ticket up, or aborts the transaction if it is gone.
pub fn using(seal: &Seal) -> [Sql; 2] {
    [sql!("EXISTS (SELECT 1 {LIVE})").or_abort(), sql!("DELETE {LIVE}")]
        .map(|sql| sql.with("key", &seal.id))
}

async fn opened<T: DeserializeOwned>(db: Db<'_>, seal: &Seal, sql: Sql) -> Result<Option<T>> {
    let sealed = db.value::<String>(sql.with("key", &seal.id)).await?;
    Ok(sealed.and_then(|sealed| seal.open(&sealed)))
}
