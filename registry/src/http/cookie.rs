//! The site's cookies.

use headers::Cookie;
use http::HeaderMap;
use url::Url;

use super::typed::get_lossy;
use crate::model::Secret;

pub const SESSION: &str = "skillpin_session";
/// Ties a sign-in, and a form that waits for one, to the browser that began it.
pub const BROWSER: &str = "skillpin_browser";

pub fn read(url: &Url, headers: &HeaderMap, name: &str) -> Option<Secret> {
    let name = format!("{}{name}", prefix_and_flags(url).0);
    get_lossy::<Cookie>(headers)?.get(&name).map(Secret::new)
}

/// The `Set-Cookie` value that stores a secret, or removes the cookie for `None`.
pub fn write(url: &Url, name: &str, secret: Option<&str>, seconds: u32) -> String {
    let (prefix, secure) = prefix_and_flags(url);
    let (value, age) = secret.map_or(("", 0), |secret| (secret, seconds));
    // `Strict` would show a visitor as signed out whenever they follow a link from elsewhere.
    format!("{prefix}{name}={value}; Path=/; Max-Age={age}; HttpOnly; SameSite=Lax{secure}")
}

/// `__Host-` stops a sibling domain from setting a cookie, but needs HTTPS.
fn prefix_and_flags(url: &Url) -> (&'static str, &'static str) {
    match url.scheme() {
        "https" => ("__Host-", "; Secure"),
        _ => ("", ""),
    }
}
