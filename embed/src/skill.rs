//! A skill that has been read.

use std::rc::Rc;

use js_sys::{JsString, TypeError, Uint8Array};
use serde::Serialize;
use skillpin_core::{self as core, Options};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{json, wrong_option};

/// Validated options for a check.
#[wasm_bindgen]
pub struct Settings(Options);

#[wasm_bindgen]
impl Settings {
    /// `rules` and `levels` are parallel lists.
    #[wasm_bindgen(constructor)]
    pub fn new(
        hosts: Vec<String>,
        rules: Vec<String>,
        levels: Vec<String>,
        allowed_keys: Vec<String>,
    ) -> Result<Self, TypeError> {
        let mut options = Options::default();
        options.allowed_keys = allowed_keys;
        for host in hosts {
            options.hosts.push(host.parse().map_err(wrong_option)?);
        }
        for (rule, level) in rules.iter().zip(levels) {
            level.parse().and_then(|level| options.rules.set(rule, level)).map_err(wrong_option)?;
        }
        Ok(Self(options))
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct Skill(pub(crate) Rc<core::Skill>);

impl From<Rc<core::Skill>> for Skill {
    fn from(skill: Rc<core::Skill>) -> Self {
        Self(skill)
    }
}

#[wasm_bindgen]
impl Skill {
    /// Its report, as JSON.
    pub fn check(&self, settings: &Settings) -> String {
        json::write(&self.0.check(&settings.0))
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn package(&self) -> Option<Uint8Array> {
        self.0.package().map(|package| package.bytes().into())
    }

    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn content(&self, path: &str) -> Option<Uint8Array> {
        self.0.content(path).map(Uint8Array::from)
    }

    /// A file's text, decoded as the rules see it, with credentials masked.
    pub fn masked(&self, path: &str) -> String {
        let text = core::text_of(path, self.0.content(path).unwrap_or_default());
        core::mask_credentials(&text.unwrap_or_default()).into_owned()
    }

    /// The files of its package that git ignores.
    #[wasm_bindgen(js_name = gitIgnored)]
    pub fn git_ignored(&self) -> Vec<String> {
        self.0.git_ignored().map(String::from).collect()
    }

    /// A file's content, with any BOM, if it is UTF-8.
    #[wasm_bindgen(unchecked_return_type = "string | undefined")]
    pub fn text(&self, path: &str) -> Option<JsString> {
        str::from_utf8(self.0.content(path)?).ok().map(JsString::from)
    }

    #[wasm_bindgen(js_name = withSkillMd)]
    pub fn with_skill_md(&self, text: &str) -> Self {
        Rc::new(self.0.with_skill_md(text.as_bytes())).into()
    }

    pub fn fix(&self, settings: &Settings) -> Fix {
        #[derive(Serialize)]
        struct Changed {
            path: String,
            renamed_from: Option<String>,
        }
        let (skill, repaired, files) = match self.0.fix(&settings.0) {
            Some(fix) => (Rc::new(fix.skill), fix.fixed, fix.files),
            None => (Rc::clone(&self.0), Vec::new(), Vec::new()),
        };
        let changed = files
            .into_iter()
            .map(|file| Changed { path: file.path, renamed_from: file.renamed_from });
        let changed = json::write(&changed.collect::<Vec<_>>());
        Fix { skill: skill.into(), repaired: json::write(&repaired), changed }
    }
}

/// A skill after its fixes. The lists are JSON, and are empty if there was nothing to do.
#[wasm_bindgen(getter_with_clone)]
pub struct Fix {
    #[wasm_bindgen(readonly)]
    pub skill: Skill,
    #[wasm_bindgen(readonly)]
    pub repaired: String,
    #[wasm_bindgen(readonly)]
    pub changed: String,
}

/// The skills of one input, which are compared with one another.
#[wasm_bindgen]
#[derive(Default)]
pub struct Comparison(core::SkillSet);

#[wasm_bindgen]
impl Comparison {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// The report of the skill at `index` of the input, as JSON.
    pub fn check(&mut self, index: usize, skill: &Skill, settings: &Settings) -> String {
        let mut report = skill.0.check(&settings.0);
        self.0.add(index, &skill.0, &mut report, &settings.0);
        json::write(&report)
    }
}
