//! Making sure that a person's identity providers still know them.
//!
//! A provider's word holds for the `recheck` setting. The first request in the second half of that
//! time asks again, so a short outage stops nobody. After it, no request passes without an answer.
//! Nothing is revoked: a refusal may only mean that the provider's own token has run out.

use std::time::Duration;

use serde::Deserialize;

use super::audit::event;
use super::group_roles;
use super::openid::Trouble;
use super::providers::{Admitted, Client};
use crate::auth::Standing;
use crate::error::{Error, Result};
use crate::settings::Provider;
use crate::state::Registry;
use crate::storage::{Db, Id, Sql, sql};
use crate::time::{DAY, MINUTE, Time};

/// How long the request that asks keeps others from asking. A refresh token may work only once.
const ASKING_SECONDS: u32 = MINUTE;
/// How many times another request looks for its result, and the delay between looks.
const WAITS: usize = 50;
const WAIT: Duration = Duration::from_millis(200);
/// How many idle people one upkeep asks about. Each takes up to five of a Worker's 50 requests.
const ASKED_BY_UPKEEP: usize = 6;

#[derive(Deserialize)]
struct Identity {
    id: Id,
    account: String,
    issuer: String,
    subject: String,
    sealed: Option<String>,
    confirmed_at: Option<String>,
}

/// Whether it is time for [`require`].
pub fn is_due(registry: &Registry, now: Time, standing: &Standing) -> bool {
    standing.confirmed_at <= now.minus(registry.settings.recheck_seconds / 2).text()
}

/// Fails unless all of the person's providers confirm them. Their roles may change on the way.
pub async fn require(registry: &Registry, person: Id) -> Result<()> {
    let select = sql!("SELECT id FROM identities WHERE account_id = :person", person = person);
    for id in ids(registry, select).await? {
        require_one(registry, id).await?;
    }
    Ok(())
}

/// Asks about a few people who have not been here for a day. That keeps the provider's tokens
/// alive, and the lists of members true.
pub(super) async fn for_upkeep(registry: &Registry) -> Result<()> {
    let select = sql!(
        "SELECT id FROM identities WHERE confirmed_at < :then AND NOT EXISTS (SELECT 1 FROM restore)
         ORDER BY confirmed_at LIMIT :most",
        then = registry.ports.runtime.now().minus(DAY).text(),
        most = ASKED_BY_UPKEEP,
    );
    for id in ids(registry, select).await? {
        match require_one(registry, id).await {
            Err(Error::SignInLapsed { .. }) | Ok(()) => {}
            Err(error) => registry.ports.log.error("recheck", &error),
        }
    }
    Ok(())
}

async fn ids(registry: &Registry, select: Sql) -> Result<Vec<Id>> {
    #[derive(Deserialize)]
    struct Row {
        id: Id,
    }
    Ok(db(registry).all(select).await?.into_iter().map(|Row { id }| id).collect())
}

/// As [`require`], for one identity.
pub(super) async fn require_one(registry: &Registry, id: Id) -> Result<()> {
    let period = registry.settings.recheck_seconds;
    let mut waits = 0;
    loop {
        let db = db(registry);
        let select = sql!(
            "SELECT i.id, a.name AS account, issuer, subject, sealed, confirmed_at
             FROM identities i JOIN accounts a ON a.id = i.account_id WHERE i.id = :id",
            id = id,
        );
        let Some(identity) = db.first::<Identity>(select).await? else { return Ok(()) };
        let provider = registry.settings.provider_at(&identity.issuer);
        let name = provider.map_or(&identity.issuer, |it| &it.name);
        let within = |seconds| identity.confirmed_at > Some(db.now.minus(seconds).text());
        let holds = within(period);

        let outcome = match provider.zip(identity.sealed.as_deref()) {
            _ if within(period / 2) => return Ok(()),
            None if holds => return Ok(()),
            None => Err(Trouble::Refused("the registry has no token to ask with".into())),
            Some((provider, sealed)) if claim(db, &identity).await? => {
                ask(registry, provider, &identity, sealed).await?
            }
            Some(_) if holds => return Ok(()),
            Some(_) if waits < WAITS => {
                waits += 1;
                registry.ports.runtime.sleep(WAIT).await;
                continue;
            }
            Some(_) => {
                let cause = "another request is still waiting for it".into();
                return Err(Error::ProviderDown { provider: name.clone(), cause });
            }
        };
        return settle(db, &identity, name, holds, outcome).await;
    }
}

async fn claim(db: Db<'_>, identity: &Identity) -> Result<bool> {
    let update = sql!(
        "UPDATE identities SET asking_until = :until
         WHERE id = :id AND confirmed_at = :was AND ifnull(asking_until, '') <= :now RETURNING id",
        id = identity.id,
        was = identity.confirmed_at,
        until = db.now.plus(ASKING_SECONDS).text(),
    );
    Ok(db.value::<Id>(update).await?.is_some())
}

async fn ask(
    registry: &Registry,
    provider: &Provider,
    identity: &Identity,
    sealed: &str,
) -> Result<Result<Admitted, Trouble>> {
    let refreshed = async {
        let client = Client::of(registry, provider).await?;
        Ok((client.refresh(sealed).await?, client))
    };
    let (tokens, client) = match refreshed.await {
        Ok(both) => both,
        Err(trouble) => return Ok(Err(trouble)),
    };
    // The old refresh token may be spent, so the new one is kept whatever happens next.
    if let Some(sealed) = &tokens.sealed {
        let keep = sql!("UPDATE identities SET sealed = :sealed WHERE id = :id", sealed = sealed);
        db(registry).run(keep.with("id", &identity.id)).await?;
    }
    let outside = || Trouble::Refused("they are no longer among those who may join".into());
    Ok(client.ask_again(&tokens, &identity.subject).await.and_then(|it| it.ok_or_else(outside)))
}

/// Stores the provider's answer. `holds` is whether its last word is still good.
async fn settle(
    db: Db<'_>,
    identity: &Identity,
    provider: &str,
    holds: bool,
    outcome: Result<Admitted, Trouble>,
) -> Result<()> {
    let Identity { id, account, issuer, confirmed_at, .. } = identity;
    match outcome {
        Ok(person) => {
            db.batch(confirming(db, account, issuer, &person, None).await?).await.map(drop)
        }
        Err(Trouble::Down(cause)) => {
            let down = Error::ProviderDown { provider: provider.into(), cause };
            if holds {
                db.log.error("recheck", &down);
                return Ok(());
            }
            db.run(sql!("UPDATE identities SET asking_until = NULL WHERE id = :id", id = id))
                .await?;
            Err(down)
        }
        Err(Trouble::Refused(why)) => {
            if confirmed_at.is_some() {
                let same = sql!(
                    "EXISTS (SELECT 1 FROM identities WHERE id = :id AND confirmed_at = :was)"
                );
                let lapse =
                    sql!("UPDATE identities SET confirmed_at = NULL, sealed = NULL WHERE id = :id");
                let mut batch = vec![same.with("was", confirmed_at).or_abort(), lapse];
                batch.extend(event("identity.lapse", provider).detail(why).by(account).for_teams());
                match db.batch(batch.into_iter().map(|sql| sql.with("id", id)).collect()).await {
                    // Another request has stored this, or the person has just signed in again.
                    Err(Error::Conflict) => {}
                    stored => drop(stored?),
                }
            }
            Err(Error::SignInLapsed { provider: provider.into() })
        }
    }
}

/// Stores that the provider has just vouched for the account's person, and gives them their roles.
pub(super) async fn confirming(
    db: Db<'_>,
    account: &str,
    issuer: &str,
    person: &Admitted,
    sealed: Option<&str>,
) -> Result<Vec<Sql>> {
    let mut batch = group_roles::syncing(db, account, &[issuer.into()], &person.roles).await?;
    batch.push(sql!(
        "UPDATE identities SET label = :label, roles = :roles, sealed = ifnull(:sealed, sealed),
           confirmed_at = :now, asking_until = NULL WHERE issuer = :issuer AND subject = :subject",
        issuer = issuer,
        subject = person.subject,
        label = person.label,
        roles = person.roles,
        sealed = sealed,
    ));
    Ok(batch)
}

fn db(registry: &Registry) -> Db<'_> {
    registry.db(registry.ports.runtime.now(), None)
}
