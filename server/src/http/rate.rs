//! A limit on the requests from one address. On Cloudflare, the edge absorbs floods instead.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use skillpin_registry::{Error, Result, client_network};

const WINDOW: Duration = Duration::from_secs(60);
/// Bounds the table's memory. Further clients go uncounted until the next window.
const CLIENTS: usize = 100_000;

pub struct RateLimit {
    per_window: u32,
    /// When the current window began, and each client's requests in it.
    window: Mutex<(Instant, HashMap<String, u32>)>,
}

impl RateLimit {
    /// 0 is no limit.
    pub fn new(per_minute: u32) -> Self {
        Self { per_window: per_minute, window: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// Loopback is exempt: it is the operator, or a proxy whose clients cannot be told apart.
    pub fn count(&self, client: IpAddr, now: Instant) -> Result<()> {
        if self.per_window == 0 || client.is_loopback() {
            return Ok(());
        }
        let client = client_network(client);
        let (start, counts) = &mut *self.window.lock();
        if now >= *start + WINDOW {
            (*start, *counts) = (now, HashMap::new());
        }
        if counts.len() == CLIENTS && !counts.contains_key(&client) {
            return Ok(());
        }
        let count = counts.entry(client).or_default();
        if *count == self.per_window {
            return Err(Error::RateLimited {
                seconds: (*start + WINDOW - now).as_secs() as u32 + 1,
            });
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_limited_alone_and_for_one_window() {
        let (limit, now) = (RateLimit::new(2), Instant::now());
        let passes = |client: &str, now| limit.count(client.parse().unwrap(), now).is_ok();
        assert_eq!([1, 2, 3].map(|n| passes(&format!("2001:db8::{n}"), now)), [true, true, false]);
        assert!(passes("192.0.2.1", now));
        assert!((0..3).all(|_| passes("127.0.0.1", now)));
        assert!(passes("2001:db8::1", now + WINDOW));
    }
}
