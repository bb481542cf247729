//! The context that every service is called with. It knows nothing of HTTP.

use std::net::IpAddr;
use std::sync::Arc;

use skillpin_api::{Scope, Viewer};

use super::caller::{Caller, Kind};
use super::{agent, connection, identify};
use crate::error::{Error, Result};
use crate::model::Secret;
use crate::ports::Runtime;
use crate::settings::Settings;
use crate::state::Registry;
use crate::storage::{Bucket, Db, Id};
use crate::time::Time;

/// The registry, the caller, and the time of the request.
#[derive(Clone)]
pub struct Cx {
    registry: Arc<Registry>,
    now: Time,
    caller: Option<Caller>,
    pub client: Client,
}

/// Where a call comes from.
#[derive(Clone)]
pub struct Client {
    /// The origin of the request's URL, such as `https://skills.example`.
    pub origin: String,
    pub address: Option<IpAddr>,
    pub user_agent: String,
}

impl Cx {
    /// Creates a context with an anonymous caller.
    pub fn new(registry: Arc<Registry>, client: Client) -> Self {
        Self { now: registry.ports.runtime.now(), registry, caller: None, client }
    }

    /// Sets the caller from a token of an account, an agent or a connection. Fails if it is not valid.
    pub async fn authenticate_token(&mut self, token: &Secret) -> Result<()> {
        let holder = if token.has_prefix(agent::TOKEN_PREFIX) {
            agent::find_caller(&self.registry, self.now, token).await?
        } else if token.has_prefix(connection::TOKEN_PREFIX) {
            connection::find_caller(&self.registry, self.now, token).await?
        } else {
            self.find_caller(Kind::Token, token).await?
        };
        self.caller = Some(holder.ok_or(Error::InvalidToken)?);
        Ok(())
    }

    /// Sets the caller from a session. An expired or revoked session leaves the caller anonymous.
    pub async fn authenticate_session(&mut self, session: &Secret) -> Result<()> {
        self.caller = self.find_caller(Kind::Session, session).await?;
        Ok(())
    }

    pub fn make_anonymous(&mut self) {
        self.caller = None;
    }

    /// A context that reads with the rights of another account, and can change nothing.
    pub fn reading_as(&self, account: Id, name: String) -> Self {
        let reader = Caller { account, name, scopes: vec![Scope::Read], ..Caller::operator() };
        Self { caller: Some(reader), ..self.clone() }
    }

    pub async fn find_caller(&self, kind: Kind, secret: &Secret) -> Result<Option<Caller>> {
        identify::find_caller(&self.registry, self.now, kind, secret).await
    }

    pub fn caller(&self) -> Option<&Caller> {
        self.caller.as_ref()
    }

    /// The id of the caller's token or session.
    pub fn credential(&self) -> Option<Id> {
        Some(self.caller()?.credential.as_ref()?.id)
    }

    pub fn agent(&self) -> Option<Id> {
        self.caller()?.agent
    }

    pub fn signed_in(&self) -> Result<&Caller> {
        self.caller().ok_or(Error::Unauthorized)
    }

    pub fn viewer(&self) -> Option<Viewer> {
        self.caller().map(|caller| caller.viewer(self.settings()))
    }

    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    pub fn settings(&self) -> &Settings {
        &self.registry.settings
    }

    pub fn runtime(&self) -> &dyn Runtime {
        &*self.registry.ports.runtime
    }

    pub fn db(&self) -> Db<'_> {
        self.registry.db(self.now, self.caller().map(|caller| caller.account))
    }

    pub fn bucket(&self) -> Bucket<'_> {
        self.registry.bucket()
    }

    /// When the request arrived.
    pub fn now(&self) -> Time {
        self.now
    }

    pub fn origin(&self) -> &str {
        &self.client.origin
    }

    /// Logs an error that does not fail the request.
    pub fn log_error(&self, event: &str, error: &Error) {
        self.registry.ports.log.error(event, error);
    }
}
