//! One HTTP request. It dereferences to the [`Cx`] that services take.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use headers::authorization::Bearer;
use headers::{Authorization, ContentLength, HeaderMapExt};
use http::header::{AsHeaderName, CONTENT_TYPE, SET_COOKIE, USER_AGENT};
use http::{HeaderMap, Method};
use serde::de::DeserializeOwned;
use url::Url;

use super::typed::get_lossy;
use super::{Reply, cookie};
use crate::auth::{Client, Cx};
use crate::error::{Error, Result};
use crate::limits::{BODY_BYTES, SESSION_SECONDS};
use crate::model::Secret;
use crate::ports::{BodyMeter, Incoming, RequestBody, Upload};
use crate::state::Registry;

const BROWSER_PREFIX: &str = "skb";

pub struct Request {
    cx: Cx,
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    /// The route's path parameters.
    pub params: Vec<(String, String)>,
    body: Box<dyn RequestBody>,
    /// A JSON or form body, once it has been read.
    small_body: OnceCell<Vec<u8>>,
    /// The cookie change to send, even with an error: `Some(Some(_))` sets it, `Some(None)` clears.
    pub(super) new_session: RefCell<Option<Option<String>>>,
}

impl Deref for Request {
    type Target = Cx;

    fn deref(&self) -> &Cx {
        &self.cx
    }
}

impl Request {
    pub fn new(registry: Arc<Registry>, incoming: Incoming) -> Self {
        let Incoming { method, url, headers, address, body } = incoming;
        let origin = url[..url::Position::BeforePath].to_owned();
        let user_agent = text_of(&headers, USER_AGENT).unwrap_or_default();
        Self {
            cx: Cx::new(registry, Client { origin, address, user_agent }),
            method,
            url,
            headers,
            params: Vec::new(),
            body,
            small_body: OnceCell::new(),
            new_session: RefCell::new(None),
        }
    }

    pub fn bearer(&self) -> Option<Secret> {
        get_lossy::<Authorization<Bearer>>(&self.headers).map(|it| Secret::new(it.token()))
    }

    /// Finds the caller from the bearer token, or else from the session cookie.
    pub async fn authenticate(&mut self) -> Result<()> {
        if let Some(token) = self.bearer() {
            self.cx.authenticate_token(&token).await
        } else if let Some(session) = cookie::read(&self.url, &self.headers, cookie::SESSION) {
            self.cx.authenticate_session(&session).await
        } else {
            Ok(())
        }
    }

    pub fn make_anonymous(&mut self) {
        self.cx.make_anonymous();
    }

    /// The secret that tells this browser from others while it is not signed in.
    pub fn browser(&self) -> Option<Secret> {
        cookie::read(&self.url, &self.headers, cookie::BROWSER)
            .filter(|it| it.has_prefix(BROWSER_PREFIX))
    }

    /// The same secret serves again, so that what another tab has begun goes on.
    pub fn browser_or_new(&self) -> Secret {
        self.browser().unwrap_or_else(|| Secret::generate(BROWSER_PREFIX))
    }

    pub fn remember_browser(&self, reply: Reply, browser: Secret) -> Reply {
        let secret = browser.reveal();
        reply.header(
            SET_COOKIE,
            cookie::write(&self.url, cookie::BROWSER, Some(&secret), SESSION_SECONDS),
        )
    }

    /// Makes the response set the session cookie, or remove it for `None`.
    pub fn set_session(&self, session: Option<Secret>) {
        self.new_session.replace(Some(session.map(Secret::reveal)));
    }

    /// The response's `Set-Cookie` header.
    pub fn cookie_to_set(&self) -> Option<String> {
        let session = self.new_session.borrow();
        Some(cookie::write(
            &self.url,
            cookie::SESSION,
            session.as_ref()?.as_deref(),
            SESSION_SECONDS,
        ))
    }

    /// Whether the method is `GET` or `HEAD`.
    pub fn is_read(&self) -> bool {
        matches!(self.method, Method::GET | Method::HEAD)
    }

    pub fn header(&self, name: impl AsHeaderName) -> Option<String> {
        text_of(&self.headers, name)
    }

    /// The decoded path parameter `{name}`. Panics if the route has none.
    pub fn param(&self, name: &str) -> &str {
        self.optional_param(name).expect("the route has this parameter")
    }

    /// As [`Self::param`], for a handler whose routes do not all have the parameter.
    pub fn optional_param(&self, name: &str) -> Option<&str> {
        self.params.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    /// Parses a path parameter as a number, or fails with a 404.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        self.param(name).parse().map_err(|_| Error::NotFound)
    }

    pub fn query<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_str(self.url.query().unwrap_or_default())
            .map_err(|why| Error::malformed("query", why))
    }

    /// Parses the body as JSON. An empty body counts as `{}`.
    pub async fn json<T: DeserializeOwned>(&self) -> Result<T> {
        let bytes = self.small_body().await?;
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        serde_json::from_slice(if text.is_empty() { b"{}" } else { text })
            .map_err(|why| Error::malformed("JSON", why))
    }

    pub async fn form<T: DeserializeOwned>(&self) -> Result<T> {
        serde_urlencoded::from_bytes(self.small_body().await?)
            .map_err(|why| Error::malformed("form", why))
    }

    pub(super) async fn small_body(&self) -> Result<&[u8]> {
        if let Some(bytes) = self.small_body.get() {
            return Ok(bytes);
        }
        let bytes = self.body.read(self.meter(BODY_BYTES)?).await?;
        Ok(self.small_body.get_or_init(|| bytes))
    }

    /// Reads a body of at most `limit` bytes. Services await it only after authorising the caller.
    pub async fn upload(&self, limit: u64) -> Result<Upload> {
        if self.header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/")) {
            let why =
                "Send the file itself as the body, not a form: with curl, `--data-binary @FILE`.";
            return Err(Error::bad_request(why));
        }
        let meter = self.meter(limit)?;
        let (slots, account) = (&self.registry().upload_slots, self.db().account);
        let _slot = (meter.max_size() > BODY_BYTES).then(|| slots.take(account)).transpose()?;
        self.body.upload(meter).await
    }

    fn meter(&self, limit: u64) -> Result<BodyMeter> {
        BodyMeter::new(self.headers.typed_get().map(|ContentLength(length)| length), limit)
    }
}

fn text_of(headers: &HeaderMap, name: impl AsHeaderName) -> Option<String> {
    Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).into_owned())
}
