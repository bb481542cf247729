//! Requests to other servers.
//!
//! Cloudflare's `fetch` cannot connect to a private address. The local runtime's can, so it has a
//! binding that cannot.

use futures_util::TryStreamExt;
use http::{HeaderName, HeaderValue};
use skillpin_registry::ports::network::collect;
use skillpin_registry::ports::{Network, NetworkError, Reach, async_trait};
use worker::js_sys::Uint8Array;
use worker::send::SendWrapper;
use worker::{Env, Fetch, Fetcher, Request, RequestInit, RequestRedirect};

pub struct Outbound {
    public_only: SendWrapper<Option<Fetcher>>,
}

impl Outbound {
    pub fn new(env: &Env) -> Self {
        Self { public_only: SendWrapper::new(env.service("LOCAL_PUBLIC_NETWORK").ok()) }
    }

    async fn fetch(
        &self,
        request: http::Request<Vec<u8>>,
        reach: Reach,
    ) -> worker::Result<worker::Response> {
        let (head, body) = request.into_parts();
        let mut init = RequestInit::new();
        init.with_method(head.method.to_string().into())
            .with_headers((&head.headers).into())
            .with_redirect(RequestRedirect::Manual)
            .with_body((!body.is_empty()).then(|| Uint8Array::from(&*body).into()));
        let request = Request::new_with_init(&head.uri.to_string(), &init)?;
        match &*self.public_only {
            Some(binding) if reach == Reach::Public => binding.fetch_request(request).await,
            _ => Fetch::Request(request).send().await,
        }
    }
}

#[async_trait(?Send)]
impl Network for Outbound {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        reach: Reach,
    ) -> Result<http::Response<Vec<u8>>, NetworkError> {
        let mut reply = self.fetch(request, reach).await.map_err(unreachable)?;
        let mut response = http::Response::new(Vec::new());
        *response.status_mut() = reply.status_code().try_into().map_err(unreachable)?;
        response.headers_mut().extend(reply.headers().entries().filter_map(|(name, value)| {
            Some((HeaderName::try_from(name).ok()?, HeaderValue::try_from(value).ok()?))
        }));
        // A reply without a body has no stream.
        if let Ok(mut chunks) = reply.stream() {
            while let Some(chunk) = chunks.try_next().await.map_err(unreachable)? {
                collect(response.body_mut(), &chunk)?;
            }
        }
        Ok(response)
    }
}

fn unreachable<E>(_: E) -> NetworkError {
    NetworkError::Unreachable
}
