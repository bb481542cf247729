//! Listing, disabling and enabling accounts.

use skillpin_api::{Account, AccountUpdate, Page, PageQuery};

use super::audit::event;
use super::identities::OF_ACCOUNT;
use super::lineage;
use super::paging::page;
use crate::auth::{Cx, OPERATOR};
use crate::error::{Error, Result};
use crate::model::handle;
use crate::storage::sql;

pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<Account>> {
    cx.signed_in()?.require_operator()?;
    let select = sql!(
        r#"SELECT id AS cursor, name, created_at, disabled_at, {OF_ACCOUNT} AS "identities:json"
         FROM accounts a
         WHERE id < :before AND id <> :operator AND NOT machine ORDER BY id DESC LIMIT :limit"#,
        operator = OPERATOR,
    );
    page(cx, select, query).await
}

/// Disabling revokes the account's credentials. Its memberships, grants and agents are kept.
pub async fn update(cx: &Cx, name: &str, update: &AccountUpdate) -> Result<Account> {
    cx.signed_in()?.require_operator()?;
    let id = cx.db().account_id(name).await?;
    if id == OPERATOR {
        return Err(Error::bad_request(
            "Set a new SKILLPIN_ADMIN_TOKEN to end the operator's tokens.",
        ));
    }
    let (action, now) = if update.disabled {
        ("account.disable", "disabled")
    } else {
        ("account.enable", "enabled")
    };
    let was = sql!(
        "SELECT iif(disabled_at IS NULL, 'enabled', 'disabled') FROM accounts WHERE id = :id",
        id = id
    );
    let mut batch = Vec::from(event(action, handle(name)).change_of(was, now).for_teams_of(id));
    if update.disabled {
        batch.extend(lineage::revoke_account(id));
    }
    batch.push(sql!(
        "UPDATE accounts SET disabled_at = iif(:disabled, ifnull(disabled_at, :now), NULL)
         WHERE id = :id",
        disabled = u8::from(update.disabled),
        id = id,
    ));
    batch.push(sql!(
        r#"SELECT name, created_at, disabled_at, {OF_ACCOUNT} AS "identities:json"
           FROM accounts a WHERE id = :id"#,
        id = id,
    ));
    cx.db().batch(batch).await?.one()
}
