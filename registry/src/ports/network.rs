//! Requests that the registry sends to other servers.

use std::fmt;
use std::net::IpAddr;

use async_trait::async_trait;
use http::{Request, Response};
use ipnet::IpNet;

use crate::limits::OUTGOING_REPLY_BYTES;

/// Ranges that are not on the public internet. IPv6 has only one range that is.
const SPECIAL: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];
const GLOBAL_IPV6: &str = "2000::/3";

/// Which addresses a request may connect to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reach {
    /// For a URL that a user chose. The host refuses a name unless it resolves to addresses that
    /// pass [`is_public`], and connects to those same addresses.
    Public,
    /// For a URL that the operator chose.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkError {
    PrivateAddress,
    Unreachable,
    TimedOut,
    TooLarge,
}

#[async_trait(?Send)]
pub trait Network: Send + Sync {
    /// Sends one request, and follows no redirect. It is dropped after a timeout, so it needs none
    /// of its own. Each chunk of the reply goes through [`collect`].
    async fn send(
        &self,
        request: Request<Vec<u8>>,
        reach: Reach,
    ) -> Result<Response<Vec<u8>>, NetworkError>;
}

/// Adds a chunk to the body of a reply, within its limit.
pub fn collect(body: &mut Vec<u8>, chunk: &[u8]) -> Result<(), NetworkError> {
    if (body.len() + chunk.len()) as u64 > OUTGOING_REPLY_BYTES {
        return Err(NetworkError::TooLarge);
    }
    body.extend_from_slice(chunk);
    Ok(())
}

pub fn is_public(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let has = |range: &str| range.parse::<IpNet>().expect("a valid range").contains(&address);
    (address.is_ipv4() || has(GLOBAL_IPV6)) && !SPECIAL.into_iter().any(has)
}

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PrivateAddress => "its address is private",
            Self::Unreachable => "it cannot be reached",
            Self::TimedOut => "it did not answer in time",
            Self::TooLarge => "its answer is too large",
        })
    }
}

impl std::error::Error for NetworkError {}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_public_internet_is_public() {
        let is_public = |address: &str| super::is_public(address.parse().unwrap());
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.31.0.1 192.168.0.1 \
            255.255.255.255 :: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd00::1 fe80::1";
        for address in private.split(' ') {
            assert!(!is_public(address), "{address}");
        }
        for address in ["9.9.9.9", "172.32.0.1", "::ffff:9.9.9.9", "2620:fe::fe"] {
            assert!(is_public(address), "{address}");
        }
    }
}
