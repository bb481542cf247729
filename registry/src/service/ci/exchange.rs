//! Trading a job's token for one of the registry's.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde_json::Value;
use skillpin_api::{CiIdentity, IssuedToken, JobToken, Role, Scope};

use super::job::Job;
use super::manage::IDENTITIES;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::JOB_TOKEN_SECONDS;
use crate::model::{Seal, handle};
use crate::service::credentials::NewCredential;
use crate::service::openid::Issuer;
use crate::service::rate::{self, Action};
use crate::service::{machines, tickets};
use crate::settings::CiSystem;
use crate::storage::{Id, sql};
use crate::time::{DAY, MINUTE};

/// A token's ID is remembered until it expires, and no CI system's lasts this long.
const LONGEST_SECONDS: u32 = 31 * DAY;

#[derive(Deserialize)]
struct Candidate {
    publisher: String,
    #[serde(flatten)]
    identity: CiIdentity,
}

pub async fn exchange(cx: &Cx, JobToken { token, publisher }: &JobToken) -> Result<IssuedToken> {
    rate::count(cx, Action::SignIn).await?;
    let (token, named) = (token.trim(), publisher.as_deref().map(handle));
    let system = system_of(cx, token).await?;
    let verified = async {
        let issuer = Issuer::discover(cx.registry(), &system.issuer).await?;
        issuer.verify(cx.registry(), token, cx.origin(), None).await
    };
    let claims = verified.await.map_err(|trouble| trouble.into_error(&system.issuer, refused))?;
    let job = Job::from_claims(system, &claims).filter(|_| claims["jti"].is_string());
    let job = job.ok_or_else(|| refused("its token lacks a claim that every job's has"))?;
    let left = claims["exp"].as_f64().unwrap_or(f64::MAX) - cx.now().date().timestamp() as f64;
    if job.is_started_from_outside() {
        return Err(refused(format!("anyone can start a job by `{}`", job.event)));
    } else if left > LONGEST_SECONDS.into() {
        return Err(refused("its token lasts for more than a month"));
    }

    // Anyone can name any repository in an identity. So that no job publishes to a stranger, it must
    // name its publisher, unless that has the name of the repository's owner.
    let owner = job.facts.repository[system.url.len()..].split('/').nth(1).map(handle);
    let meant = named.clone().or(owner);
    let Candidate { publisher, identity } =
        choose(cx, &job, named.as_deref(), meant.as_deref()).await?;
    let publishes = identity.role >= Role::Publisher
        && meant.as_ref() == Some(&publisher)
        && !job.is_for_a_proposal();
    let scopes = if publishes { &[Scope::Read, Scope::Publish][..] } else { &[Scope::Read] };

    let account = machines::ci_of(&publisher, &identity.name);
    let mut credential = NewCredential::token(&account, &identity.name, scopes);
    credential.expires_at = Some(cx.now().plus(JOB_TOKEN_SECONDS).text());
    credential.job = Some(job.facts);
    let (secret, storing) = credential.issue(cx);
    let once = Seal::new(&("job", &system.issuer, &claims["jti"]));
    let mut batch = Vec::from(tickets::issuing(&once, &(), cx.now().plus(left as u32 + MINUTE)));
    let same = "id = :id AND ifnull(owner_number, :owner) = :owner";
    let using = [
        sql!("EXISTS (SELECT 1 FROM ci_identities WHERE {same})").or_abort(),
        sql!("UPDATE ci_identities SET owner_number = :owner, last_used_at = :now WHERE id = :id"),
    ];
    batch.extend(using.map(|sql| sql.with("id", &identity.id).with("owner", &job.owner_number)));
    batch.push(storing);
    let replayed = refused("its token has been used before, and each works once");
    let details = cx.db().batch(batch).await.map_err(|it| it.on_conflict(replayed))?.one()?;
    Ok(IssuedToken { details, token: secret.reveal() })
}

/// Reads the issuer before the token is checked. A CI system that no identity uses is never asked.
async fn system_of<'a>(cx: &'a Cx, token: &str) -> Result<&'a CiSystem> {
    let payload = token.split('.').nth(1).and_then(|it| BASE64_URL_SAFE_NO_PAD.decode(it).ok());
    let claims: Option<Value> = payload.and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let claims = claims.ok_or_else(|| refused("the ID token is malformed"))?;
    let system = cx.settings().ci_systems.iter().find(|it| claims["iss"] == it.issuer.as_str());
    let system = system.ok_or_else(|| {
        refused("the ID token is from an issuer that this registry does not know")
    })?;
    let used = sql!(
        "SELECT id FROM ci_identities WHERE repository > :url || '/' AND repository < :url || '0' LIMIT 1",
        url = system.url.to_lowercase(),
    );
    let none = || refused(format!("no publisher has a CI identity at {}", system.url));
    cx.db().value::<Id>(used).await?.map(|_| system).ok_or_else(none)
}

/// Of the identities that match, prefers the publisher that is `meant`, then the higher role, then
/// the oldest.
async fn choose(cx: &Cx, job: &Job, named: Option<&str>, meant: Option<&str>) -> Result<Candidate> {
    let select = sql!(
        "{IDENTITIES} WHERE c.repository = :repository AND ifnull(:named, p.name) = p.name ORDER BY c.id DESC",
        repository = job.facts.repository.to_lowercase(),
        named = named,
    );
    let candidates: Vec<Candidate> = cx.db().all(select).await?;
    let why = match candidates.first().and_then(|it| Some((it, mismatch(&it.identity, job)?))) {
        Some((it, why)) => {
            format!("the CI identity {} of @{} {why}", it.identity.name, it.publisher)
        }
        None => {
            let whose = named.map_or("no publisher has a".into(), |name| format!("@{name} has no"));
            format!("{whose} CI identity for {}", job.facts.repository)
        }
    };
    let matching = candidates.into_iter().filter(|it| mismatch(&it.identity, job).is_none());
    let best = matching.max_by_key(|it| (meant == Some(&it.publisher)).then_some(it.identity.role));
    best.ok_or_else(|| refused(why))
}

fn mismatch(identity: &CiIdentity, job: &Job) -> Option<String> {
    let CiIdentity { owner_id, workflow, git_ref, environment, .. } = identity;
    let is_ref = |wanted: &str, found: &str| {
        wanted.strip_suffix('*').map_or(wanted == found, |start| found.starts_with(start))
    };
    type Agree = fn(&str, &str) -> bool;
    let checks: [(_, _, _, Agree); 4] = [
        ("owner's number", owner_id, Some(&job.owner_number), |a, b| a == b),
        ("workflow", workflow, Some(&job.facts.workflow), |a, b| a == b),
        ("ref", git_ref, job.facts.git_ref.as_ref(), is_ref),
        ("environment", environment, job.environment.as_ref(), |a, b| a.eq_ignore_ascii_case(b)),
    ];
    checks.into_iter().find_map(|(what, wanted, found, agree)| {
        let (wanted, found) = (wanted.as_ref()?, found.filter(|found| !found.is_empty()));
        let has = found.map_or("none".into(), |found| format!("`{found}`"));
        (!found.is_some_and(|found| agree(wanted, found)))
            .then(|| format!("needs the {what} `{wanted}`, and this job has {has}"))
    })
}

fn refused(why: impl Into<String>) -> Error {
    Error::JobRefused { why: why.into() }
}
