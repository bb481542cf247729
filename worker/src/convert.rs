//! Between workerd's requests and responses and the registry's.
//!
//! Headers cross as one JSON text, which is much faster than a call into JavaScript for each.

use std::borrow::Cow;
use std::sync::Arc;

use http::header::ACCEPT_ENCODING;
use http::{HeaderMap, HeaderName, HeaderValue};
use serde::Serialize;
use skillpin_registry::ports::{Body, Incoming};
use skillpin_registry::{Error, Result};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Array, JSON, Uint8Array};
use worker::web_sys::{Request, Response};

use crate::body::WorkerBody;
use crate::fault::internal;
use crate::r2::R2;
use crate::streams::{gzip, readable};

#[wasm_bindgen]
extern "C" {
    type CloudflareRequest;
    #[wasm_bindgen(method, getter)]
    fn cf(this: &CloudflareRequest) -> Option<Properties>;

    type Properties;
    #[wasm_bindgen(method, getter, js_name = clientAcceptEncoding)]
    fn client_accept_encoding(this: &Properties) -> Option<String>;
}

pub fn request(request: &Request, r2: Arc<R2>) -> Result<Incoming> {
    let pairs = JSON::stringify(&Array::from(&request.headers())).map_err(internal)?;
    let mut pairs: Vec<(String, String)> = serde_json::from_str(&String::from(pairs))?;
    // Cloudflare rewrites `Accept-Encoding`, and passes the client's own in `cf`.
    pairs.retain(|(name, _)| *name != ACCEPT_ENCODING.as_str());
    let cf = request.unchecked_ref::<CloudflareRequest>().cf();
    let accepted = cf.and_then(|cf| cf.client_accept_encoding());
    pairs.extend(accepted.map(|value| (ACCEPT_ENCODING.to_string(), value)));

    let header = |(name, value): (String, String)| {
        Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value.into_bytes()).ok()?))
    };
    let mut headers = HeaderMap::new();
    for (name, value) in pairs.into_iter().filter_map(header) {
        headers.try_append(name, value).map_err(|why| Error::malformed("request", why))?;
    }
    Ok(Incoming {
        method: request.method().parse().map_err(|why| Error::malformed("method", why))?,
        url: request.url().parse().map_err(|why| Error::malformed("URL", why))?,
        address: headers.get("CF-Connecting-IP").and_then(|ip| ip.to_str().ok()?.parse().ok()),
        headers,
        body: Box::new(WorkerBody { request: Clone::clone(request), r2 }),
    })
}

pub fn response(response: http::Response<Body>) -> Result<Response> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Init<'a> {
        status: u16,
        headers: Vec<(&'a str, Cow<'a, str>)>,
        encode_body: &'static str,
    }
    let (head, body) = response.into_parts();
    let headers = head.headers.iter();
    let init = Init {
        status: head.status.as_u16(),
        headers: headers
            .map(|(name, it)| (name.as_str(), String::from_utf8_lossy(it.as_bytes())))
            .collect(),
        // Otherwise workerd would compress a body that has a `Content-Encoding` a second time.
        encode_body: "manual",
    };
    let init = JSON::parse(&serde_json::to_string(&init)?).map_err(internal)?;
    let body: JsValue = match body {
        Body::Empty => JsValue::NULL,
        Body::Bytes(bytes) => Uint8Array::from(&*bytes).into(),
        Body::Stream(stream) => readable(stream)?.into(),
        Body::Gzip(stream) => gzip(readable(stream)?).into(),
    };
    Response::new_with_opt_buffer_source_and_init(Some(body.unchecked_ref()), init.unchecked_ref())
        .map_err(internal)
}
