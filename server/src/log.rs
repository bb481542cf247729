//! The log: one JSON object a line, on standard output.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Sender, SyncSender};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde_json::Value;
use skillpin_registry::Error;
use skillpin_registry::ports::Log;
use skillpin_registry::ports::log::{Entry, Level};
use skillpin_registry::time::Time;

/// More lines than this are dropped, so that a reader of the log that stalls cannot stall requests.
const QUEUED_LINES: usize = 10_000;

enum Message {
    Line(String),
    /// Is dropped when every line before it is written.
    Flush(#[expect(dead_code, reason = "dropping it is the signal")] Sender<()>),
}

static QUEUE: LazyLock<SyncSender<Message>> = LazyLock::new(|| {
    let (queue, messages) = mpsc::sync_channel(QUEUED_LINES);
    std::thread::spawn(move || {
        for message in messages {
            if let Message::Line(line) = message {
                // A log that cannot be written, as on a full disk, is not a reason to stop.
                let _ = writeln!(std::io::stdout(), "{line}");
            }
        }
    });
    queue
});

pub struct Stdout;

pub const LOG: &dyn Log = &Stdout;

impl Log for Stdout {
    fn write(&self, entry: &Entry<'_>) {
        write(entry);
    }
}

/// Logs an event of the server itself. `fields` is an object.
pub fn event(level: Level, event: &str, fields: Value) {
    #[derive(Serialize)]
    struct Event<'a> {
        level: Level,
        event: &'a str,
        #[serde(flatten)]
        fields: Value,
    }
    write(&Event { level, event, fields });
}

/// Waits briefly for the queued lines to be written.
pub fn flush() {
    let (sender, written) = mpsc::channel();
    let _ = QUEUE.try_send(Message::Flush(sender));
    let _ = written.recv_timeout(Duration::from_secs(1));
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
    let _ = QUEUE.try_send(Message::Line(line.expect("an entry is plain data")));
}
