//! Parsing a submitted form, and the response to it.

use serde::de::DeserializeOwned;
use skillpin_api::{IDEMPOTENCY_KEY, Scope};
use skillpin_web::{Done, FormResult, WAS};

use crate::error::{Error, Result};
use crate::http::{Reply, Request};

/// A form's fields, in order. A name may come more than once.
#[derive(Default)]
pub struct Fields(pub Vec<(String, String)>);

impl Fields {
    pub async fn read(req: &Request) -> Result<Self> {
        let fields: Vec<(String, String)> = req.form().await?;
        // A browser sends each line break of a textarea as CRLF.
        let typed = fields.into_iter().map(|(name, value)| (name, value.replace("\r\n", "\n")));
        Ok(Self(typed.collect()))
    }

    /// Returns the field's trimmed value, or `""` if it was not sent.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let name = name.to_owned();
        self.0.iter().filter(move |(key, _)| *key == name).map(|(_, value)| value.trim())
    }

    /// The scopes that are ticked.
    pub fn scopes(&self) -> Vec<Scope> {
        let ticked = |scope: &Scope| self.all("scope").any(|id| id == scope.id());
        Scope::ALL.iter().copied().filter(ticked).collect()
    }

    /// Parses the field as a number. Returns `None` if it is empty.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Result<Option<T>> {
        let given = Some(self.get(name)).filter(|text| !text.is_empty());
        let wrong =
            |text| Error::bad_request(format!("“{text}” is not a whole number that fits here."));
        given.map(|text| text.parse().map_err(|_| wrong(text))).transpose()
    }

    /// Drops the field `name` unless the user edited it. Fails with [`Error::Stale`] if they did,
    /// but the stored value, `now`, has also changed since the page was loaded.
    pub fn only_changed(&self, name: &str, what: &'static str, now: &str) -> Result<Self> {
        let was = self.all(&format!("{WAS}{name}")).next();
        let now = now.replace("\r\n", "\n").replace('\r', "\n");
        let is_unchanged = was == Some(self.get(name));
        if !is_unchanged && was.is_some_and(|was| was != now) && self.get(name) != now {
            return Err(Error::Stale { what });
        }
        Ok(Self(self.0.iter().filter(|(key, _)| !is_unchanged || key != name).cloned().collect()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }

    /// Deserialises the fields into one of the API's types.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let own =
            self.0.iter().filter(|(name, _)| name != IDEMPOTENCY_KEY && !name.starts_with(WAS));
        let encoded = serde_urlencoded::to_string(own.collect::<Vec<_>>()).unwrap_or_default();
        serde_urlencoded::from_str(&encoded).map_err(|error| Error::bad_request(error.to_string()))
    }
}

/// The response to a successful form.
pub enum Next {
    Reply(Reply),
    /// Renders the form's page directly, to show a secret that must not go in a redirect's URL.
    Show(FormResult),
}

impl Next {
    /// Redirects, so that reloading the page does not send the form again.
    pub fn done(news: Done, path: &str) -> Self {
        Self::Reply(Reply::redirect(news.at(path)))
    }
}
