//! The session cookie.

use headers::Cookie;
use http::HeaderMap;
use url::Url;

use super::typed::get_lossy;
use crate::limits::SESSION_SECONDS;
use crate::model::Secret;

pub fn read_session(url: &Url, headers: &HeaderMap) -> Option<Secret> {
    get_lossy::<Cookie>(headers)?.get(name_and_flags(url).0).map(Secret::new)
}

/// The `Set-Cookie` value that stores a session, or removes the cookie for `None`.
pub fn write_session(url: &Url, session: Option<&str>) -> String {
    let (name, secure) = name_and_flags(url);
    let (value, age) = session.map_or(("", 0), |secret| (secret, SESSION_SECONDS));
    // `Strict` would show a visitor as signed out whenever they follow a link from elsewhere.
    format!("{name}={value}; Path=/; Max-Age={age}; HttpOnly; SameSite=Lax{secure}")
}

/// The cookie's name and flags. `__Host-` stops a sibling domain from setting it, but needs HTTPS.
fn name_and_flags(url: &Url) -> (&'static str, &'static str) {
    match url.scheme() {
        "https" => ("__Host-skillpin_session", "; Secure"),
        _ => ("skillpin_session", ""),
    }
}
