//! One request, with all that is needed to answer it.

use std::cell::{Cell, OnceCell};
use std::iter::once;
use std::net::IpAddr;
use std::rc::Rc;
use std::str::FromStr;

use headers::authorization::Bearer;
use headers::{Authorization, Header, HeaderValue};
use serde::de::DeserializeOwned;
use skillpin_api::Viewer;
use worker::Url;
use worker::js_sys::{Array, JSON};
use worker::web_sys::Request;

use super::body;
use crate::auth::{Caller, Kind, Secret, agent, identify};
use crate::entry::App;
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::storage::{Bucket, Db, Id};
use crate::time::Time;

pub struct Cx {
    app: Rc<App>,
    now: Time,
    method: String,
    url: Url,
    origin: String,
    headers: Vec<(String, String)>,
    caller: Option<Caller>,
    pub(super) request: Request,
    pub(super) params: Vec<(String, String)>,
    /// A JSON or form body, once it has been read.
    pub(super) body: OnceCell<Vec<u8>>,
    /// The session that the reply sets or removes, whatever that reply turns out to be.
    pub(super) new_session: Cell<Option<Option<String>>>,
}

impl Cx {
    pub(super) fn new(app: Rc<App>, request: Request) -> Result<Self> {
        let url = Url::parse(&request.url()).map_err(|why| body::malformed("URL", why))?;
        let headers = String::from(JSON::stringify(&Array::from(&request.headers()))?);
        Ok(Self {
            app,
            now: Time::now(),
            method: request.method(),
            origin: url.origin().ascii_serialization(),
            url,
            headers: serde_json::from_str(&headers)?,
            caller: None,
            request,
            params: Vec::new(),
            body: OnceCell::new(),
            new_session: Cell::new(None),
        })
    }

    /// A token that does not hold is an error. A session that has ended is only a visitor.
    pub(super) async fn identify(&mut self) -> Result<()> {
        self.caller = if let Some(bearer) = self.typed_header::<Authorization<Bearer>>() {
            let token = Secret::new(bearer.token());
            let holder = if token.has_prefix(agent::TOKEN_PREFIX) {
                agent::holder(&self.app, self.now, &token).await?
            } else {
                self.holder(Kind::Token, &token).await?
            };
            Some(holder.ok_or(Error::InvalidToken)?)
        } else if let Some(session) = self.session() {
            self.holder(Kind::Session, &session).await?
        } else {
            None
        };
        Ok(())
    }

    pub async fn holder(&self, kind: Kind, secret: &Secret) -> Result<Option<Caller>> {
        identify::holder(&self.app, self.now, kind, secret).await
    }

    pub fn caller(&self) -> Option<&Caller> {
        self.caller.as_ref()
    }

    /// The row of the token or session that the request came with.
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
        self.caller().map(Caller::viewer)
    }

    pub fn settings(&self) -> &Settings {
        &self.app.settings
    }

    pub fn db(&self) -> Db<'_> {
        self.app.database.at(self.now, self.caller().map(|caller| caller.account))
    }

    pub fn bucket(&self) -> &Bucket {
        &self.app.bucket
    }

    /// When the request came.
    pub fn now(&self) -> Time {
        self.now
    }

    pub fn method(&self) -> &str {
        &self.method
    }

    /// Whether the method is one that changes nothing.
    pub fn is_read(&self) -> bool {
        matches!(self.method(), "GET" | "HEAD")
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Such as `https://skills.example`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The client's address, as Cloudflare tells it.
    pub fn address(&self) -> Option<IpAddr> {
        self.header("CF-Connecting-IP")?.parse().ok()
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|it| it.1.clone())
    }

    /// `None` if it is absent or malformed.
    pub fn typed_header<H: Header>(&self) -> Option<H> {
        let text = self.header(H::name().as_str())?;
        // Another program's cookie may hold anything, and must not hide ours.
        let value = HeaderValue::try_from(text.replace(|c: char| !c.is_ascii(), "?")).ok()?;
        H::decode(&mut once(&value)).ok()
    }

    /// The part of the path that the route calls `{name}`, decoded.
    pub fn param(&self, name: &str) -> &str {
        self.optional_param(name).expect("the route has this parameter")
    }

    /// For a handler that several routes share.
    pub fn optional_param(&self, name: &str) -> Option<&str> {
        self.params.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// As [`Self::param`]. Nothing is at a path where this is not a number.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        self.param(name).parse().map_err(|_| Error::NotFound)
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_str(self.url.query().unwrap_or_default())
            .map_err(|why| body::malformed("query", why))
    }
}
