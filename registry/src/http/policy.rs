//! The cross-site check, CORS, and the default security and caching headers.

use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, CACHE_CONTROL, CONTENT_SECURITY_POLICY,
    REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderValue, Response};

use super::Reply;
use crate::error::Error;
use crate::ports::Body;

const NO_STORE: HeaderValue = HeaderValue::from_static("private, no-store");
const NO_CACHE: HeaderValue = HeaderValue::from_static("private, no-cache");
/// The CSP for pages, which load only the site's own files. The validator and islands need wasm.
const PAGE_POLICY: HeaderValue = HeaderValue::from_static(
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; worker-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
);
/// The CSP for all other responses. A skill's file must not be able to run or load anything.
const DATA_POLICY: HeaderValue =
    HeaderValue::from_static("default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads");

/// The CSRF check: whether a page of another origin sent the request. Browsers send
/// `Sec-Fetch-Site` or `Origin` with every write, and other clients cannot be tricked into sending
/// a cookie.
pub fn is_cross_site(fetch_site: Option<&str>, origin: Option<&str>, ours: &str) -> bool {
    match fetch_site {
        Some(site) => !matches!(site, "same-origin" | "none"),
        None => origin.is_some_and(|origin| origin != ours),
    }
}

/// The reply to a browser that asks whether another site may send a request.
pub fn preflight() -> Reply {
    // The wildcard does not cover `Authorization`.
    Reply::empty(204)
        .header(ACCESS_CONTROL_ALLOW_HEADERS, "Authorization, *")
        .header(ACCESS_CONTROL_ALLOW_METHODS, "*")
        .header(ACCESS_CONTROL_MAX_AGE, "7200")
}

/// Lets any site read the reply. With a wildcard, browsers refuse that to a request with cookies.
pub fn share(reply: Reply) -> Reply {
    reply
        .header(ACCESS_CONTROL_ALLOW_ORIGIN, "*")
        .header(ACCESS_CONTROL_EXPOSE_HEADERS, "WWW-Authenticate, Retry-After")
}

/// Lets the page's forms be redirected to another site. Chromium applies `form-action` to every
/// redirect that follows a form, including the other site's own, so no list of targets would do.
pub fn leading_elsewhere(page: Reply) -> Reply {
    let policy =
        String::from_utf8_lossy(PAGE_POLICY.as_bytes()).replace("form-action 'self'; ", "");
    page.header(CONTENT_SECURITY_POLICY, policy)
}

/// Adds default headers where the handler set none. `personal` is whether the reply may depend on
/// the caller.
pub fn finish(reply: Reply, is_page: bool, personal: bool) -> Reply {
    // A shared cache may ignore cookies, so replies are `private` by default.
    let caching = if personal || reply.status >= 400 { NO_STORE } else { NO_CACHE };
    reply
        .or_header(CACHE_CONTROL, caching)
        .or_header(CONTENT_SECURITY_POLICY, if is_page { PAGE_POLICY } else { DATA_POLICY })
        .or_header(REFERRER_POLICY, HeaderValue::from_static("same-origin"))
        .or_header(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"))
}

/// The response for a request that fails outside any route.
pub fn error_response(error: &Error) -> Response<Body> {
    let reply = finish(Reply::problem(error), false, true);
    reply.into_response().expect("a problem has valid headers")
}

#[cfg(test)]
mod tests {
    use super::*;

    const OURS: &str = "https://skills.example";

    #[test]
    fn the_browsers_word_decides_and_then_the_origin() {
        assert!(!is_cross_site(None, None, OURS));
        assert!(!is_cross_site(None, Some(OURS), OURS));
        assert!(!is_cross_site(Some("same-origin"), Some("https://proxy.example"), OURS));
        assert!(is_cross_site(Some("same-site"), Some("https://a.skills.example"), OURS));
        assert!(is_cross_site(Some("cross-site"), None, OURS));
        assert!(is_cross_site(None, Some("null"), OURS));
        assert!(is_cross_site(None, Some("https://skills.example.com"), OURS));
    }
}
