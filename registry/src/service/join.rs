//! Signing up and accepting invitations, to create an account, join a publisher or recover access.

use skillpin_api::{Invitation, Join, Joined, Membership, Scope};

use super::audit::event;
use super::credentials::NewCredential;
use super::rate::{self, Action};
use super::{identities, invitations, lineage, members, sessions};
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::model::{Secret, new_handle};
use crate::settings::Provider;
use crate::storage::{Sql, sql};

/// The credentials to issue to a new or recovered account.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CredentialsToIssue {
    Token,
    /// A token, and a session too.
    Cookie,
}

/// Whether the joining account is new, being recovered, or already signed in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum AccountState {
    New,
    Recovered,
    SignedIn,
}

/// Also returns the new session, if one was opened.
pub async fn join(
    cx: &Cx,
    join: &Join,
    issue: CredentialsToIssue,
) -> Result<(Joined, Option<Secret>)> {
    rate::count(cx, Action::SignIn).await?;
    let link = match &join.invitation {
        Some(link) => Some(invitations::preview(cx, link).await?),
        None if cx.settings().open_sign_up => None,
        None => return Err(Error::SignUpClosed),
    };
    let (account, state) = who(cx, join, link.as_ref())?;

    let mut batch: Vec<_> = link.iter().flat_map(invitations::consume).collect();
    match state {
        AccountState::New => {
            let is_member = link.as_ref().is_some_and(|it| it.publisher.as_ref() == Some(&account));
            batch.extend(creating(&account, is_member));
        }
        // Revoke the old credentials, since someone else may have found the lost token.
        AccountState::Recovered => {
            batch.extend(lineage::revoke_account(cx.db().account_id(&account).await?));
            batch.extend(identities::removing_linked(cx, &account).await?);
            batch.extend(event("account.recover", &account).by(&account).for_teams());
        }
        AccountState::SignedIn => {}
    }
    let membership = link.as_ref().and_then(|link| offered(cx, link, state));
    batch.extend(membership.iter().flat_map(|place| members::joining(&account, place)));
    let (mut token, mut session) = (None, None);
    if state != AccountState::SignedIn {
        let title = if state == AccountState::New { "first sign-in" } else { "recovery" };
        let (secret, storing) = NewCredential::token(&account, title, Scope::ALL).issue_audited(cx);
        batch.extend(storing);
        if issue == CredentialsToIssue::Cookie {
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
    Ok((Joined { account, membership, token }, session))
}

fn who(cx: &Cx, join: &Join, link: Option<&Invitation>) -> Result<(String, AccountState)> {
    let name = join.name.as_deref().map(new_handle).transpose()?;
    let joins = link.is_some_and(|link| link.publisher.is_some());
    match (link.and_then(|link| link.account.clone()), name, cx.caller()) {
        (Some(account), Some(name), _) if name != account => Err(Error::bad_request(format!(
            "This link signs in to the account {account}, and makes no new one."
        ))),
        (Some(account), ..) => Ok((account, AccountState::Recovered)),
        (None, Some(_), _) if link.is_some_and(|link| !makes_accounts(cx, link)) => {
            let why = "This registry's accounts come from its identity provider. Sign in to its site, and then use the link again.";
            Err(Error::NotAdmitted { why: why.into() })
        }
        (None, Some(name), _) => Ok((name, AccountState::New)),
        (None, None, Some(caller))
            if link.is_some_and(|it| joins && it.invited_by == caller.name) =>
        {
            Err(Error::bad_request(
                "You made this link, so it is left for the person whom you send it to.",
            ))
        }
        (None, None, Some(caller)) if joins && !caller.is_operator() => {
            Ok((caller.require_scope(Scope::Manage)?.name.clone(), AccountState::SignedIn))
        }
        _ => Err(Error::bad_request("Choose a name for the new account.")),
    }
}

/// Creates an account, or aborts the transaction if its name is taken.
///
/// `acme` and `@acme` are easily confused in a grant, so an account may take a publisher's name only
/// if that publisher has invited it.
pub(super) fn creating(account: &str, invited_by_namesake: bool) -> Vec<Sql> {
    let tables = if invited_by_namesake { &["accounts"][..] } else { &["accounts", "publishers"] };
    let free = |table| sql!("NOT EXISTS (SELECT 1 FROM {table} WHERE name = :holder)").or_abort();
    let mut batch: Vec<_> = tables.iter().map(free).collect();
    batch.push(sql!("INSERT INTO accounts (name, created_at) VALUES (:holder, :now)"));
    batch.extend(event("account.create", account).by(account).for_teams());
    batch.into_iter().map(|sql| sql.with("holder", account)).collect()
}

/// Where a provider decides who may join, only the operator's links make accounts. Otherwise any
/// owner could let in a stranger, or keep a second account for after they have left.
pub fn makes_accounts(cx: &Cx, link: &Invitation) -> bool {
    let settings = cx.settings();
    settings.open_sign_up
        || link.invited_by == Caller::operator().name
        || !settings.providers.iter().any(Provider::has_rules)
}

/// The membership that an invitation gives. It never lowers an existing member's role.
fn offered(cx: &Cx, link: &Invitation, state: AccountState) -> Option<Membership> {
    let publisher = link.publisher.clone()?;
    let caller = cx.caller().filter(|_| state == AccountState::SignedIn);
    let role = link.role.max(caller.and_then(|caller| caller.role_in(&publisher)))?;
    Some(Membership { publisher, role })
}
