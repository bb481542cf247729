//! Timestamps, and their format in the database.

use chrono::{DateTime, SecondsFormat, Utc};

const END_OF_9998: i64 = 253_370_764_799_999;

/// A moment, in milliseconds since 1970.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Time(f64);

impl Time {
    pub fn from_millis(since_1970: f64) -> Self {
        Self(since_1970)
    }

    /// Parses RFC 3339. A later year than 9998 counts as that, so that times near it sort as text.
    pub fn parse(text: &str) -> Option<Self> {
        let moment = DateTime::parse_from_rfc3339(text).ok()?;
        Some(Self(moment.timestamp_millis().min(END_OF_9998) as f64))
    }

    pub fn plus(self, seconds: u32) -> Self {
        Self(self.0 + f64::from(seconds) * 1000.0)
    }

    pub fn minus(self, seconds: u32) -> Self {
        Self(self.0 - f64::from(seconds) * 1000.0)
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn unix_seconds(self) -> i64 {
        (self.0 / 1000.0) as i64
    }

    pub fn millis_since(self, earlier: Self) -> u32 {
        (self.0 - earlier.0) as u32
    }

    /// RFC 3339 in UTC with milliseconds, which sorts as text.
    pub fn text(self) -> String {
        self.date().to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    pub(crate) fn date(self) -> DateTime<Utc> {
        DateTime::from_timestamp_millis(self.0 as i64).expect("the time is a date")
    }
}

pub const MINUTE: u32 = 60;
pub const HOUR: u32 = 60 * MINUTE;
pub const DAY: u32 = 24 * HOUR;
