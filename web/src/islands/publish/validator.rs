//! Bindings to the `<skill-validator>` element that contains the form.

use std::collections::BTreeMap;

use leptos::prelude::document;
use leptos::web_sys::EventTarget;
use serde::Deserialize;
use skillpin_api::{CapabilityPolicy, ListedCapability};
use skillpin_core::{HostId, Verdict};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = EventTarget)]
    type SkillValidator;

    #[wasm_bindgen(method, getter)]
    fn selected(this: &SkillValidator) -> JsValue;

    #[wasm_bindgen(method, getter)]
    fn caveat(this: &SkillValidator) -> Option<String>;

    #[wasm_bindgen(method, getter)]
    fn accepted(this: &SkillValidator) -> bool;

    #[wasm_bindgen(method)]
    fn saved(this: &SkillValidator, file: &JsValue);

    #[wasm_bindgen(method, catch)]
    async fn package(this: &SkillValidator) -> Result<JsValue, JsValue>;
}

/// The part of a skill's report that a listing is made from.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Selection {
    pub path: String,
    pub name: Option<String>,
    pub description: Option<String>,
    pub license: Option<String>,
    pub digest: Option<String>,
    pub valid: bool,
    pub instructions_only: bool,
    pub capabilities: Vec<ListedCapability>,
    pub hosts: BTreeMap<HostId, HostVerdict>,
    /// A warning about files that the browser may have hidden.
    #[serde(skip)]
    pub caveat: Option<String>,
    /// Whether it has a package, and loads intact in the required hosts.
    #[serde(skip)]
    pub accepted: bool,
}

impl Selection {
    /// Why the registry would refuse it. The validator and the page show the details.
    pub fn hindrance(&self, policy: &CapabilityPolicy) -> Option<&'static str> {
        if !self.valid {
            Some("It can be published once it has no errors.")
        } else if !self.accepted {
            Some("It cannot be published here until that is fixed.")
        } else if policy.withholds(Some(&self.capabilities), self.instructions_only) {
            Some("It cannot be published here, since this store forbids something that it can run.")
        } else {
            None
        }
    }
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct HostVerdict {
    pub verdict: Verdict,
}

fn element() -> Option<SkillValidator> {
    document().query_selector("skill-validator").ok()?.map(JsCast::unchecked_into)
}

/// Calls `select` with the skill on screen: now, and whenever it changes.
pub fn follow_selection(select: impl Fn(Option<Selection>) + 'static) {
    let Some(validator) = element() else { return };
    let target = EventTarget::clone(&validator);
    let report = move || {
        let skill = serde_wasm_bindgen::from_value(validator.selected()).ok();
        select(skill.map(|skill| Selection {
            caveat: validator.caveat(),
            accepted: validator.accepted(),
            ..skill
        }));
    };
    report();
    let listener = Closure::<dyn Fn()>::new(report).into_js_value();
    _ = target.add_event_listener_with_callback("skill-select", listener.unchecked_ref());
}

/// The package of the skill on screen, as a `File`, or why there is none.
pub async fn package() -> Result<JsValue, String> {
    let reason = |error: JsValue| error.unchecked_into::<js_sys::Error>().message().into();
    element().ok_or("Drop the skill again.")?.package().await.map_err(reason)
}

/// Tells the element that this package's edits are saved in the registry.
pub fn saved(file: &JsValue) {
    element().iter().for_each(|validator| validator.saved(file));
}
