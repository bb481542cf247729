//! What `js/entry.ts` calls.
//!
//! A panic is a trap: nothing unwinds, and the module can never be entered again. So the request
//! that was running is told at once, and `js/supervisor.ts` replaces the module.

use std::cell::RefCell;
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;
use worker::js_sys::Function;
use worker::wasm_bindgen_futures::future_to_promise;
use worker::web_sys::Request;
use worker::{Env, wasm_bindgen_futures};

use crate::error::Result;
use crate::memory::{self, Holder};
use crate::settings::Settings;
use crate::storage::{Bucket, Database};
use crate::time::Time;
use crate::{http, log, service};

/// The bindings and the settings, which are read once for all the requests that share them.
pub struct App {
    env: Env,
    pub settings: Settings,
    pub database: Database,
    pub bucket: Bucket,
}

thread_local! {
    static APP: RefCell<Option<Rc<App>>> = const { RefCell::new(None) };
    /// How to tell the request that is running that it has trapped.
    static TRAPPED: RefCell<Option<Function>> = const { RefCell::new(None) };
}

impl App {
    fn of(env: Env) -> Result<Rc<Self>> {
        if let Some(app) = APP.with_borrow(Clone::clone).filter(|app| *app.env == *env) {
            return Ok(app);
        }
        watch_for_traps();
        let settings = Settings::read(|name| setting(&env, name))?;
        let app = Rc::new(Self {
            database: Database::new(env.d1("DB")?, settings.stall),
            bucket: Bucket::new(env.bucket("PACKAGES")?, settings.stall),
            settings,
            env,
        });
        APP.set(Some(app.clone()));
        Ok(app)
    }
}

/// Wrangler passes a number or a list in `vars` as one, and anything else as text.
fn setting(env: &Env, name: &str) -> Option<String> {
    let value = worker::js_sys::Reflect::get(env, &name.into()).ok()?;
    let given = !value.is_null_or_undefined();
    given.then(|| value.unchecked_into::<worker::js_sys::Object>().to_string().into())
}

fn watch_for_traps() {
    // A panic's message may quote a skill, so only its place is logged.
    std::panic::set_hook(Box::new(|info| {
        log::error("panic", &info.location().map(ToString::to_string).unwrap_or_default());
    }));
    wasm_bindgen::handler::set_on_abort(|| {
        if let Some(trapped) = TRAPPED.take() {
            let _ = trapped.call0(&JsValue::NULL);
        }
    });
}

/// Answers a request, or calls `trapped` if the module dies while doing so.
///
/// An answer that needs no waiting is given at once, which costs far less than a promise.
#[wasm_bindgen(unchecked_return_type = "Response | Promise<Response>")]
pub fn handle_fetch(request: Request, env: Env, trapped: Function) -> JsValue {
    let mut answer = Box::pin(http::answer(App::of(env), request));
    let mut holder = Holder::default();
    let mut advance = move |context: &mut Context<'_>| {
        TRAPPED.set(Some(trapped.clone()));
        let progress = holder.run(Time::now, || answer.as_mut().poll(context));
        TRAPPED.set(None);
        progress.map(JsValue::from)
    };
    match advance(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(response) => response,
        Poll::Pending => future_to_promise(async { Ok(poll_fn(advance).await) }).into(),
    }
}

/// Whether the runtime has dropped a request that held memory, which only a new module gets back.
///
/// No wait is longer than the `stall` setting, so a request that has not run for twice that is gone.
#[wasm_bindgen]
pub fn has_stranded_lease() -> bool {
    let stall = || APP.with_borrow(|app| app.as_ref().map(|app| app.settings.stall));
    memory::longest_wait_began().zip(stall()).is_some_and(|(began, stall)| {
        u128::from(Time::now().millis_since(began)) > 2 * stall.as_millis()
    })
}

/// Clears away what has expired.
#[wasm_bindgen(wasm_bindgen_futures = wasm_bindgen_futures)]
pub async fn handle_scheduled(env: Env) -> Result<(), JsError> {
    let work = async { service::upkeep::run(&*App::of(env)?).await };
    work.await.map_err(|error| {
        log::error("upkeep", error.cause().unwrap_or(error.code()));
        JsError::new("the upkeep failed")
    })
}
