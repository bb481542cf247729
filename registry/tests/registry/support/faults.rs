//! The hook that every call to the database or the blobs passes through. With it a test counts the
//! calls, and makes chosen ones fail or wait.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use futures_executor::block_on;
use futures_util::FutureExt;
use parking_lot::Mutex;
use skillpin_registry::ports::DatabaseError;

use super::App;

/// Which calls a fault applies to. They are counted from 0.
#[derive(Clone, Copy, Debug)]
pub enum When {
    At(usize),
    From(usize),
    /// Every call of this name, such as `db.batch` or `blobs.put`.
    Named(&'static str),
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// The call does nothing, and fails as if the connection were lost.
    Fail,
    /// The call does nothing, and fails with this error.
    FailWith(DatabaseError),
    /// The call takes effect, but its reply is lost.
    LoseReply,
    /// The call waits. See [`App::interleaved`].
    Hold,
}

#[derive(Default)]
pub struct Hook(Mutex<State>);

#[derive(Default)]
struct State {
    plan: Option<(Fault, When)>,
    calls: Vec<&'static str>,
    holding: bool,
}

impl Hook {
    /// Yields before and after the call, so that concurrent requests interleave.
    pub async fn intercept<T>(
        &self,
        name: &'static str,
        call: impl FnOnce() -> Result<T, DatabaseError>,
    ) -> Result<T, DatabaseError> {
        let lost = || Err(DatabaseError::Transient("the connection was lost".into()));
        yield_now().await;
        let outcome = match self.fault_for(name) {
            None => call(),
            Some(Fault::Fail) => lost(),
            Some(Fault::FailWith(error)) => Err(error),
            Some(Fault::LoseReply) => {
                drop(call());
                lost()
            }
            Some(Fault::Hold) => {
                self.0.lock().holding = true;
                while self.is_holding() {
                    yield_now().await;
                }
                call()
            }
        };
        yield_now().await;
        outcome
    }

    /// Records a call, and looks it up in the plan.
    fn fault_for(&self, name: &'static str) -> Option<Fault> {
        let mut state = self.0.lock();
        let index = state.calls.len();
        state.calls.push(name);
        let (fault, when) = state.plan.clone()?;
        let applies = match when {
            When::At(at) => index == at,
            When::From(from) => index >= from,
            When::Named(wanted) => name == wanted,
        };
        applies.then_some(fault)
    }

    fn is_holding(&self) -> bool {
        self.0.lock().holding
    }

    /// Starts a new count with a new plan, releases any held call, and returns the calls so far.
    fn reset(&self, plan: Option<(Fault, When)>) -> Vec<&'static str> {
        std::mem::replace(&mut *self.0.lock(), State { plan, ..State::default() }).calls
    }
}

/// Lets every other future on this thread take a step.
pub async fn yield_now() {
    let mut yielded = false;
    poll_fn(|context| {
        context.waker().wake_by_ref();
        if std::mem::replace(&mut yielded, true) { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

impl App {
    /// The names of the calls to the database and the blobs that `work` makes.
    pub fn calls_of(&self, work: impl FnOnce()) -> Vec<&'static str> {
        self.memory.hook.reset(None);
        work();
        self.memory.hook.reset(None)
    }

    /// Runs `work` with a fault, and returns its result and the names of the calls that it made.
    pub fn with_fault<T>(
        &self,
        fault: Fault,
        when: When,
        work: impl FnOnce() -> T,
    ) -> (T, Vec<&'static str>) {
        self.memory.hook.reset(Some((fault, when)));
        (work(), self.memory.hook.reset(None))
    }

    /// Holds `first` before its call number `at`, runs all of `second`, and lets `first` finish.
    /// Returns both results, or `None` without running `second` if `first` makes fewer calls.
    pub fn interleaved<A: IntoFuture, B: IntoFuture>(
        &self,
        at: usize,
        first: A,
        second: B,
    ) -> Option<(A::Output, B::Output)> {
        let hook = &self.memory.hook;
        hook.reset(Some((Fault::Hold, When::At(at))));
        let mut first = pin!(first.into_future());
        while !hook.is_holding() {
            if first.as_mut().now_or_never().is_some() {
                hook.reset(None);
                return None;
            }
        }
        let second = block_on(second.into_future());
        hook.reset(None);
        Some((block_on(first), second))
    }
}
