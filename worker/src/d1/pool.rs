//! Lets simultaneous requests share one call to D1, which costs far more than a lookup in it.
//!
//! A read joins only a call that has not been sent, so it sees every change that was made before
//! its request came. Nothing is kept afterwards.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use skillpin_registry::ports::Statement;
use skillpin_registry::time::Time;
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::{Array, Promise};
use worker::wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::binding::Binding;
use crate::timer::{Timer, now};

/// A call lets the runtime take in other requests for as long as they bring reads, and at most this
/// many times. It never waits for the clock, and a read that finds none under way does not wait at all.
const GATHERINGS: usize = 6;
const READS_PER_CALL: usize = 50;

#[derive(Default)]
pub struct Pool(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    /// Counts the reads in progress: each holds a clone.
    waiting: Rc<()>,
    /// How many reads have ever joined a call.
    joined: u64,
    open: Option<Call>,
}

struct Call {
    opened: Time,
    reads: Rc<RefCell<Vec<Statement>>>,
    /// A promise, so that workerd resumes each waiting request in its own context.
    results: Promise,
}

impl Pool {
    pub async fn read(&self, d1: &Binding, read: &Statement) -> Result<JsValue, JsValue> {
        let alone = Rc::strong_count(&self.0.borrow().waiting) == 1;
        let _waiting = self.0.borrow().waiting.clone();
        if alone { d1.run(read).await } else { self.shared(d1, now(), read).await }
    }

    async fn shared(&self, d1: &Binding, now: Time, read: &Statement) -> Result<JsValue, JsValue> {
        let (index, results) = {
            let State { open, joined, .. } = &mut *self.0.borrow_mut();
            *joined += 1;
            // A call is never sent if the request that opened it was ended by the runtime.
            open.take_if(|call| {
                call.reads.borrow().len() == READS_PER_CALL || call.opened.plus(1) < now
            });
            let call = open.get_or_insert_with(|| self.open(d1.clone(), now));
            let mut reads = call.reads.borrow_mut();
            let index = reads.iter().position(|other| other == read).unwrap_or_else(|| {
                reads.push(read.clone());
                reads.len() - 1
            });
            (index, call.results.clone())
        };
        Ok(JsFuture::from(results).await?.unchecked_into::<Array>().get(index as u32))
    }

    fn open(&self, d1: Binding, opened: Time) -> Call {
        let reads = Rc::new(RefCell::new(Vec::new()));
        let (state, own) = (self.0.clone(), reads.clone());
        let results = future_to_promise(async move {
            for _ in 0..GATHERINGS {
                let before = state.borrow().joined;
                Timer::new(Duration::ZERO).await;
                if state.borrow().joined == before {
                    break;
                }
            }
            state.borrow_mut().open.take_if(|call| Rc::ptr_eq(&call.reads, &own));
            d1.batch(&own.take()).await.map(JsValue::from)
        });
        Call { opened, reads, results }
    }
}
