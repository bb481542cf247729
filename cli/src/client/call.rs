//! One request, before it is sent.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use skillpin_core::Digest;
use ureq::http::Method;

use super::Reference;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone)]
pub struct Call<'a> {
    pub(super) method: Method,
    /// The path and the query.
    pub(super) target: String,
    /// With its content type.
    pub(super) body: Option<(&'static str, Cow<'a, [u8]>)>,
    /// Whether doing it twice does no more than doing it once.
    pub(super) idempotent: bool,
    pub(super) key: Option<String>,
}

impl<'a> Call<'a> {
    /// A `GET` of the path that is made of `parts`.
    pub fn new(parts: &[&str]) -> Self {
        Self::below("", parts)
    }

    /// As [`Self::new`], after a path that is taken from a URL.
    pub fn below(path: &str, parts: &[&str]) -> Self {
        let target = parts.iter().fold(path.into(), |path, part| {
            format!("{path}/{}", utf8_percent_encode(part, RESERVED))
        });
        Self { method: Method::GET, target, body: None, idempotent: true, key: None }
    }

    pub fn api(parts: &[&str]) -> Self {
        Self::new(&[&["api", "v1"], parts].concat())
    }

    /// A route below one skill's.
    pub fn skill(skill: &Reference, parts: &[&str]) -> Self {
        Self::api(&[&["skills", &skill.publisher, skill.name.as_str()], parts].concat())
    }

    pub fn package(digest: Digest) -> Self {
        Self::new(&["packages", &format!("{}.zip", digest.hex())])
    }

    /// Adds the fields of `query` that have a value.
    pub fn query(mut self, query: &impl Serialize) -> Self {
        let fields = serde_urlencoded::to_string(query).expect("a query is a flat struct");
        if !fields.is_empty() {
            self.target.push(if self.target.contains('?') { '&' } else { '?' });
            self.target += &fields;
        }
        self
    }

    pub fn post(self, body: &impl Serialize) -> Self {
        self.send(Method::POST, body)
    }

    pub fn put(self, body: &impl Serialize) -> Self {
        self.send(Method::PUT, body)
    }

    pub fn patch(self, body: &impl Serialize) -> Self {
        self.send(Method::PATCH, body)
    }

    pub fn delete(self) -> Self {
        Self { method: Method::DELETE, idempotent: false, ..self }
    }

    /// It may be repeated, since an upload that equals the latest version changes nothing.
    pub fn upload(self, package: &'a [u8]) -> Self {
        Self { method: Method::POST, body: Some(("application/zip", package.into())), ..self }
    }

    /// Puts a package under its own digest.
    pub fn store(self, package: &'a [u8]) -> Self {
        Self { method: Method::PUT, ..self.upload(package) }
    }

    /// For a route that does nothing more when it is called again.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    /// With a key, the registry makes the change once and repeats its reply.
    pub fn with_idempotency_key(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self.idempotent() }
    }

    fn send(self, method: Method, body: &impl Serialize) -> Self {
        let json = serde_json::to_vec(body).expect("a request is plain data");
        Self { method, body: Some(("application/json", json.into())), idempotent: false, ..self }
    }
}

#[cfg(test)]
mod tests {
    use skillpin_api::{Access, InvitationQuery, ListingQuery, PageQuery, PublishOptions, Sort};
    use skillpin_core::HostId;

    use super::*;

    #[test]
    fn a_query_has_only_the_fields_that_are_set() {
        let call = || Call::new(&["a b"]);
        assert_eq!(call().query(&InvitationQuery::default()).target, "/a%20b");

        let (q, host, sort) = (Some("c++ & é".into()), Some(HostId::ClaudeCode), Some(Sort::Name));
        let search = call().query(&ListingQuery { q, host, sort, ..ListingQuery::default() });
        assert_eq!(
            search.query(&PageQuery { cursor: None, limit: Some(5) }).target,
            "/a%20b?q=c%2B%2B+%26+%C3%A9&host=claude-code&sort=name&limit=5"
        );

        let (access, store_description) = (Some(Access::Open), Some(String::new()));
        let options =
            PublishOptions { replace: true, access, store_description, ..Default::default() };
        assert_eq!(
            call().query(&options).target,
            "/a%20b?replace=true&access=open&store_description="
        );
    }
}
