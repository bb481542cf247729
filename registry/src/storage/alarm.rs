//! When this instance should next look for work in the database.

use parking_lot::Mutex;

use crate::time::Time;

pub struct Alarm(Mutex<Option<Time>>);

impl Default for Alarm {
    /// It is due at once, since an earlier instance may have left work.
    fn default() -> Self {
        Self(Mutex::new(Some(Time::default())))
    }
}

impl Alarm {
    /// Sets it, unless it is set for an earlier time.
    pub fn set(&self, at: Time) {
        let mut due = self.0.lock();
        *due = Some(due.map_or(at, |other| other.min(at)));
    }

    /// Whether it is due. If so it is cleared, so only one caller is told.
    pub fn rings(&self, now: Time) -> bool {
        self.0.lock().take_if(|due| *due <= now).is_some()
    }
}
