//! Building and sending requests.
//!
//! A route is relative to `/api/v1/` unless it starts with a slash. Redirects are not followed.

use std::cell::RefCell;
use std::net::Ipv4Addr;
use std::rc::Rc;
use std::sync::Arc;

use futures_executor::block_on;
use futures_util::future::{LocalBoxFuture, join_all};
use http::header::CONTENT_LENGTH;
use http::{HeaderMap, HeaderName, HeaderValue, Method};
use skillpin_registry::Registry;
use skillpin_registry::ports::Incoming;
use url::{Url, form_urlencoded};

use super::ports::SentBody;
use super::*;

pub const ORIGIN: &str = "http://registry.test";

/// Someone who sends requests, with a token, a session cookie or neither.
#[derive(Clone)]
pub struct Client {
    pub(super) registry: Rc<RefCell<Arc<Registry>>>,
    /// Each of these is empty if the client has none.
    pub name: String,
    pub token: String,
    pub cookie: String,
}

impl Client {
    pub(super) fn new(registry: Rc<RefCell<Arc<Registry>>>) -> Self {
        Self { registry, name: String::new(), token: String::new(), cookie: String::new() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..Self::new(self.registry.clone()) }
    }

    /// A browser that has the cookie which `reply` sets.
    pub fn with_cookie_of(&self, reply: &Reply) -> Self {
        let cookie = reply.header("Set-Cookie").unwrap().split(';').next().unwrap().into();
        Self { cookie, ..Self::new(self.registry.clone()) }
    }

    /// A browser that has signed in with this client's token.
    pub fn session(&self) -> Self {
        let reply = self.with_token("").post("session", json!({ "token": self.token })).send();
        reply.ok();
        self.with_cookie_of(&reply)
    }

    pub fn call(&self, method: &str, route: impl AsRef<str>) -> Call {
        let mut call = Call {
            registry: self.registry.borrow().clone(),
            method: method.parse().unwrap(),
            url: Url::parse(ORIGIN)
                .unwrap()
                .join("/api/v1/")
                .unwrap()
                .join(route.as_ref())
                .unwrap(),
            headers: HeaderMap::new(),
            body: SentBody::default(),
        };
        if !self.token.is_empty() {
            call = call.header("Authorization", format!("Bearer {}", self.token));
        }
        if self.cookie.is_empty() { call } else { call.header("Cookie", &self.cookie) }
    }

    pub fn get(&self, route: impl AsRef<str>) -> Call {
        self.call("GET", route)
    }

    pub fn delete(&self, route: impl AsRef<str>) -> Call {
        self.call("DELETE", route)
    }

    pub fn post(&self, route: impl AsRef<str>, json: Value) -> Call {
        self.call("POST", route).json(json)
    }

    pub fn put(&self, route: impl AsRef<str>, json: Value) -> Call {
        self.call("PUT", route).json(json)
    }

    pub fn patch(&self, route: impl AsRef<str>, json: Value) -> Call {
        self.call("PATCH", route).json(json)
    }

    /// Uploads a [`Skill`] or an archive. Most tests need a listing, so a new skill is `listed`
    /// unless `query` sets its `access`.
    pub fn upload(&self, publisher: &str, skill: impl Into<Vec<u8>>, query: &str) -> Call {
        let route = format!("publishers/{publisher}/skills?default_access=listed&{query}");
        self.call("POST", route).body(skill)
    }

    /// Sends an upload that must succeed, and returns the reply's JSON.
    #[track_caller]
    pub fn publish(&self, publisher: &str, skill: impl Into<Vec<u8>>, query: &str) -> Value {
        self.upload(publisher, skill, query).ok()
    }

    /// The `items` of the first page of a list.
    #[track_caller]
    pub fn items(&self, route: impl AsRef<str>) -> Value {
        self.get(route).ok()["items"].take()
    }
}

/// A request that has not been sent. Awaiting it sends it, as do the methods that return a result.
#[must_use]
pub struct Call {
    registry: Arc<Registry>,
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: SentBody,
}

impl Call {
    pub fn header(mut self, name: &str, value: impl AsRef<str>) -> Self {
        let value = HeaderValue::from_bytes(value.as_ref().as_bytes()).unwrap();
        self.headers.insert(name.parse::<HeaderName>().unwrap(), value);
        self
    }

    /// Adds the fields of an object to the query.
    pub fn query(mut self, fields: &Value) -> Self {
        self.url.query_pairs_mut().extend_pairs(pairs(fields));
        self
    }

    pub fn body(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.body.bytes = bytes.into();
        self.headers.insert(CONTENT_LENGTH, self.body.bytes.len().into());
        self
    }

    pub fn json(self, json: Value) -> Self {
        self.header("Content-Type", "application/json").body(json.to_string())
    }

    pub fn form(self, fields: &Value) -> Self {
        let form =
            form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs(fields)).finish();
        self.header("Content-Type", "application/x-www-form-urlencoded").body(form)
    }

    /// Leaves out `Content-Length`.
    pub fn chunked(mut self) -> Self {
        self.headers.remove(CONTENT_LENGTH);
        self
    }

    /// Never ends the body.
    pub fn stalling(mut self) -> Self {
        self.body.stalls = true;
        self.chunked()
    }

    pub fn send(self) -> Reply {
        block_on(self.into_future())
    }

    pub fn status(self) -> u16 {
        self.send().status
    }

    /// See [`Reply::ok`].
    #[track_caller]
    pub fn ok(self) -> Value {
        self.send().ok()
    }

    /// See [`Reply::refused`].
    #[track_caller]
    pub fn refused(self, status: u16, code: &str) -> Value {
        self.send().refused(status, code)
    }
}

impl IntoFuture for Call {
    type Output = Reply;
    type IntoFuture = LocalBoxFuture<'static, Reply>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { registry, method, url, headers, body } = self;
        let is_head = method == Method::HEAD;
        let address = Some(Ipv4Addr::LOCALHOST.into());
        let incoming = Incoming { method, url, headers, address, body: Box::new(body) };
        Box::pin(async move {
            Reply::receive(skillpin_registry::answer(registry, incoming).await, is_head).await
        })
    }
}

/// Sends the requests at once. They take turns at each call to a port.
pub fn together(calls: impl IntoIterator<Item = Call>) -> Vec<Reply> {
    block_on(join_all(calls.into_iter().map(Call::into_future)))
}

fn pairs(fields: &Value) -> impl Iterator<Item = (&String, String)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    fields.as_object().unwrap().iter().map(move |(name, value)| (name, text(value)))
}

#[test]
fn requests_that_are_sent_together_take_turns() {
    let app = App::in_use();
    let upload = |publisher| app.upload(publisher, any_skill(), "");
    let alone = app.calls_of(|| drop(upload("a").ok()));
    let both = app.calls_of(|| drop(together([upload("b"), upload("c")])));
    assert_eq!(both, alone.iter().flat_map(|call| [*call; 2]).collect::<Vec<_>>());
}
