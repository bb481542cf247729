//! Where a registry is.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use serde::{Deserialize, Serialize};
use ureq::http::Uri;

/// A registry's origin, in one spelling, so that a token is saved and found under the same key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Address {
    secure: bool,
    host: String,
    /// `None` for the scheme's own.
    port: Option<u16>,
}

impl Address {
    /// The origin of a URL, and the path that follows it.
    pub fn split(url: &str) -> Result<(Self, String)> {
        let wrong = "a registry's address looks like https://skills.example.com";
        let uri: Uri = url.trim().parse().ok().context(wrong)?;
        let authority = uri.authority().context(wrong)?;
        ensure!(!authority.as_str().contains('@'), "a registry's address must hold no credentials");
        let host = authority.host().to_ascii_lowercase();
        let port = authority.port_u16();
        ensure!(
            !host.is_empty() && (port.is_some() || host.len() == authority.as_str().len()),
            wrong
        );
        let secure = match uri.scheme_str() {
            None => !is_loopback(&host),
            Some(scheme) => {
                ensure!(matches!(scheme, "http" | "https"), wrong);
                scheme == "https"
            }
        };
        let port = port.filter(|&port| port != if secure { 443 } else { 80 });
        Ok((Self { secure, host, port }, uri.path().trim_end_matches('/').into()))
    }

    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.host)
    }

    /// Whether others on the network could read what is sent there.
    pub fn is_exposed(&self) -> bool {
        !self.secure && !self.is_loopback()
    }
}

fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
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
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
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
            ("127.0.0.1:8787", "http://127.0.0.1:8787"),
            ("http://[::1]:8787/", "http://[::1]:8787"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn is_an_origin_and_nothing_more() {
        for wrong in
            ["", "ftp://a.test", "https://me:pw@a.test", "https://a.test/@pub", "a.test:99999"]
        {
            assert!(wrong.parse::<Address>().is_err(), "{wrong}");
        }
    }
}
