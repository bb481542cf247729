//! A builder for one HTTP request.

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
    /// The content type and the bytes.
    pub(super) body: Option<(&'static str, Cow<'a, [u8]>)>,
    /// Whether the request is safe to retry.
    pub(super) idempotent: bool,
    pub(super) key: Option<String>,
    /// The skill that a package is wanted for.
    pub(super) skill: Option<String>,
    /// Whether the reply is a package, and so may be large.
    pub(super) is_package: bool,
}

impl<'a> Call<'a> {
    /// A `GET` request. Each of `parts` is percent-encoded as one path segment.
    pub fn new(parts: &[&str]) -> Self {
        Self::below("", parts)
    }

    /// Like [`Self::new`], below a `path` that is already percent-encoded.
    pub fn below(path: &str, parts: &[&str]) -> Self {
        let target = parts.iter().fold(path.into(), |path, part| {
            format!("{path}/{}", utf8_percent_encode(part, RESERVED))
        });
        Self {
            method: Method::GET,
            target,
            body: None,
            idempotent: true,
            key: None,
            skill: None,
            is_package: false,
        }
    }

    pub fn api(parts: &[&str]) -> Self {
        Self::new(&[&["api", "v1"], parts].concat())
    }

    /// A route under `/api/v1/skills/PUBLISHER/NAME`.
    pub fn skill(skill: &Reference, parts: &[&str]) -> Self {
        Self::api(&[&["skills", &skill.publisher, skill.name.as_str()], parts].concat())
    }

    pub fn package(digest: Digest) -> Self {
        Self { is_package: true, ..Self::new(&["packages", &format!("{}.zip", digest.hex())]) }
    }

    /// Tells the registry for which skill to record the fetch, since several may have the digest.
    pub fn for_skill(self, skill: &Reference) -> Self {
        Self { skill: Some(skill.skill()), ..self }
    }

    /// Appends `query` to the query string. Fields that are `None` are omitted.
    pub fn query(mut self, query: &impl Serialize) -> Self {
        let fields = serde_urlencoded::to_string(query).expect("a query is a flat struct");
        if !fields.is_empty() {
            self.target.push(if self.target.contains('?') { '&' } else { '?' });
            self.target += &fields;
        }
        self
    }

    /// The length of its path and query.
    pub fn length(&self) -> usize {
        self.target.len()
    }

    pub fn post(self, body: &impl Serialize) -> Self {
        self.send(Method::POST, body)
    }

    /// Posts `fields` as an HTML form would, which is what OAuth takes.
    pub fn form(self, fields: &impl Serialize) -> Self {
        let form = serde_urlencoded::to_string(fields).expect("a form is a flat struct");
        let body = Some(("application/x-www-form-urlencoded", form.into_bytes().into()));
        Self { method: Method::POST, body, idempotent: false, ..self }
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

    /// Posts a package. It is safe to retry, since uploading the latest version again changes
    /// nothing.
    pub fn upload(self, package: &'a [u8]) -> Self {
        Self { method: Method::POST, body: Some(("application/zip", package.into())), ..self }
    }

    /// Like [`Self::upload`], with `PUT`.
    pub fn store(self, package: &'a [u8]) -> Self {
        Self { method: Method::PUT, ..self.upload(package) }
    }

    /// Marks the request as safe to retry.
    pub fn idempotent(self) -> Self {
        Self { idempotent: true, ..self }
    }

    /// Makes a retry safe: the registry applies the change once, and replays its first response.
    pub fn with_idempotency_key(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self.idempotent() }
    }

    fn send(self, method: Method, body: &impl Serialize) -> Self {
        let json = serde_json::to_vec(body).expect("a request is plain data");
        Self { method, body: Some(("application/json", json.into())), idempotent: false, ..self }
    }
}

/// A random idempotency key.
pub fn fresh_key() -> anyhow::Result<String> {
    Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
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
