//! Prometheus metrics, which are served only on an address of their own.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use http_body_util::Full;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use prometheus_client::encoding::{EncodeLabelSet, text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::timeout;

const FORMAT: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 8] = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10.0, 30.0];
const SCRAPES_AT_ONCE: usize = 16;

/// No label holds text that a client chose, so there are few series and they reveal nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash, EncodeLabelSet)]
struct Labels {
    method: &'static str,
    route: &'static str,
    status: u16,
}

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    durations: Family<[(&'static str, &'static str); 1], Histogram>,
    pub connections: Gauge,
    pub upkeep_failures: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("skillpin"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            connections: Gauge::default(),
            upkeep_failures: Counter::default(),
        };
        let Self { registry, requests, durations, connections, upkeep_failures } = &mut metrics;
        registry.register("requests", "Requests answered", requests.clone());
        registry.register(
            "request_duration_seconds",
            "Time until the response began",
            durations.clone(),
        );
        registry.register("connections", "Open connections", connections.clone());
        registry.register(
            "upkeep_failures",
            "Failed runs of the hourly job",
            upkeep_failures.clone(),
        );
        metrics
    }

    pub fn record(&self, method: &Method, route: &'static str, status: StatusCode, time: Duration) {
        let known = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
        let method = known.into_iter().find(|name| method == name).unwrap_or("other");
        self.requests.get_or_create(&Labels { method, route, status: status.as_u16() }).inc();
        self.durations.get_or_create(&[("route", route)]).observe(time.as_secs_f64());
    }

    /// Answers one request on each connection, within `limit`.
    pub async fn serve(self: Arc<Self>, listener: TcpListener, limit: Duration) {
        let scrapes = Arc::new(Semaphore::new(SCRAPES_AT_ONCE));
        while let Ok(permit) = scrapes.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_secs(1)).await;
                continue;
            };
            let metrics = self.clone();
            let service = service_fn(move |request| {
                std::future::ready(Ok::<_, Infallible>(metrics.answer(&request)))
            });
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            tokio::task::spawn_local(
                async move { drop((timeout(limit, connection).await, permit)) },
            );
        }
    }

    fn answer<B>(&self, request: &Request<B>) -> Response<Full<Bytes>> {
        let mut response = Response::default();
        if request.uri().path() != "/metrics" {
            *response.status_mut() = StatusCode::NOT_FOUND;
            return response;
        }
        let mut page = String::new();
        text::encode(&mut page, &self.registry).expect("writing to a string cannot fail");
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(FORMAT));
        response.map(|_| page.into())
    }
}
