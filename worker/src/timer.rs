//! The time, timers and timeouts.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use skillpin_registry::time::Time;
use wasm_bindgen::prelude::*;
use worker::js_sys::Date;

pub fn now() -> Time {
    Time::from_millis(Date::now())
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Closure<dyn FnMut()>, milliseconds: f64) -> f64;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(id: f64);
}

/// Wakes the waker of its latest poll. `worker::Delay` keeps the first one, which here is a no-op.
pub struct Timer {
    id: f64,
    state: Rc<State>,
    _callback: Closure<dyn FnMut()>,
}

#[derive(Default)]
struct State {
    over: Cell<bool>,
    waker: Cell<Option<Waker>>,
}

impl Timer {
    pub fn new(time: Duration) -> Self {
        let state = Rc::new(State::default());
        let shared = state.clone();
        let callback = Closure::wrap_assert_unwind_safe(Box::new(move || {
            shared.over.set(true);
            if let Some(waker) = shared.waker.take() {
                waker.wake();
            }
        }) as Box<dyn FnMut()>);
        Self { id: set_timeout(&callback, time.as_millis() as f64), state, _callback: callback }
    }
}

impl Future for Timer {
    type Output = ();

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        self.state.waker.set(Some(context.waker().clone()));
        if self.state.over.get() { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(self.id);
    }
}

/// Returns `None`, and drops `work`, if that takes longer than `limit`.
pub async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let (mut work, mut timer) = (pin!(work), None);
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Ready(outcome) => Poll::Ready(Some(outcome)),
        Poll::Pending => {
            Pin::new(timer.get_or_insert_with(|| Timer::new(limit))).poll(context).map(|()| None)
        }
    })
    .await
}
