//! Requests to other servers.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::error::Error;
use std::sync::Arc;

use http::{Request, Response};
use parking_lot::Mutex;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{Client, redirect};
use skillpin_registry::ports::network::{collect, is_public};
use skillpin_registry::ports::{Network, NetworkError, Reach, async_trait};

/// A client is made on first use, since it reads the system's certificates.
#[derive(Default)]
pub struct Clients(Mutex<HashMap<Reach, Client>>);

impl Clients {
    fn get(&self, reach: Reach) -> reqwest::Result<Client> {
        // A kept connection would belong to the runtime of the thread that opened it.
        let builder =
            Client::builder().redirect(redirect::Policy::none()).pool_max_idle_per_host(0);
        let builder = match reach {
            // A proxy would resolve the name itself, past the guard.
            Reach::Public => builder.no_proxy().dns_resolver(Arc::new(PublicOnly)),
            Reach::Anywhere => builder,
        };
        Ok(match self.0.lock().entry(reach) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(builder.build()?).clone(),
        })
    }
}

#[async_trait(?Send)]
impl Network for Clients {
    async fn send(
        &self,
        request: Request<Vec<u8>>,
        reach: Reach,
    ) -> Result<Response<Vec<u8>>, NetworkError> {
        let request = request.try_into().map_err(cause)?;
        let mut reply = self.get(reach).map_err(cause)?.execute(request).await.map_err(cause)?;
        let mut response = Response::new(Vec::new());
        (*response.status_mut(), *response.headers_mut()) =
            (reply.status(), reply.headers().clone());
        while let Some(chunk) = reply.chunk().await.map_err(cause)? {
            collect(response.body_mut(), &chunk)?;
        }
        Ok(response)
    }
}

fn cause(error: reqwest::Error) -> NetworkError {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.find_map(|cause| cause.downcast_ref().copied()).unwrap_or(NetworkError::Unreachable)
}

struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<_> = tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !found.iter().all(|address| is_public(address.ip())) {
                return Err(NetworkError::PrivateAddress.into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

/// Chooses the TLS provider, for these clients and for S3's.
pub fn set_up_tls() {
    #[allow(deprecated, reason = "the other provider takes minutes to compile")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_name_that_resolves_to_a_private_address_is_not_connected_to() {
        set_up_tls();
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://localhost:{}/", listener.local_addr().unwrap().port());
        let request = Request::get(url).body(Vec::new()).unwrap();
        let sent = Clients::default().send(request, Reach::Public).await;
        assert_eq!(sent.err(), Some(NetworkError::PrivateAddress));
        assert!(listener.accept().is_err());
    }
}
