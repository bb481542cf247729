//! A registry's address.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use url::{Host, Url};

/// A registry's origin, normalised so that a token is saved and looked up under the same key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Address(Url);

const WRONG: &str = "a registry's address looks like https://skills.example.com";

impl Address {
    /// Splits a URL into its origin and its path. A bare host gets HTTPS, or HTTP if it is loopback.
    pub fn split(text: &str) -> Result<(Self, String)> {
        let text = text.trim();
        if !text.contains("://") {
            ensure!(!text.trim_end_matches('/').contains('/'), WRONG);
            let plain = Self::split(&format!("http://{text}"))?;
            let is_local = plain.0.is_loopback();
            return if is_local { Ok(plain) } else { Self::split(&format!("https://{text}")) };
        }
        let url = Url::parse(text).ok().context(WRONG)?;
        ensure!(!url.authority().contains('@'), "a registry's address must hold no credentials");
        ensure!(matches!(url.scheme(), "http" | "https"), WRONG);
        Ok((Self(url.join("/")?), url.path().trim_end_matches('/').into()))
    }

    /// Parses `text` if it is the address of a page on this registry.
    pub fn page(&self, text: &str) -> Option<Url> {
        // A `blob:` URL has the origin of the one inside it, so compare the parts instead.
        let is_ours =
            |url: &Url| url.scheme() == self.0.scheme() && url.authority() == self.0.authority();
        Url::parse(text).ok().filter(is_ours)
    }

    pub fn host(&self) -> &str {
        self.0.host_str().unwrap_or_default()
    }

    pub fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        }
    }

    /// Whether requests would cross the network unencrypted.
    pub fn is_exposed(&self) -> bool {
        !self.is_https() && !self.is_loopback()
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (address, path) = Self::split(text)?;
        ensure!(path.is_empty(), "a registry's address has no path: use {address}");
        Ok(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl TryFrom<String> for Address {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn has_one_spelling() {
        for (typed, meant) in [
            ("https://Skills.Example.com:443/", "https://skills.example.com"),
            (" skills.example.com\n", "https://skills.example.com"),
            ("skills.example.com:80", "https://skills.example.com:80"),
            ("https://bücher.example?tab=files#top", "https://xn--bcher-kva.example"),
            ("localhost:443", "http://localhost:443"),
            ("127.0.0.1:8787", "http://127.0.0.1:8787"),
            ("http://[::1]:8787/", "http://[::1]:8787"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn is_an_origin_and_nothing_more() {
        for wrong in [
            "",
            "ftp://a.test",
            "https://me:pw@a.test",
            "https://a.test/@pub",
            "a.test:99999",
            "/a.test",
            "me@a.test",
        ] {
            assert!(wrong.parse::<Address>().is_err(), "{wrong}");
        }
    }
}
