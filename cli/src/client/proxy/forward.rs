//! Plain HTTP through an HTTP proxy, with the whole URL in the request line.
//!
//! `ureq` would ask for a tunnel, which many proxies allow only to port 443.

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::config::ConfigBuilder;
use ureq::typestate::AgentScope;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, DefaultConnector, NextTimeout, Transport,
};
use ureq::{Agent, Error, Proxy};

/// An agent that hands every request to `proxy`. `config` makes the settings for each connection.
pub fn agent(config: impl Fn() -> ConfigBuilder<AgentScope>, proxy: Proxy) -> Agent {
    // Only the first request on a connection is rewritten, so none is used twice.
    let outer = config().proxy(Some(proxy.clone())).max_idle_connections(0).build();
    let connector = ToProxy { proxy, direct: config().proxy(None).build() };
    Agent::with_parts(outer, connector, DefaultResolver::default())
}

#[derive(Debug)]
struct ToProxy {
    proxy: Proxy,
    direct: ureq::config::Config,
}

impl Connector for ToProxy {
    type Out = Rewriting;

    fn connect(&self, to: &ConnectionDetails, _: Option<()>) -> Result<Option<Rewriting>, Error> {
        let (uri, config) = (self.proxy.uri(), &self.direct);
        let to_proxy = ConnectionDetails {
            uri,
            config,
            addrs: to.resolver.resolve(uri, config, to.timeout)?,
            current_time: to.current_time.clone(),
            run_connector: to.run_connector.clone(),
            register_shutdown: to.register_shutdown.clone(),
            ..*to
        };
        let mut head = format!("{} HTTP/1.1\r\n", to.uri);
        if let Some(user) = self.proxy.username() {
            let login = format!("{user}:{}", self.proxy.password().unwrap_or_default());
            head += &format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(login));
        }
        let inner = DefaultConnector::new().connect(&to_proxy, None)?;
        Ok(inner.map(|inner| Rewriting { inner, head: Some(head) }))
    }
}

#[derive(Debug)]
struct Rewriting {
    inner: Box<dyn Transport>,
    /// What replaces the request line after its method. `None` once that is sent.
    head: Option<String>,
}

impl Transport for Rewriting {
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let Some(head) = self.head.take() else {
            return self.inner.transmit_output(amount, timeout);
        };
        let output = self.inner.buffers().output();
        let (request, room) = (&output[..amount], output.len());
        let after = |byte| memchr::memchr(byte, request).map_or(amount, |at| at + 1);
        let request = [&request[..after(b' ')], head.as_bytes(), &request[after(b'\n')..]].concat();
        request.chunks(room).try_for_each(|chunk| {
            self.inner.buffers().output()[..chunk.len()].copy_from_slice(chunk);
            self.inner.transmit_output(chunk.len(), timeout)
        })
    }

    fn buffers(&mut self) -> &mut dyn Buffers {
        self.inner.buffers()
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        self.inner.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.inner.is_open()
    }
}
