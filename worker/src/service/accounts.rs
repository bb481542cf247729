//! Accounts, and the ways into one.

use skillpin_api::{
    Account, AccountUpdate, Invitation, Join, Joined, Membership, Page, PageQuery, Scope,
};

use super::audit::event;
use super::names::{handle, new_handle};
use super::paging::page;
use super::rate::{self, Action};
use super::tokens::NewCredential;
use super::{invitations, lineage, members, sessions};
use crate::auth::OPERATOR;
use crate::error::{Error, Result};
use crate::http::Cx;
use crate::storage::{Id, Sql, sql};

/// What a new or recovered account is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    Token,
    /// A token, and a session too.
    Cookie,
}

/// How someone comes to be an account.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Entrance {
    New,
    Recovered,
    SignedIn,
}

pub async fn list(cx: &Cx, query: &PageQuery) -> Result<Page<Account>> {
    cx.signed_in()?.require_operator()?;
    let select = sql!(
        "SELECT id AS cursor, name, created_at, disabled_at FROM accounts
         WHERE id < :before AND id <> :operator ORDER BY id DESC LIMIT :limit",
        operator = OPERATOR,
    );
    page(cx, select, query).await
}

pub(super) async fn id_of(cx: &Cx, name: &str) -> Result<Id> {
    let name = handle(name);
    let id = cx.db().value(sql!("SELECT id FROM accounts WHERE name = :name", name = name)).await?;
    id.ok_or(Error::UnknownName { what: "account", name })
}

/// Disabling ends all that the account holds. Its memberships, grants and agents stay, unusable.
pub async fn update(cx: &Cx, name: &str, update: &AccountUpdate) -> Result<Account> {
    cx.signed_in()?.require_operator()?;
    let id = id_of(cx, name).await?;
    if id == OPERATOR {
        return Err(Error::bad_request(
            "Set a new SKILLPIN_ADMIN_TOKEN to end the operator's tokens.",
        ));
    }
    let action = if update.disabled { "account.disable" } else { "account.enable" };
    let mut batch = Vec::from(event(action, handle(name)).for_teams_of(id));
    if update.disabled {
        batch.extend(lineage::ending_account(id));
    }
    batch.push(sql!(
        "UPDATE accounts SET disabled_at = iif(:disabled, ifnull(disabled_at, :now), NULL)
         WHERE id = :id RETURNING name, created_at, disabled_at",
        disabled = u8::from(update.disabled),
        id = id,
    ));
    cx.db().batch(batch).await?.one()
}

pub async fn join(cx: &Cx, join: &Join, handover: Handover) -> Result<Joined> {
    rate::count(cx, Action::SignIn).await?;
    let link = match &join.invitation {
        Some(link) => Some(invitations::preview(cx, link).await?),
        None if cx.settings().open_sign_up => None,
        None => return Err(Error::SignUpClosed),
    };
    let (account, entrance) = who(cx, join, link.as_ref())?;

    let mut batch: Vec<_> = link.iter().flat_map(invitations::spending).collect();
    // `acme` and `@acme` are easily mistaken in a grant, so only its members take a publisher's name.
    let is_member = link.as_ref().is_some_and(|link| link.publisher.as_ref() == Some(&account));
    if entrance == Entrance::New && !is_member {
        let free = sql!("NOT EXISTS (SELECT 1 FROM publishers WHERE name = :name)", name = account);
        batch.push(free.or_abort());
    }
    batch.extend(entering(cx, &account, entrance).await?);
    let membership = link.as_ref().and_then(|link| offered(cx, link, entrance));
    batch.extend(membership.iter().flat_map(|place| members::joining(&account, place)));
    let (mut token, mut session) = (None, None);
    if entrance != Entrance::SignedIn {
        let title = if entrance == Entrance::New { "first sign-in" } else { "recovery" };
        let (secret, storing) =
            NewCredential::token(&account, title, Scope::ALL).issue_on_record(cx);
        batch.extend(storing);
        if handover == Handover::Cookie {
            let mut opened = NewCredential::session(cx, &account, Scope::ALL);
            opened.parent.hash = Some(secret.hash());
            let (secret, storing) = opened.issue(cx);
            batch.extend([sessions::ending(cx), storing]);
            session = Some(secret);
        }
        token = Some(secret.reveal());
    }

    match cx.db().batch(batch).await {
        Err(Error::Conflict) => {
            if let Some(link) = &join.invitation {
                invitations::preview(cx, link).await?;
            }
            return Err(Error::HandleTaken { name: account });
        }
        outcome => outcome?,
    };
    if session.is_some() {
        cx.set_session(session);
    }
    Ok(Joined { account, membership, token })
}

fn who(cx: &Cx, join: &Join, link: Option<&Invitation>) -> Result<(String, Entrance)> {
    let name = join.name.as_deref().map(new_handle).transpose()?;
    let joins = link.is_some_and(|link| link.publisher.is_some());
    match (link.and_then(|link| link.account.clone()), name, cx.caller()) {
        (Some(account), Some(name), _) if name != account => Err(Error::bad_request(format!(
            "This link signs in to the account {account}, and makes no new one."
        ))),
        (Some(account), ..) => Ok((account, Entrance::Recovered)),
        (None, Some(name), _) => Ok((name, Entrance::New)),
        (None, None, Some(caller)) if joins && !caller.is_operator() => {
            Ok((caller.require_scope(Scope::Manage)?.name.clone(), Entrance::SignedIn))
        }
        _ => Err(Error::bad_request("Choose a name for the new account.")),
    }
}

async fn entering(cx: &Cx, account: &str, entrance: Entrance) -> Result<Vec<Sql>> {
    let mut batch = Vec::new();
    match entrance {
        Entrance::New => {
            batch.push(sql!("NOT EXISTS (SELECT 1 FROM accounts WHERE name = :holder)").or_abort());
            batch.push(sql!("INSERT INTO accounts (name, created_at) VALUES (:holder, :now)"));
            batch.extend(event("account.create", account).by(account).for_teams());
        }
        // What was lost may have been found by someone else.
        Entrance::Recovered => {
            batch.extend(lineage::ending_account(id_of(cx, account).await?));
            batch.extend(event("account.recover", account).by(account).for_teams());
        }
        Entrance::SignedIn => {}
    }
    Ok(batch.into_iter().map(|sql| sql.with("holder", account)).collect())
}

/// A link never lowers the role of someone who is already a member.
fn offered(cx: &Cx, link: &Invitation, entrance: Entrance) -> Option<Membership> {
    let publisher = link.publisher.clone()?;
    let caller = cx.caller().filter(|_| entrance == Entrance::SignedIn);
    let role = link.role.max(caller.and_then(|caller| caller.role_in(&publisher)))?;
    Some(Membership { publisher, role })
}
