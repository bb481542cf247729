//! Answering one request: with a file of the site, or through the registry.

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use http::{Request, Response};
use parking_lot::Mutex;
use serde_json::json;
use skillpin_registry::ports::log::Level;
use skillpin_registry::ports::{Body, Incoming};
use skillpin_registry::{Error, Registry, Result, RouteName, error_response};
use tokio::task::spawn_local;

use super::assets::Assets;
use super::proxy::Proxies;
use super::rate::RateLimit;
use super::request_body::{ServerBody, Spooler};
use super::response_body::{ResponseBody, Responses};
use crate::log;
use crate::metrics::Metrics;
use crate::options::Options;
use crate::runtime::Native;

pub struct Handler {
    registry: Arc<Registry>,
    pub metrics: Arc<Metrics>,
    assets: Assets,
    proxies: Proxies,
    rate: RateLimit,
    spooler: Arc<Spooler>,
    responses: Responses,
    last_refusal_logged: Mutex<Option<Instant>>,
    untrusted_proxy_logged: Once,
}

impl Handler {
    pub fn new(
        options: &Options,
        registry: Arc<Registry>,
        runtime: Arc<Native>,
        metrics: Arc<Metrics>,
        temporary: PathBuf,
    ) -> Self {
        Self {
            registry,
            metrics,
            assets: Assets::new(),
            proxies: Proxies {
                trusted: options.trusted_proxies.clone(),
                public_url: options.public_url.clone(),
            },
            rate: RateLimit::new(options.requests_per_minute),
            spooler: Arc::new(Spooler { runtime, folder: temporary }),
            responses: Responses::new(),
            last_refusal_logged: Mutex::new(None),
            untrusted_proxy_logged: Once::new(),
        }
    }

    pub fn stall(&self) -> Duration {
        self.registry.settings().stall
    }

    /// The request runs as a task of its own, so that it finishes even if its client leaves, and so
    /// that a panic costs one 500. `held` is kept until that task ends.
    pub async fn answer(
        self: Arc<Self>,
        request: Request<hyper::body::Incoming>,
        peer: IpAddr,
        held: impl Sized + 'static,
    ) -> Response<ResponseBody> {
        let (start, method, handler) = (Instant::now(), request.method().clone(), self.clone());
        let task = spawn_local(async move { (handler.route(request, peer).await, drop(held)).0 });
        let response = task.await.unwrap_or_else(|_| Err(Error::internal("a panic")));
        let route = response.as_ref().ok().and_then(|response| response.extensions().get());
        let route = route.map_or("none", |RouteName(path)| *path);
        let response = response.and_then(|response| self.responses.convert(response));
        let response = response.unwrap_or_else(|error| self.refuse(&error));
        self.metrics.record(&method, route, response.status(), start.elapsed());
        response
    }

    /// The response to an error of the server's own. A flood must not flood the log too, so at most
    /// one is logged each second.
    fn refuse(&self, error: &Error) -> Response<ResponseBody> {
        let mut last = self.last_refusal_logged.lock();
        if last.is_none_or(|last| last.elapsed().as_secs() > 0) {
            *last = Some(Instant::now());
            log::event(
                Level::Warn,
                "refused",
                json!({ "status": error.status(), "code": error.code() }),
            );
        }
        self.responses.convert(error_response(error)).expect("a problem is small")
    }

    async fn route(
        &self,
        request: Request<hyper::body::Incoming>,
        peer: IpAddr,
    ) -> Result<Response<Body>> {
        let (head, body) = request.into_parts();
        let body = Box::new(ServerBody::new(body, &head.headers, self.spooler.clone()));
        let address = self.proxies.client_address(peer, &head.headers);
        if head.headers.contains_key("x-forwarded-for") && !self.proxies.trusts(peer) {
            let log = || log::event(Level::Warn, "untrusted_proxy", json!({ "address": address }));
            self.untrusted_proxy_logged.call_once(log);
        }
        self.rate.count(address, Instant::now())?;
        if let Some(file) = self.assets.answer(&head).await {
            return Ok(file);
        }
        let url = self.proxies.url(peer, &head)?;
        let incoming = Incoming {
            method: head.method,
            url,
            headers: head.headers,
            address: Some(address),
            body,
        };
        Ok(skillpin_registry::answer(self.registry.clone(), incoming).await)
    }
}
