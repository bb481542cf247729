//! The log: one JSON object a line, on standard output.

use std::io::Write;
use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};
use skillpin_registry::Error;
use skillpin_registry::ports::Log;
use skillpin_registry::ports::log::Entry;
use skillpin_registry::time::Time;

pub struct Stdout;

pub const LOG: &dyn Log = &Stdout;

impl Log for Stdout {
    fn write(&self, entry: &Entry<'_>) {
        write(entry);
    }
}

/// Logs an event of the server itself. `fields` is an object.
pub fn info(event: &str, mut fields: Value) {
    (fields["level"], fields["event"]) = (json!("info"), json!(event));
    write(&fields);
}

/// A panic's message may quote a skill, so only its location is logged.
pub fn watch_for_panics() {
    std::panic::set_hook(Box::new(|info| {
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        LOG.error("panic", &Error::internal(location));
    }));
}

pub fn now() -> Time {
    Time::from_millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as f64)
}

fn write(fields: &impl Serialize) {
    #[derive(Serialize)]
    struct Line<'a, T> {
        time: String,
        #[serde(flatten)]
        fields: &'a T,
    }
    let line = serde_json::to_string(&Line { time: now().text(), fields });
    // A log that cannot be written, as on a full disk, must not fail requests.
    let _ = writeln!(std::io::stdout(), "{}", line.expect("an entry is plain data"));
}
