//! The button beside a command.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

const READY: &str = "Copy";
const OUTCOME_SHOWN: Duration = Duration::from_secs(2);

#[wasm_bindgen]
extern "C" {
    /// Throws on a page that is not served securely, where there is no clipboard.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    async fn write_clipboard(text: &str) -> Result<JsValue, JsValue>;
}

/// Copies `text`. `what` names it for a screen reader. The button is unseen until it can work.
#[island]
pub fn CopyButton(text: String, what: String) -> impl IntoView {
    let label = RwSignal::new(READY);
    let awake = RwSignal::new(false);
    Effect::new(move || awake.set(true));

    let copy = move |_| {
        let text = text.clone();
        spawn_local(async move {
            label.set(if write_clipboard(&text).await.is_ok() { "Copied" } else { "Blocked" });
            set_timeout(move || label.set(READY), OUTCOME_SHOWN);
        });
    };
    view! {
        <button type="button" class="button compact" disabled=move || !awake.get() on:click=copy>
            <span aria-live="polite">{move || label.get()}</span>
            <span class="visually-hidden">{format!(" {what}")}</span>
        </button>
    }
}
