//! What holds for every request and every reply.

use super::Reply;

/// Pages load only the site's own files. The validator and the islands compile wasm.
const PAGE_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; worker-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
/// Nothing else may run or load anything, whatever a skill's file holds.
const DATA_POLICY: &str = "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads";

/// Whether a browser sent the request for a page of another origin. Every browser sends one of
/// these two headers with a write, and no other client can be tricked into using a cookie.
pub fn is_cross_site(fetch_site: Option<&str>, origin: Option<&str>, ours: &str) -> bool {
    match fetch_site {
        Some(site) => !matches!(site, "same-origin" | "none"),
        None => origin.is_some_and(|origin| origin != ours),
    }
}

/// Adds the headers that the handler has not set. `personal` is whether the reply may depend on who
/// is asking.
pub fn finish(reply: Reply, is_page: bool, personal: bool) -> Reply {
    // A cache in front of the Worker may ignore cookies, so by default nothing is shared.
    let unstored = personal || reply.status >= 400;
    reply
        .or_header(
            "Cache-Control",
            if unstored { "private, no-store" } else { "private, no-cache" },
        )
        .or_header("Content-Security-Policy", if is_page { PAGE_POLICY } else { DATA_POLICY })
        .or_header("Referrer-Policy", "same-origin")
        .or_header("X-Content-Type-Options", "nosniff")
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
