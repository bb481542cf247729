//! When a request is tried again.

use std::time::{Duration, SystemTime};

const TRIES: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// A registry that asks for more than this is not waited for.
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// How long to wait after `tries` failures, or `None` to give up.
pub fn pause(tries: u32, asked: Option<Duration>) -> Option<Duration> {
    let pause = asked.unwrap_or_else(|| FIRST_PAUSE * 2_u32.pow(tries - 1));
    (tries < TRIES && pause <= LONGEST_PAUSE).then_some(pause)
}

/// Reads `Retry-After`, which is a number of seconds or a date.
pub fn asked(header: &str, now: SystemTime) -> Option<Duration> {
    let until = |date: SystemTime| date.duration_since(now).unwrap_or_default();
    let seconds = header.trim().parse().map(Duration::from_secs);
    seconds.ok().or_else(|| httpdate::parse_http_date(header).ok().map(until))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backs_off_and_gives_up() {
        let pauses: Vec<_> =
            (1..=4).map(|tries| pause(tries, None).map(|p| p.as_millis())).collect();
        assert_eq!(pauses, [Some(200), Some(400), Some(800), None]);
        assert_eq!(pause(1, Some(Duration::from_secs(3600))), None);
    }

    #[test]
    fn reads_both_forms_of_retry_after() {
        let now = SystemTime::UNIX_EPOCH;
        assert_eq!(asked("7", now), Some(Duration::from_secs(7)));
        assert_eq!(asked("Thu, 01 Jan 1970 00:00:09 GMT", now), Some(Duration::from_secs(9)));
        assert_eq!(asked("soon", now), None);
    }
}
