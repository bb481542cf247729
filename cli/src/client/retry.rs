//! The retry policy.

use std::time::{Duration, SystemTime};

const MAX_TRIES: u32 = 4;
const FIRST_DELAY: Duration = Duration::from_millis(200);
/// A longer `Retry-After` ends the retries.
const MAX_DELAY: Duration = Duration::from_secs(60);

/// How long to wait after `tries` failures, or `None` to give up.
pub fn delay(tries: u32, retry_after: Option<Duration>) -> Option<Duration> {
    let delay = retry_after.unwrap_or_else(|| FIRST_DELAY * 2_u32.pow(tries - 1));
    (tries < MAX_TRIES && delay <= MAX_DELAY).then_some(delay)
}

/// Parses `Retry-After`, which is a number of seconds or a date.
pub fn retry_after(header: &str, now: SystemTime) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(now).unwrap_or_default();
    let seconds = header.trim().parse().map(Duration::from_secs);
    seconds.ok().or_else(|| httpdate::parse_http_date(header).ok().map(until))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backs_off_and_gives_up() {
        let delays: Vec<_> =
            (1..=4).map(|tries| delay(tries, None).map(|p| p.as_millis())).collect();
        assert_eq!(delays, [Some(200), Some(400), Some(800), None]);
        assert_eq!(delay(1, Some(Duration::from_secs(3600))), None);
    }

    #[test]
    fn reads_both_forms_of_retry_after() {
        let now = SystemTime::UNIX_EPOCH;
        assert_eq!(retry_after("7", now), Some(Duration::from_secs(7)));
        assert_eq!(retry_after("Thu, 01 Jan 1970 00:00:09 GMT", now), Some(Duration::from_secs(9)));
        assert_eq!(retry_after("soon", now), None);
    }
}
