//! The session cookie.

use headers::Cookie;

use super::Cx;
use crate::auth::Secret;
use crate::limits::SESSION_SECONDS;

impl Cx {
    pub(super) fn session(&self) -> Option<Secret> {
        self.typed_header::<Cookie>()?.get(self.cookie().0).map(Secret::new)
    }

    /// Makes the reply set the cookie, or remove it.
    pub fn set_session(&self, session: Option<Secret>) {
        self.new_session.set(Some(session.map(Secret::reveal)));
    }

    /// The reply's `Set-Cookie` header.
    pub(super) fn take_cookie(&self) -> Option<String> {
        let (name, secure) = self.cookie();
        let (value, age) =
            self.new_session.take()?.map_or((String::new(), 0), |it| (it, SESSION_SECONDS));
        // `Strict` would show a visitor as signed out whenever they follow a link from elsewhere.
        Some(format!("{name}={value}; Path=/; Max-Age={age}; HttpOnly; SameSite=Lax{secure}"))
    }

    /// The `__Host-` prefix stops a sibling domain from setting it, and needs HTTPS.
    fn cookie(&self) -> (&'static str, &'static str) {
        match self.url().scheme() {
            "https" => ("__Host-skillpin_session", "; Secure"),
            _ => ("skillpin_session", ""),
        }
    }
}
