//! One-time links: to make an account, to join a publisher, or to recover a sign-in.

use skillpin_api::{Invitation, InvitationLink, NewInvitation, Page, PageQuery, Role, Scope};

use super::audit::event;
use super::paging::page;
use super::standing;
use crate::auth::{Caller, Cx, OPERATOR, Permission};
use crate::error::{Error, Result};
use crate::limits::{INVITATION_SECONDS, LONGEST_INVITATION_SECONDS, TOKEN_NAME_CHARS};
use crate::model::{Secret, checked_text, handle};
use crate::storage::{Id, PUBLISHER_ID, Sql, sql};
use crate::time::DAY;

/// SQL: selects the invitations `i` that are still valid.
const OPEN: &str = "
    SELECT i.id AS cursor, i.id, p.name AS publisher, i.role, a.name AS account, i.label,
      inviter.name AS invited_by, i.created_at, i.expires_at
    FROM invitations i JOIN accounts inviter ON inviter.id = i.created_by
    LEFT JOIN publishers p ON p.id = i.publisher_id LEFT JOIN accounts a ON a.id = i.account_id
    WHERE +i.expires_at > :now AND ifnull(i.operator_hash = :operator_hash, i.operator_hash IS NULL)";

/// Selects valid invitations. The operator's become invalid when the operator's token changes.
fn open(cx: &Cx, which: Sql) -> Sql {
    let select = which.within(|which| format!("{OPEN} AND {which}"));
    select.with("operator_hash", &cx.settings().operator_token)
}

/// Checks that the caller may invite: an owner to their publisher, otherwise only the operator.
fn inviter<'a>(cx: &'a Cx, publisher: Option<&str>) -> Result<&'a Caller> {
    match publisher {
        Some(publisher) => cx.signed_in()?.require(Permission::Own, publisher),
        None => cx.signed_in()?.require_operator(),
    }
}

pub async fn create(cx: &Cx, wanted: &NewInvitation) -> Result<InvitationLink> {
    let publisher = wanted.publisher.as_deref().map(handle);
    let caller = inviter(cx, publisher.as_deref())?;
    let seconds = lifetime(wanted)?;
    let recovered = match (&publisher, &wanted.account, wanted.role) {
        (Some(_), Some(_), _) => {
            return refuse("A link joins a publisher or recovers an account, not both.");
        }
        (None, _, Some(_)) => return refuse("A role needs a publisher."),
        (None, Some(account), _) => Some(cx.db().account_id(account).await?),
        (Some(publisher), ..) => cx.db().publisher_id(publisher).await.map(|_| None)?,
        (None, None, None) => None,
    };
    if recovered == Some(OPERATOR) {
        return refuse(
            "The operator signs in with SKILLPIN_ADMIN_TOKEN. Set a new one if it is lost.",
        );
    }

    let disabled =
        sql!("SELECT name FROM accounts WHERE id = :id AND disabled_at NOT NULL", id = recovered);
    if let Some(name) = cx.db().value(disabled).await? {
        return Err(Error::AccountDisabled { name });
    }
    let role = publisher.as_ref().map(|_| wanted.role.unwrap_or(Role::Reader));
    // The invitee gets a token with every scope, so the inviter must have each scope that the
    // invitation lets them use.
    let given = match role {
        Some(Role::Reader) => &[Scope::Read],
        None if recovered.is_none() => &[][..],
        _ => Scope::ALL,
    };
    given.iter().try_for_each(|scope| caller.require_scope(*scope).map(drop))?;

    let secret = Secret::generate("ski");
    let subject = purpose(publisher.as_deref(), wanted.account.as_deref());
    let made = event("invitation.create", subject).detail(role.map_or("", Role::id));
    let mut batch = made.for_publisher(publisher.as_deref());
    batch.push(sql!(
        "INSERT INTO invitations (hash, publisher_id, role, account_id, created_by, created_at, expires_at,
           parent_id, operator_hash, label)
         VALUES (:hash, {PUBLISHER_ID}, :role, :recovered, :account, :now, :expires_at,
           :parent, :operator_hash, nullif(:label, ''))",
        label = checked_text("label", wanted.label.as_deref().unwrap_or_default(), TOKEN_NAME_CHARS)?,
        parent = caller.token(),
        operator_hash = cx.settings().operator_token.as_ref().filter(|_| caller.is_operator()),
        hash = secret.hash(),
        publisher = publisher,
        role = role,
        recovered = recovered,
        expires_at = caller.expiry(Some(cx.now().plus(seconds))),
    ));
    batch.push(by_secret(cx, &secret));
    let details = cx.db().batch(batch).await?.one()?;
    Ok(InvitationLink { details, url: format!("{}/join/{}", cx.origin(), secret.reveal()) })
}

fn lifetime(wanted: &NewInvitation) -> Result<u32> {
    match wanted.expires_in.unwrap_or(INVITATION_SECONDS) {
        seconds @ 1..=LONGEST_INVITATION_SECONDS => Ok(seconds),
        _ => refuse(format!(
            "A link lasts from a second to {} days.",
            LONGEST_INVITATION_SECONDS / DAY
        )),
    }
}

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::bad_request(why))
}

fn purpose(publisher: Option<&str>, account: Option<&str>) -> String {
    let joins = publisher.map(|name| format!("@{name}"));
    joins.or(account.map(handle)).unwrap_or_else(|| "a new account".into())
}

/// Lists a publisher's invitations or, for `None`, those without a publisher.
pub async fn list(cx: &Cx, publisher: Option<&str>, query: &PageQuery) -> Result<Page<Invitation>> {
    let publisher = publisher.map(handle);
    inviter(cx, publisher.as_deref())?;
    let whose = if publisher.is_some() { "=" } else { "IS" };
    let select = sql!(
        "i.publisher_id {whose} {PUBLISHER_ID} AND i.id < :before
         ORDER BY i.id DESC LIMIT :limit",
        publisher = publisher,
    );
    page(cx, open(cx, select), query).await
}

pub async fn revoke(cx: &Cx, id: Id) -> Result<()> {
    cx.signed_in()?.require_scope(Scope::Manage)?;
    let found: Option<Invitation> = cx.db().first(open(cx, sql!("i.id = :id", id = id))).await?;
    let Invitation { publisher, account, .. } =
        found.filter(|it| inviter(cx, it.publisher.as_deref()).is_ok()).ok_or(Error::NotFound)?;
    let mut batch = vec![sql!("DELETE FROM invitations WHERE id = :id", id = id)];
    let subject = purpose(publisher.as_deref(), account.as_deref());
    batch.extend(event("invitation.revoke", subject).for_publisher(publisher.as_deref()));
    cx.db().batch(batch).await.map(drop)
}

/// Looks up an invitation without consuming it, since mail scanners open links too.
pub async fn preview(cx: &Cx, link: &str) -> Result<Invitation> {
    let found = cx.db().first::<Invitation>(by_secret(cx, &secret_of(link))).await?;
    let invitation = found.ok_or(Error::InvalidInvitation)?;
    // A link is suspended along with its maker's tokens.
    match standing::require(cx.registry(), cx.db().account_id(&invitation.invited_by).await?).await
    {
        Err(Error::SignInLapsed { .. }) => Err(Error::InvalidInvitation),
        confirmed => confirmed.map(|()| invitation),
    }
}

/// Consumes an invitation, or aborts the transaction if it no longer exists.
pub(super) fn consume(Invitation { id, .. }: &Invitation) -> [Sql; 2] {
    [
        sql!("EXISTS (SELECT 1 FROM invitations WHERE id = :id)", id = id).or_abort(),
        sql!("DELETE FROM invitations WHERE id = :id", id = id),
    ]
}

fn by_secret(cx: &Cx, secret: &Secret) -> Sql {
    open(cx, sql!("i.hash = :hash", hash = secret.hash()))
}

/// Extracts the secret from a link. Mail or chat may have added a query, brackets or a full stop.
fn secret_of(link: &str) -> Secret {
    let mut parts = link.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    Secret::new(parts.find(|part| part.starts_with("ski_")).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_secret_is_found_however_the_link_was_pasted() {
        for link in ["ski_0a", " <https://a.example/join/ski_0a>.", "/join/ski_0a/?utm=1#x"] {
            assert_eq!(secret_of(link).reveal(), "ski_0a", "{link}");
        }
    }
}
