//! An MCP client's request to connect, and the person's answer.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::Deserialize;
use skillpin_api::Applicant;

use super::clients::{self, Client};
use super::metadata::check_resource;
use super::redirect::RedirectUri;
use super::refusal::{error_fields, given};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::model::Secret;
use crate::service::agents::{self, NewConnection};

/// There is no `scope`, since a connection gets `read` whatever its client asks for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Parameters {
    response_type: String,
    client_id: String,
    redirect_uri: String,
    code_challenge: String,
    code_challenge_method: String,
    resource: String,
    state: Option<String>,
}

/// A request whose redirect URI is known to be its client's.
pub struct Authorization<'a> {
    cx: &'a Cx,
    asked: Parameters,
    client: Client,
    redirect: RedirectUri,
}

impl<'a> Authorization<'a> {
    /// An error from this must be shown to the person, and never sent to the redirect URI.
    pub async fn read(cx: &'a Cx, asked: Parameters) -> Result<Self> {
        agents::manager(cx)?;
        let client = clients::find(cx, &asked.client_id).await?;
        let redirect = RedirectUri::parse(match (&*asked.redirect_uri, &*client.redirect_uris) {
            ("", [only]) => only,
            (named, _) => given("redirect_uri", named)?,
        })?;
        if !client.redirect_uris.iter().any(|registered| redirect.matches(registered)) {
            return Err(Error::InvalidRedirectUri { why: "is not one that it registered".into() });
        }
        Ok(Self { cx, asked, client, redirect })
    }

    /// Checks the rest of the request.
    pub fn check(&self) -> Result<()> {
        let Parameters { response_type, code_challenge, code_challenge_method, .. } = &self.asked;
        let is_hash = BASE64_URL_SAFE_NO_PAD.decode(code_challenge).is_ok_and(|it| it.len() == 32);
        if given("response_type", response_type)? != "code" {
            return Err(Error::UnsupportedResponseType);
        } else if !is_hash || code_challenge_method != "S256" {
            return Err(Error::bad_request("The client must use PKCE, with the method S256."));
        }
        check_resource(self.cx, &self.asked.resource)
    }

    pub fn applicant(&self) -> Applicant {
        Applicant {
            name: self.client.name.clone(),
            described_by: self.client.described_by.clone(),
            destination: self.redirect.destination.clone(),
        }
    }

    /// Connects the client to an agent, and returns the address that gives it the code.
    pub async fn approve(&self, agent: &str) -> Result<String> {
        self.check()?;
        let code = Secret::generate("skc");
        let new = NewConnection {
            client_id: &self.asked.client_id,
            client_name: &self.client.name,
            redirect_uri: self.redirect.url.as_str(),
            code: code.hash(),
            code_challenge: &self.asked.code_challenge,
        };
        let keeping = clients::keeping(self.cx, new.client_id);
        agents::connect(self.cx, agent, new, keeping).await?;
        Ok(self.answer(&[("code", code.reveal())]))
    }

    /// The address that tells the client of `error`.
    pub fn refusal(&self, error: &Error) -> String {
        self.answer(&error_fields(error))
    }

    fn answer(&self, fields: &[(&str, String)]) -> String {
        let mut url = self.redirect.url.clone();
        url.query_pairs_mut()
            .extend_pairs(fields)
            .extend_pairs(self.asked.state.iter().map(|state| ("state", state)))
            .append_pair("iss", self.cx.origin());
        url.into()
    }
}
