//! The addresses to which a client may have a person's answer sent.

use skillpin_api::Destination;
use url::Url;

use crate::error::{Error, Result};
use crate::limits::CLIENT_URL_BYTES;
use crate::settings::is_loopback;

/// RFC 8252 wants an app's scheme to be a reversed domain name. These editors use a plain word, as
/// do the schemes that run scripts, read files or start parts of the system.
const EDITORS: [&str; 11] = [
    "antigravity",
    "claude",
    "cursor",
    "jetbrains",
    "kiro",
    "vscode",
    "vscode-insiders",
    "vscodium",
    "warp",
    "windsurf",
    "zed",
];

pub struct RedirectUri {
    pub url: Url,
    pub destination: Destination,
}

impl RedirectUri {
    pub fn parse(text: &str) -> Result<Self> {
        let wrong = |why: &str| Error::InvalidRedirectUri { why: why.into() };
        if text.len() > CLIENT_URL_BYTES {
            return Err(wrong(&format!("is longer than {CLIENT_URL_BYTES} bytes")));
        }
        let url = Url::parse(text).ok().filter(|_| text.bytes().all(|it| it.is_ascii_graphic()));
        let url = url.ok_or_else(|| wrong("is not a URL"))?;
        if url.fragment().is_some() || url.authority().contains('@') {
            return Err(wrong("has a fragment or credentials"));
        }
        let destination = match url.scheme() {
            "http" | "https" if is_loopback(&url) => Destination::ThisComputer,
            "https" => Destination::Site(url.authority().into()),
            app if EDITORS.contains(&app) || app.contains('.') => Destination::App(app.into()),
            _ => {
                return Err(wrong(
                    "must be HTTPS, HTTP on loopback, or have an app's scheme such as com.example.app",
                ));
            }
        };
        Ok(Self { url, destination })
    }

    /// Whether this is the `registered` one. A program on loopback takes any port that is free.
    pub fn matches(&self, registered: &str) -> bool {
        let Ok(Self { mut url, destination }) = Self::parse(registered) else { return false };
        if destination == Destination::ThisComputer {
            let _ = url.set_port(self.url.port());
        }
        url == self.url
    }
}
