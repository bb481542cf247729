//! The other servers that a registry talks to, as functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use http::{Request, Response};
use parking_lot::Mutex;
use skillpin_registry::ports::{Network, NetworkError, Reach, async_trait};

pub type Answer = Result<Response<Vec<u8>>, NetworkError>;
type Server = Arc<dyn Fn(&Request<Vec<u8>>) -> Answer + Send + Sync>;

#[derive(Default)]
pub struct Servers(Mutex<BTreeMap<String, Server>>);

impl Servers {
    /// Answers the requests to `host` from now on. Any other host is unreachable.
    pub fn serve(
        &self,
        host: &str,
        server: impl Fn(&Request<Vec<u8>>) -> Answer + Send + Sync + 'static,
    ) {
        self.0.lock().insert(host.into(), Arc::new(server));
    }
}

/// A reply with a JSON body.
pub fn answer(status: u16, body: &serde_json::Value) -> Answer {
    let head = Response::builder().status(status).header("Content-Type", "application/json");
    Ok(head.body(body.to_string().into_bytes()).unwrap())
}

#[async_trait(?Send)]
impl Network for Servers {
    async fn send(&self, request: Request<Vec<u8>>, _: Reach) -> Answer {
        let server = self.0.lock().get(request.uri().host().unwrap_or_default()).cloned();
        server.ok_or(NetworkError::Unreachable)?(&request)
    }
}
