//! The wasm bindings that `embed/js` calls. Users see only what `embed/js/library` exports.
//!
//! Reports are passed as JSON, serialized by the same code as in the command, so the two cannot
//! differ. Their TypeScript types are generated from `src/bin/report-schema.rs`.

mod disk;
mod input;
mod json;
mod load;
mod set;
mod skill;

use std::fmt::Display;

use js_sys::TypeError;
use skillpin_core::{HostId, LeftOut};
use wasm_bindgen::prelude::wasm_bindgen;

fn wrong_option(error: impl Display) -> TypeError {
    TypeError::new(&format!("options: {error}"))
}

#[wasm_bindgen(js_name = isLitter)]
pub fn is_litter(name: &str) -> bool {
    skillpin_core::is_litter(name)
}

/// The names of the folders that are not worth listing.
#[wasm_bindgen]
pub fn litter() -> Vec<String> {
    skillpin_core::LITTER.map(String::from).into()
}

#[wasm_bindgen(js_name = hasArchiveEnding)]
pub fn has_archive_ending(name: &str) -> bool {
    skillpin_core::has_archive_ending(name)
}

/// Why something is left out, in a few words. `id` is from a report's `left_out_reasons`.
#[wasm_bindgen(js_name = leftOutLabel)]
pub fn left_out_label(id: &str) -> Option<String> {
    LeftOut::ALL.into_iter().find(|reason| reason.id() == id).map(|reason| reason.label().into())
}

#[wasm_bindgen(js_name = isSkillMd)]
pub fn is_skill_md(name: &str) -> bool {
    skillpin_core::is_skill_md(name)
}

#[wasm_bindgen]
pub fn visible(text: &str) -> String {
    skillpin_core::visible(text).into_owned()
}

#[wasm_bindgen(js_name = byteSize)]
pub fn byte_size(bytes: f64) -> String {
    skillpin_core::byte_size(bytes as u64)
}

/// Every host's `id` and `label`, as JSON. The widely used ones are `common`, and come first.
#[wasm_bindgen]
pub fn hosts() -> String {
    #[derive(serde::Serialize)]
    struct Host {
        id: HostId,
        label: &'static str,
        common: bool,
    }
    let hosts = HostId::by_prominence().into_iter().map(|id| Host {
        id,
        label: id.label(),
        common: HostId::WIDELY_USED.contains(&id),
    });
    json::write(&hosts.collect::<Vec<_>>())
}
