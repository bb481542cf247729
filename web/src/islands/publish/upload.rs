//! The form's requests to the API. The browser adds the session's cookie.
//!
//! Each reply is read only as far as the form shows it, which keeps the wasm small.

use gloo_net::http::{Request, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skillpin_api::{Access, AgentUsage, PublishOptions};

use super::validator;
use crate::paths;

/// The version that an upload created, or the existing one with the same digest.
#[derive(Clone, Deserialize)]
pub struct Receipt {
    pub publisher: String,
    pub name: String,
    pub version: Option<u32>,
    /// Set in place of `version` if the upload waits for review.
    pub review: Option<u64>,
    pub digest: String,
    pub access: Access,
    pub created: bool,
}

/// The skill that already has the name.
#[derive(Clone, Deserialize)]
pub struct Existing {
    pub publisher: String,
    pub name: String,
    pub version: u32,
    pub access: Access,
    pub description: String,
    pub has_store_description: bool,
    /// How many agents follow its latest version.
    #[serde(skip)]
    pub followers: u32,
}

/// An API error, without the report, which the validator already shows.
#[derive(Deserialize)]
pub struct Refusal {
    pub code: String,
    pub detail: String,
}

impl Refusal {
    fn local(detail: &str) -> Self {
        Self { code: String::new(), detail: detail.into() }
    }
}

impl From<gloo_net::Error> for Refusal {
    fn from(_: gloo_net::Error) -> Self {
        Self::local("The registry did not answer. Check your connection; it is safe to try again.")
    }
}

pub async fn publish(publisher: &str, options: &PublishOptions) -> Result<Receipt, Refusal> {
    let package = validator::package().await.map_err(|reason| Refusal::local(&reason))?;
    let path = format!("/api/v1/publishers/{}/skills", js_sys::encode_uri_component(publisher));
    let request = Request::post(&paths::with_query(&path, options)).body(&package)?;
    read(request.send().await?).await.inspect(|_| validator::saved(&package))
}

pub async fn existing(publisher: &str, name: &str) -> Result<Existing, Refusal> {
    let path = format!("/api/v1/skills/{publisher}/{name}");
    let existing = read(Request::get(&path).send().await?).await?;
    let usage: AgentUsage = read(Request::get(&format!("{path}/agents")).send().await?).await?;
    Ok(Existing { followers: usage.following(), ..existing })
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, Refusal> {
    if response.ok() { Ok(response.json().await?) } else { Err(response.json().await?) }
}
