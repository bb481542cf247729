//! The parts of a page that run in the browser.

mod publish;

pub use publish::Publish;

/// Initialises Leptos. `js/islands.ts` calls it before it hydrates the first island.
#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start_islands() {
    leptos::mount::hydrate_islands();
}
