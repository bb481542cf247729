//! Signing in with an identity provider.
//!
//! The browser holds a secret in a cookie, and each step's ticket opens only with that secret and
//! the step's `state`. So a link that someone else began signs nobody in.

use serde::{Deserialize, Serialize};
use skillpin_api::{Newcomer, Scope};

use super::audit::event;
use super::credentials::NewCredential;
use super::members::MEMBER_ID;
use super::providers::{Admitted, Attempt, Client};
use super::rate::{self, Action};
use super::{join, sessions, standing, tickets};
use crate::auth::{Caller, Cx};
use crate::error::{Error, Result};
use crate::limits::SIGN_IN_SECONDS;
use crate::model::{HashedSecret, Seal, Secret, new_handle};
use crate::settings::Provider;
use crate::storage::{Id, Sql, sql};

/// One sign-in, in one browser.
pub struct Flow<'a> {
    cx: &'a Cx,
    provider: &'a Provider,
    browser: Option<HashedSecret>,
}

/// What the provider sends the browser back with.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub state: String,
    code: Option<String>,
    iss: Option<String>,
    error: Option<String>,
}

pub struct SignedIn {
    pub session: Secret,
    /// Where the person wanted to go.
    pub next: String,
}

#[derive(Serialize, Deserialize)]
struct Sent {
    attempt: Attempt,
    next: String,
}

#[derive(Serialize, Deserialize)]
struct Arrived {
    person: Admitted,
    sealed: Option<String>,
    next: String,
}

impl<'a> Flow<'a> {
    pub fn new(cx: &'a Cx, provider: &str, browser: Option<&Secret>) -> Result<Self> {
        let provider = cx.settings().providers.iter().find(|it| it.id() == provider);
        let provider = provider.ok_or(Error::NotFound)?;
        if cx.settings().is_read_only() {
            return Err(Error::ReadOnly);
        }
        Ok(Self { cx, provider, browser: browser.map(Secret::hash) })
    }

    /// Returns the provider's page, which later sends the browser to the path `callback`.
    pub async fn begin(&self, callback: &str, next: &str) -> Result<String> {
        rate::count(self.cx, Action::SignIn).await?;
        let callback = format!("{}{callback}", self.cx.origin()).parse();
        let callback = callback.map_err(|why| Error::malformed("URL", why))?;
        let (url, state, attempt) = self.client().await?.begin(callback);
        self.keep("sent", state.secret(), &Sent { attempt, next: next.into() }).await?;
        Ok(url.into())
    }

    /// Returns `None` if no account has the identity. It then waits for [`Self::settle`].
    pub async fn finish(&self, answer: &Answer) -> Result<Option<SignedIn>> {
        #[derive(Deserialize)]
        struct Known {
            id: Id,
            name: String,
            disabled_at: Option<String>,
        }
        let Self { cx, provider, .. } = *self;
        let sent = tickets::take(cx.db(), &self.seal("sent", &answer.state)?).await?;
        let Sent { attempt, next } = sent.ok_or_else(unknown_state)?;
        let code = match (&answer.error, &answer.code) {
            (None, Some(code)) => code,
            (Some(error), _) => {
                return Err(failed(format!("{} answered `{error:.60}`", provider.name)));
            }
            (None, None) => return Err(failed(format!("{} sent no code", provider.name))),
        };
        let finished = self.client().await?.finish(attempt, code, answer.iss.as_deref()).await;
        let (person, tokens) = finished.map_err(|it| it.into_error(&provider.name, failed))?;
        let why = format!(
            "{} knows you, but you are not in a domain or a group that may use this registry. Ask \
             its operator.",
            provider.name
        );
        let arrived = Arrived {
            person: person.ok_or(Error::NotAdmitted { why })?,
            sealed: tokens.sealed,
            next,
        };
        if arrived.sealed.is_none() {
            let cause = "the provider gave no refresh token, so this person must sign in again \
                every SKILLPIN_RECHECK_MINUTES";
            cx.registry().ports.log.warn("sign_in", cause);
        }

        let known = sql!(
            "SELECT a.id, a.name, a.disabled_at FROM identities i JOIN accounts a ON a.id = account_id
             WHERE issuer = :issuer AND subject = :subject",
            issuer = provider.issuer,
            subject = arrived.person.subject,
        );
        match cx.db().first(known).await? {
            None => self.keep("arrived", &answer.state, &arrived).await.map(|()| None),
            Some(Known { name, disabled_at: Some(_), .. }) => Err(Error::NotAdmitted {
                why: format!("The operator has disabled the account {name}."),
            }),
            Some(Known { id, name, .. }) => {
                let signed_in = self.enter(Vec::new(), &name, arrived).await?;
                // Another of their providers may have lapsed. The session is then never handed out.
                match standing::require(cx.registry(), id).await {
                    Err(Error::SignInLapsed { provider }) => Err(failed(format!(
                        "this account is also linked to {provider}, which must confirm it too"
                    ))),
                    confirmed => confirmed.map(|()| Some(signed_in)),
                }
            }
        }
    }

    /// The person who waits for [`Self::settle`].
    pub async fn newcomer(&self, state: &str) -> Result<Newcomer> {
        let Admitted { label, .. } = self.arrived(state).await?.person;
        Ok(Newcomer {
            provider: self.provider.name.clone(),
            suggested_name: suggested_name(&label),
            label,
            may_join: self.may_join(),
        })
    }

    /// Makes an account called `name` for the identity or, for `None`, links it to the caller's.
    pub async fn settle(&self, state: &str, name: Option<&str>) -> Result<SignedIn> {
        let Self { cx, provider, .. } = *self;
        let arrived = self.arrived(state).await?;
        let mut batch = Vec::from(tickets::using(&self.seal("arrived", state)?));
        let account = match name {
            Some(_) if !self.may_join() => return Err(Error::SignUpClosed),
            Some(name) => new_handle(name)?,
            None => linker(cx)?.name.clone(),
        };
        if name.is_some() {
            batch.extend(join::creating(&account, false));
        }
        let bind = |sql: Sql| {
            let sql = sql.with("issuer", &provider.issuer).with("subject", &arrived.person.subject);
            sql.with("member", &account)
        };
        let taken = bind(sql!(
            "SELECT 1 FROM identities WHERE issuer = :issuer AND subject = :subject
             UNION ALL SELECT 1 FROM identities WHERE account_id = :linker AND issuer = :issuer",
            linker = cx.db().account.filter(|_| name.is_none()),
        ));
        batch.push(taken.clone().within(|taken| format!("NOT EXISTS ({taken})")).or_abort());
        batch.push(bind(sql!(
            "INSERT INTO identities (account_id, issuer, subject, label, linked, roles, created_at)
             VALUES ({MEMBER_ID}, :issuer, :subject, '', :linked, '[]', :now)",
            linked = name.is_none(),
        )));
        let linked = event("identity.link", &provider.name).by(&account);
        batch.extend(linked.for_teams());

        match self.enter(batch, &account, arrived).await {
            Err(Error::Conflict) if cx.db().value::<u8>(taken).await?.is_some() => {
                Err(failed(format!(
                    "an account has one identity at {}, and an identity has one account",
                    provider.name
                )))
            }
            outcome => outcome.map_err(|it| it.on_conflict(Error::HandleTaken { name: account })),
        }
    }

    async fn enter(
        &self,
        mut batch: Vec<Sql>,
        account: &str,
        arrived: Arrived,
    ) -> Result<SignedIn> {
        let (cx, Arrived { person, sealed, next }) = (self.cx, arrived);
        let issuer = &self.provider.issuer;
        batch.extend(
            standing::confirming(cx.db(), account, issuer, &person, sealed.as_deref()).await?,
        );
        let (session, opening) = NewCredential::session(cx, account, Scope::ALL).issue(cx);
        batch.extend([sessions::ending(cx), opening]);
        cx.db().batch(batch).await?;
        Ok(SignedIn { session, next })
    }

    fn may_join(&self) -> bool {
        self.provider.has_rules() || self.cx.settings().open_sign_up
    }

    async fn client(&self) -> Result<Client<'a>> {
        let client = Client::of(self.cx.registry(), self.provider).await;
        client.map_err(|trouble| trouble.into_error(&self.provider.name, failed))
    }

    async fn arrived(&self, state: &str) -> Result<Arrived> {
        tickets::read(self.cx.db(), &self.seal("arrived", state)?).await?.ok_or_else(unknown_state)
    }

    async fn keep(&self, step: &str, state: &str, value: &impl Serialize) -> Result<()> {
        let until = self.cx.now().plus(SIGN_IN_SECONDS);
        let issuing = tickets::issuing(&self.seal(step, state)?, value, until);
        self.cx.db().batch(issuing.into()).await.map(drop)
    }

    fn seal(&self, step: &str, state: &str) -> Result<Seal> {
        let browser = self.browser.as_ref().ok_or_else(unknown_state)?;
        Ok(Seal::new(&(step, self.provider.id(), browser, state)))
    }
}

/// An identity opens sessions with every scope and for good, so the caller must have as much.
fn linker(cx: &Cx) -> Result<&Caller> {
    let caller = cx.signed_in()?;
    Scope::ALL.iter().try_for_each(|scope| caller.require_scope(*scope).map(drop))?;
    if caller.is_operator() {
        Err(Error::bad_request("The operator signs in with SKILLPIN_ADMIN_TOKEN alone."))
    } else if caller.expiry(None).is_some() {
        Err(Error::bad_request("To link an identity, sign in with a token that does not expire."))
    } else {
        Ok(caller)
    }
}

/// "Ada.Lovelace@example.com" gives `ada-lovelace`.
fn suggested_name(label: &str) -> String {
    let local = label.split('@').next().unwrap_or_default();
    let words = local.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    new_handle(&words.collect::<Vec<_>>().join("-")).unwrap_or_default()
}

fn failed(why: String) -> Error {
    Error::SignInFailed { why }
}

fn unknown_state() -> Error {
    failed(
        "this sign-in was not begun in this browser, is finished already, or took too long".into(),
    )
}
