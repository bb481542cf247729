//! Who the client is and which address it used. Forwarded headers count only from trusted proxies.

use std::net::{IpAddr, SocketAddr};

use http::HeaderMap;
use http::header::HOST;
use http::request::Parts;
use http::uri::Authority;
use ipnet::IpNet;
use skillpin_registry::{Error, Result};
use url::{Host, Url};

use crate::options::origin;

pub struct Proxies {
    pub trusted: Vec<IpNet>,
    pub public_url: Option<String>,
}

impl Proxies {
    pub fn trusts(&self, address: IpAddr) -> bool {
        self.trusted.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Each proxy appends its own peer to `X-Forwarded-For`. So the client is the last address that
    /// is not a trusted proxy's, and anything before it may be forged.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let (mut client, mut hops) = (peer, items(headers, "x-forwarded-for").rev());
        while self.trusts(client)
            && let Some(hop) = hops.next()
            && let Ok(address) = hop.parse().or_else(|_| hop.parse().map(|it: SocketAddr| it.ip()))
        {
            client = address;
        }
        client.to_canonical()
    }

    pub fn url(&self, peer: IpAddr, request: &Parts) -> Result<Url> {
        let target = request.uri.path_and_query().map(|target| target.as_str());
        let target = target.filter(|target| target.starts_with('/')).ok_or(Error::NotFound)?;
        let origin =
            self.public_url.clone().or_else(|| self.requested_origin(peer, &request.headers));
        Url::parse(&(origin.ok_or(Error::UnknownHost)? + target))
            .map_err(|why| Error::malformed("URL", why))
    }

    fn requested_origin(&self, peer: IpAddr, headers: &HeaderMap) -> Option<String> {
        let forwarded = |name| items(headers, name).next_back().filter(|_| self.trusts(peer));
        let host = forwarded("x-forwarded-host").or_else(|| direct_host(headers))?;
        origin(&format!("{}://{host}", forwarded("x-forwarded-proto").unwrap_or("http"))).ok()
    }
}

/// The `Host` header, unless it is a name that anyone could have pointed at this machine. Such a name
/// would get into links, and a page at it could read a registry that listens only on loopback.
fn direct_host(headers: &HeaderMap) -> Option<&str> {
    // An HTTP/1.0 health check may name no host.
    let header = headers.get(HOST).map_or(Some("localhost"), |host| host.to_str().ok())?;
    match Host::parse(header.parse::<Authority>().ok()?.host()).ok()? {
        Host::Domain(name) if name != "localhost" => None,
        _ => Some(header),
    }
}

/// The comma-separated items of every header of this name. One that is not text is empty.
fn items<'a>(
    headers: &'a HeaderMap,
    name: &'static str,
) -> impl DoubleEndedIterator<Item = &'a str> {
    let items =
        headers.get_all(name).iter().flat_map(|value| value.as_bytes().split(|byte| *byte == b','));
    items.map(|item| str::from_utf8(item).unwrap_or_default().trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROXY: &str = "10.0.0.1";
    const STRANGER: &str = "192.0.2.9";

    fn proxies(public_url: Option<&str>) -> Proxies {
        Proxies {
            trusted: vec!["10.0.0.0/8".parse().unwrap()],
            public_url: public_url.map(Into::into),
        }
    }

    fn request(headers: &[(&str, &str)]) -> Parts {
        let request = http::Request::get("//a/b?c");
        let request = headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value.as_bytes()));
        request.body(()).unwrap().into_parts().0
    }

    #[test]
    fn the_client_is_the_last_address_that_is_not_a_proxy() {
        for (peer, forwarded, client) in [
            (STRANGER, "192.0.2.1", STRANGER),
            (PROXY, "192.0.2.1", "192.0.2.1"),
            ("::ffff:10.0.0.1", "192.0.2.1:4000", "192.0.2.1"),
            (PROXY, "127.0.0.1, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
            (PROXY, "förged, 192.0.2.1", "192.0.2.1"),
            (PROXY, "192.0.2.1, unknown", PROXY),
        ] {
            let headers = request(&[("x-forwarded-for", forwarded)]).headers;
            let found = proxies(None).client_address(peer.parse().unwrap(), &headers);
            assert_eq!(found.to_string(), client, "{forwarded}");
        }
    }

    #[test]
    fn the_origin_is_the_setting_or_a_proxys_word_or_an_address() {
        let url = |public, peer: &str, host| {
            let headers =
                [("host", host), ("x-forwarded-host", "a.example"), ("x-forwarded-proto", "https")];
            proxies(public).url(peer.parse().unwrap(), &request(&headers)).ok().map(String::from)
        };
        assert_eq!(url(Some("https://b.example"), PROXY, "c").unwrap(), "https://b.example//a/b?c");
        assert_eq!(url(None, PROXY, "c").unwrap(), "https://a.example//a/b?c");
        let unnamed = request(&[("host", "upstream")]);
        assert!(proxies(None).url(PROXY.parse().unwrap(), &unnamed).is_err());
        for host in ["localhost:8787", "192.0.2.1", "[::1]:1"] {
            assert_eq!(url(None, STRANGER, host).unwrap(), format!("http://{host}//a/b?c"));
        }
        for host in ["c.example", "localhost@c.example", "u@localhost", "localhost/x", ""] {
            assert_eq!(url(None, STRANGER, host), None, "{host}");
        }
    }
}
