//! What `js/entry.ts` calls.
//!
//! A panic is a trap: nothing unwinds, and the module can never be entered again. So the running
//! request is failed at once, and `js/supervisor.ts` replaces the module.

use std::cell::RefCell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use skillpin_registry::{Error, Ports, Registry, Result, Settings, error_response};
use wasm_bindgen::prelude::*;
use worker::js_sys::Function;
use worker::wasm_bindgen_futures::future_to_promise;
use worker::web_sys::{Request, Response};
use worker::{Env, wasm_bindgen_futures};

use crate::d1::D1;
use crate::fault::internal;
use crate::memory::{self, Holder};
use crate::network::Outbound;
use crate::r2::R2;
use crate::runtime::{CONSOLE, Console, Isolate};
use crate::timer::now;
use crate::{convert, spool};

/// Built once for all the requests that share an `env`.
struct Host {
    env: Env,
    registry: Arc<Registry>,
    r2: Arc<R2>,
}

thread_local! {
    static HOST: RefCell<Option<Rc<Host>>> = const { RefCell::new(None) };
    /// The callback that reports a trap to the running request.
    static TRAPPED: RefCell<Option<Function>> = const { RefCell::new(None) };
}

impl Host {
    fn of(env: Env) -> Result<Rc<Self>> {
        if let Some(host) = HOST.with_borrow(Clone::clone).filter(|host| *host.env == *env) {
            return Ok(host);
        }
        watch_for_traps();
        let settings = Settings::read(|name| setting(&env, name))?;
        let stall = settings.stall;
        let r2 = Arc::new(R2::new(env.bucket("PACKAGES").map_err(internal)?, stall));
        let ports = Ports {
            database: Arc::new(D1::new(env.d1("DB").map_err(internal)?, stall)),
            blobs: r2.clone(),
            runtime: Arc::new(Isolate { stall }),
            network: Arc::new(Outbound::new(&env)),
            log: Arc::new(Console),
        };
        let host = Rc::new(Self { env, registry: Arc::new(Registry::new(settings, ports)), r2 });
        HOST.set(Some(host.clone()));
        Ok(host)
    }
}

async fn answer(host: Result<Rc<Host>>, request: Request) -> Response {
    let response = async {
        let host = host?;
        let incoming = convert::request(&request, host.r2.clone())?;
        convert::response(skillpin_registry::answer(host.registry.clone(), incoming).await)
    };
    response.await.unwrap_or_else(|error| {
        CONSOLE.error("request", &error);
        convert::response(error_response(&error)).expect("a problem is a valid response")
    })
}

/// Wrangler passes a number or a list in `vars` as one, and anything else as text.
fn setting(env: &Env, name: &str) -> Option<String> {
    let value = worker::js_sys::Reflect::get(env, &name.into()).ok()?;
    let given = !value.is_null_or_undefined();
    given.then(|| value.unchecked_into::<worker::js_sys::Object>().to_string().into())
}

fn watch_for_traps() {
    // A panic's message may quote a skill, so only its location is logged.
    std::panic::set_hook(Box::new(|info| {
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        CONSOLE.error("panic", &Error::internal(location));
    }));
    wasm_bindgen::handler::set_on_abort(|| {
        if let Some(trapped) = TRAPPED.take() {
            let _ = trapped.call0(&JsValue::NULL);
        }
    });
}

/// Answers a request, or calls `trapped` if the module dies while doing so.
///
/// A response that needs no I/O is returned directly, which costs far less than a promise.
#[wasm_bindgen(unchecked_return_type = "Response | Promise<Response>")]
pub fn handle_fetch(request: Request, env: Env, trapped: Function) -> JsValue {
    let mut answer = Box::pin(answer(Host::of(env), request));
    let mut holder = Holder::default();
    let mut advance = move |context: &mut Context<'_>| {
        TRAPPED.set(Some(trapped.clone()));
        let progress = holder.run(now, || answer.as_mut().poll(context));
        TRAPPED.set(None);
        progress.map(JsValue::from)
    };
    match advance(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(response) => response,
        Poll::Pending => future_to_promise(async { Ok(poll_fn(advance).await) }).into(),
    }
}

/// Starts the work that no request waits for, if there is any.
#[wasm_bindgen(unchecked_return_type = "Promise<void> | undefined")]
pub fn start_background_work() -> JsValue {
    let work =
        HOST.with_borrow(|host| skillpin_registry::background_work(&host.as_ref()?.registry));
    work.map_or(JsValue::UNDEFINED, |work| {
        let finished = async move {
            work.await;
            Ok(JsValue::UNDEFINED)
        };
        future_to_promise(finished).into()
    })
}

/// Whether the runtime has dropped a request that held memory, which only a new module frees.
///
/// No wait is longer than the `stall` setting, so a request that has not run for twice that is gone.
#[wasm_bindgen]
pub fn has_stranded_lease() -> bool {
    let stall = || HOST.with_borrow(|host| Some(host.as_ref()?.registry.settings().stall));
    memory::longest_wait_began()
        .zip(stall())
        .is_some_and(|(began, stall)| u128::from(now().millis_since(began)) > 2 * stall.as_millis())
}

/// The hourly job.
#[wasm_bindgen(wasm_bindgen_futures = wasm_bindgen_futures)]
pub async fn handle_scheduled(env: Env) -> Result<(), JsError> {
    let mut work = pin!(async {
        let host = Host::of(env)?;
        skillpin_registry::upkeep(&host.registry).await?;
        spool::remove_abandoned(&host.r2).await
    });
    let mut holder = Holder::default();
    poll_fn(|context| holder.run(now, || work.as_mut().poll(context))).await.map_err(|error| {
        CONSOLE.error("upkeep", &error);
        JsError::new("the upkeep failed")
    })
}
