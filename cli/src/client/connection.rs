//! The way to one address: its proxy, its TLS and its timeouts.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use ureq::{Agent, Proxy, ProxyProtocol};

use super::{Address, proxy, tls};

/// The timeout for connecting, and for the response headers of a `GET`.
pub const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
/// The timeout for each socket read or write. A whole transfer has no time limit.
const IDLE_TIMEOUT: Duration = Duration::from_secs(60);

/// It prints as the address, with the proxy if there is one.
pub struct Connection {
    pub agent: Agent,
    label: String,
}

impl Connection {
    pub fn to(address: &Address) -> Result<Self> {
        let proxy = proxy::for_address(address)?;
        let protocol = proxy.as_ref().map(Proxy::protocol);
        let config = || {
            let config = Agent::config_builder()
                .user_agent(concat!("skillpin/", env!("CARGO_PKG_VERSION")))
                .http_status_as_error(false)
                // Redirects are not followed, so the token never reaches another address.
                .max_redirects(0)
                .timeout_connect(Some(RESPONSE_TIMEOUT))
                .timeout_per_read(Some(IDLE_TIMEOUT))
                .timeout_per_write(Some(IDLE_TIMEOUT));
            // Reading the system's certificates takes longer than a request to a nearby registry.
            let has_tls = address.is_https() || protocol == Some(ProxyProtocol::Https);
            if has_tls { config.tls_config(tls::config()) } else { config }
        };
        let label = match &proxy {
            Some(it) => format!("{address} through the proxy {}:{}", it.host(), it.port()),
            None => address.to_string(),
        };
        let speaks_http = matches!(protocol, Some(ProxyProtocol::Http | ProxyProtocol::Https));
        let agent = match proxy {
            Some(proxy) if speaks_http && !address.is_https() => {
                proxy::forward::agent(config, proxy)
            }
            proxy => config().proxy(proxy).build().into(),
        };
        Ok(Self { agent, label })
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}
