//! The site's static files, which are compiled in and served as Cloudflare serves them.

use std::borrow::Cow;
use std::collections::HashMap;

use bytes::Bytes;
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use http::request::Parts;
use http::{HeaderMap, HeaderName, HeaderValue, Method, Response, StatusCode};
use rust_embed::{EmbeddedFile, RustEmbed};
use skillpin_registry::ports::Body;
use skillpin_registry::{RouteName, accepts_gzip, gzip};
use tokio::sync::OnceCell;

/// Cloudflare's file of extra headers.
const RULES: &str = "_headers";

#[derive(RustEmbed)]
#[folder = "../target/site/assets"]
struct Site;

/// By path.
pub struct Assets(HashMap<String, Asset>);

struct Asset {
    bytes: Bytes,
    /// Made when it is first asked for.
    gzipped: OnceCell<Bytes>,
    etag: ETag,
    headers: HeaderMap,
}

impl Assets {
    pub fn new() -> Self {
        let rules = Site::get(RULES).map(|file| file.data).unwrap_or_default();
        let rules = String::from_utf8_lossy(&rules);
        let asset = |name: Cow<'_, str>| {
            let path = format!("/{name}");
            let asset = Asset::new(Site::get(&name)?, extra_headers(&rules, &path));
            Some((path, asset))
        };
        Self(Site::iter().filter(|name| name != RULES).filter_map(asset).collect())
    }

    pub async fn answer(&self, request: &Parts) -> Option<Response<Body>> {
        let is_read = matches!(request.method, Method::GET | Method::HEAD);
        let asset = self.0.get(request.uri.path()).filter(|_| is_read)?;
        let mut response = Response::new(Body::Empty);
        response.extensions_mut().insert(RouteName("static"));
        *response.headers_mut() = asset.headers.clone();
        let known = request.headers.typed_get::<IfNoneMatch>();
        if known.is_some_and(|known| !known.precondition_passes(&asset.etag)) {
            *response.status_mut() = StatusCode::NOT_MODIFIED;
        } else if accepts_gzip(&request.headers) {
            let bytes = asset.bytes.clone();
            let compress = || tokio::task::spawn_blocking(move || gzip(&bytes).into());
            *response.body_mut() =
                Body::Bytes(asset.gzipped.get_or_try_init(compress).await.ok()?.clone());
            response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        } else {
            *response.body_mut() = Body::Bytes(asset.bytes.clone());
        }
        Some(response)
    }
}

impl Asset {
    fn new(file: EmbeddedFile, extra: HeaderMap) -> Self {
        let etag = format!("W/\"{}\"", hex::encode(file.metadata.sha256_hash()));
        let etag: ETag = etag.parse().expect("a hash in quotes is an entity tag");
        let kind = file.metadata.mimetype();
        let charset = if kind.starts_with("text/") { "; charset=utf-8" } else { "" };
        let mut headers = HeaderMap::from_iter([
            (CONTENT_TYPE, format!("{kind}{charset}").try_into().expect("a media type is ASCII")),
            (CACHE_CONTROL, HeaderValue::from_static("public, max-age=0, must-revalidate")),
            (VARY, HeaderValue::from_static("Accept-Encoding")),
        ]);
        headers.typed_insert(etag.clone());
        headers.extend(extra);
        Self { bytes: Bytes::from_owner(file.data), gzipped: OnceCell::new(), etag, headers }
    }
}

/// The headers that `rules` give `path`. A rule is a path that may end in `*`, followed by indented
/// headers.
fn extra_headers(rules: &str, path: &str) -> HeaderMap {
    let (mut headers, mut applies) = (HeaderMap::new(), false);
    for line in rules.lines().map(str::trim_end) {
        if line.starts_with('/') {
            applies = line.strip_suffix('*').map_or(line == path, |start| path.starts_with(start));
        } else if applies
            && let Some((name, value)) = line.strip_prefix(' ').and_then(|it| it.split_once(':'))
        {
            let name: HeaderName = name.trim().parse().expect("the site's own rules are valid");
            headers.insert(name, value.trim().parse().expect("the site's own rules are valid"));
        }
    }
    headers
}
