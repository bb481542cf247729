//! The identities that accounts sign in with.

use serde::Deserialize;
use skillpin_api::{Identity, Page, PageQuery, Scope};

use super::audit::event;
use super::members::MEMBER_ID;
use super::paging::page;
use super::{group_roles, lineage, standing};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::storage::{Id, Sql, sql};

/// SQL: the [`Identity`]s of the account `a`, as JSON.
pub(super) const OF_ACCOUNT: &str = "(SELECT json_group_array(json_object(
    'id', id, 'issuer', issuer, 'label', label, 'created_at', created_at,
    'confirmed_at', confirmed_at)) FROM identities WHERE account_id = a.id)";

pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<Identity>> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let select = sql!(
        "SELECT id AS cursor, id, issuer, label, created_at, confirmed_at FROM identities
         WHERE account_id = :account AND +id < :before ORDER BY +id DESC LIMIT :limit"
    );
    page(cx, select, query).await
}

/// Only the operator may, or a person who is about to leave could keep their tokens. Those end now
/// unless the provider still confirms the person.
pub async fn unlink(cx: &Cx, id: Id) -> Result<()> {
    #[derive(Deserialize)]
    struct Row {
        account_id: Id,
        account: String,
        issuer: String,
    }
    cx.signed_in()?.require_operator()?;
    let select = sql!(
        "SELECT account_id, a.name AS account, issuer
         FROM identities i JOIN accounts a ON a.id = account_id WHERE i.id = :id",
        id = id,
    );
    let Row { account_id, account, issuer } =
        cx.db().first(select).await?.ok_or(Error::NotFound)?;
    let mut batch = match standing::require_one(cx.registry(), id).await {
        Err(Error::SignInLapsed { .. }) => lineage::revoke_account(account_id).into(),
        confirmed => confirmed.map(|()| Vec::new())?,
    };
    batch.extend(event("identity.unlink", &account).detail(&issuer).for_teams_of(account_id));
    batch.extend(removing(cx, &account, &[issuer]).await?);
    cx.db().batch(batch).await.map(drop)
}

/// For a recovery. Whoever found the lost token may have linked an identity of their own, so only
/// the one that made the account stays, and only if the registry still has its provider.
pub(super) async fn removing_linked(cx: &Cx, account: &str) -> Result<Vec<Sql>> {
    #[derive(Deserialize)]
    struct Row {
        issuer: String,
        linked: bool,
    }
    let select = sql!(
        r#"SELECT issuer, linked AS "linked:bool" FROM identities WHERE account_id = {MEMBER_ID}"#,
        member = account,
    );
    let mut rows: Vec<Row> = cx.db().all(select).await?;
    rows.retain(|it| it.linked || cx.settings().provider_at(&it.issuer).is_none());
    let issuers: Vec<_> = rows.into_iter().map(|it| it.issuer).collect();
    if issuers.is_empty() { Ok(Vec::new()) } else { removing(cx, account, &issuers).await }
}

async fn removing(cx: &Cx, account: &str, issuers: &[String]) -> Result<Vec<Sql>> {
    let mut batch = group_roles::syncing(cx.db(), account, issuers, &[]).await?;
    batch.push(sql!(
        "DELETE FROM identities
         WHERE account_id = {MEMBER_ID} AND +issuer IN (SELECT value FROM json_each(:issuers))",
        member = account,
        issuers = issuers,
    ));
    Ok(batch)
}
