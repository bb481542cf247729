//! The form's requests to the API. The browser adds the session's cookie.
//!
//! Each reply is read only as far as the form shows it, which keeps the wasm small.

use gloo_net::http::{Request, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use skillpin_api::{Access, AgentUsage, PublishOptions};
use wasm_bindgen::JsCast;

use super::validator;
use crate::paths;

/// nginx's default limit on a request's body. A proxy may close the connection of a larger upload
/// before the browser has read its 413.
const PROXY_LIMIT: f64 = 1024.0 * 1024.0;

pub const SIGNED_OUT: &str = "Your session has ended, so nothing was published. The skill and what you \
    typed stay here: sign in, come back and publish again.";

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
    let broke_off = |error| {
        let mut refusal = Refusal::from(error);
        if package.unchecked_ref::<web_sys::Blob>().size() > PROXY_LIMIT {
            refusal.detail +=
                " If it happens again, a proxy may be cutting off uploads this large.";
        }
        refusal
    };
    read(request.send().await.map_err(broke_off)?).await.inspect(|_| validator::saved(&package))
}

pub async fn existing(publisher: &str, name: &str) -> Result<Existing, Refusal> {
    let path = format!("/api/v1/skills/{publisher}/{name}");
    let existing = read(Request::get(&path).send().await?).await?;
    let usage: AgentUsage = read(Request::get(&format!("{path}/agents")).send().await?).await?;
    Ok(Existing { followers: usage.following(), ..existing })
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, Refusal> {
    if response.ok() {
        return Ok(response.json().await?);
    } else if response.status() == 401 {
        return Err(Refusal::local(SIGNED_OUT));
    }
    // A proxy's refusal is a page of its own, and not one of the API's errors.
    Err(response.json().await.unwrap_or_else(|_| match response.status() {
        413 => Refusal::local(
            "The package is larger than a server in front of this registry accepts (error 413). \
             Make it smaller, or ask the operator to raise that limit.",
        ),
        status => Refusal::local(&format!(
            "A server in front of this registry answered with error {status}. It is safe to try \
             again."
        )),
    }))
}
