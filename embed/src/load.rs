//! What `loadSkill` and `catalogPrompt` need.

use js_sys::TypeError;
use serde::Serialize;
use skillpin_core::{
    self as core, CatalogEntry, Demands, Instructions, NotAdmitted, Options, Package, References,
    SkillReport, Upload,
};
use wasm_bindgen::JsError;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::skill::Skill;
use crate::{json, wrong_option};

/// Mirrors `Loading` in `embed/js/library/load.ts`.
#[derive(Serialize)]
struct Loading<'a> {
    report: &'a SkillReport,
    refusal: Option<Refusal>,
    loaded: Option<Loaded>,
}

#[derive(Serialize)]
struct Refusal {
    code: &'static str,
    message: String,
    path: Option<String>,
}

#[derive(Serialize)]
struct Loaded {
    entry: CatalogEntry,
    list: String,
    /// Where each of the report's files starts in the package.
    offsets: Vec<usize>,
}

impl From<NotAdmitted> for Refusal {
    fn from(refusal: NotAdmitted) -> Self {
        let message = refusal.to_string();
        let (code, path) = match refusal {
            NotAdmitted::Digest { .. } => ("digest-mismatch", None),
            NotAdmitted::Host { place, .. } => ("host-refuses", place.file),
            NotAdmitted::Invalid { place, .. } => ("invalid-skill", place.file),
            _ => ("invalid-skill", None),
        };
        Self { code, message, path }
    }
}

impl From<&Package> for Loaded {
    fn from(package: &Package) -> Self {
        Self {
            entry: package.instructions().entry,
            list: package.prompt(References::List),
            offsets: package.files().map(|file| file.offset).collect(),
        }
    }
}

#[wasm_bindgen]
impl Skill {
    /// Returns as JSON everything that a loaded skill needs besides its package, so that it keeps
    /// nothing in wasm memory.
    pub fn load(&self, digest: Option<String>, host: Option<String>) -> Result<String, TypeError> {
        let mut demands = Demands::default();
        demands.digest = digest.map(|text| text.parse()).transpose().map_err(wrong_option)?;
        demands.host = host.map(|text| text.parse()).transpose().map_err(wrong_option)?;
        let report = &self.0.check(&Options::default());
        let refusal = report.admit(&demands).err().map(Refusal::from);
        let loaded = self.0.package().filter(|_| refusal.is_none()).map(Loaded::from);
        Ok(json::write(&Loading { report, refusal, loaded }))
    }
}

/// The prompt of a loaded skill's package, with its references. It may be as large as the package.
#[wasm_bindgen(js_name = wholePrompt)]
pub fn whole_prompt(package: &[u8]) -> String {
    let package =
        Upload::open(None, package).first().into_package().expect("it is a canonical package");
    package.prompt(References::Append)
}

/// The `name` in a `SKILL.md`, or an empty string.
#[wasm_bindgen(js_name = nameIn)]
pub fn name_in(skill_md: &[u8]) -> String {
    Instructions::read(skill_md).entry.name
}

#[wasm_bindgen(js_name = resourcePath)]
pub fn resource_path(requested: &str) -> Result<String, JsError> {
    Ok(core::resource_path(requested)?.to_string())
}

/// The entries of a catalog prompt.
#[wasm_bindgen]
#[derive(Default)]
pub struct Catalog(Vec<CatalogEntry>);

#[wasm_bindgen]
impl Catalog {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, description: &str, model_invocable: bool) {
        self.0.push(CatalogEntry::new(name, description, model_invocable));
    }

    /// Renders the catalog. This consumes the JavaScript handle.
    pub fn prompt(self) -> String {
        core::catalog_prompt(&self.0)
    }
}
