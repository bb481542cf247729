//! The routes of a registry's API.

use anyhow::{Result, bail};
use serde::Serialize;
use skillpin_api::{Access, ListingDetail, Published, Viewer};
use skillpin_core::SkillName;
use ureq::http::Method;

use super::client::Call;
use super::{Client, Refused};

/// The word that the API has for a value of one of its enums.
pub fn word(value: impl Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or_default().into()
}

impl Client {
    pub fn me(&self) -> Result<Viewer> {
        self.json(&Call::api(Method::GET, &["me"]))
    }

    /// The publisher that was named, or else the only one that the token may publish as.
    pub fn publisher(&self, named: Option<&str>) -> Result<String> {
        if let Some(named) = named {
            return Ok(named.trim_start_matches('@').into());
        }
        match &self.me()?.publishers[..] {
            [only] => Ok(only.clone()),
            [] => bail!("name a publisher with --publisher"),
            several => bail!("choose a publisher with --publisher: {}", several.join(", ")),
        }
    }

    /// `None` if there is no such skill, or none that the caller may see.
    pub fn listing(&self, publisher: &str, name: &SkillName) -> Result<Option<ListingDetail>> {
        match self.json(&Call::api(Method::GET, &["skills", publisher, name.as_str()])) {
            Err(error) if error.downcast_ref().is_some_and(|it: &Refused| it.status == 404) => {
                Ok(None)
            }
            listing => listing.map(Some),
        }
    }

    pub fn publish(
        &self,
        publisher: &str,
        package: &[u8],
        replace: bool,
        access: Option<Access>,
    ) -> Result<Published> {
        let call = Call::api(Method::POST, &["publishers", publisher, "skills"])
            .query("replace", replace.then_some(true))
            .query("access", access.map(word))
            .body("application/zip", package);
        // An upload that equals the latest version changes nothing.
        self.json(&call.repeatable())
    }
}
