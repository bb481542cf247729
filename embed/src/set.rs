//! The skills of one drop, taken together.

use skillpin_core::{Offers, installed_together};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::json;
use crate::skill::Skill;

/// Holds only what each skill offers to the hosts' lists, so that its files can be freed.
#[wasm_bindgen]
#[derive(Default)]
pub struct SkillSet(Vec<Offers>);

#[wasm_bindgen]
impl SkillSet {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces the skill at `index`.
    pub fn put(&mut self, index: usize, skill: &Skill) {
        self.0.resize_with(self.0.len().max(index + 1), Offers::default);
        self.0[index] = skill.0.offers();
    }

    /// Each measured host's list of skills, as JSON.
    pub fn lists(&self) -> String {
        json::write(&installed_together(&self.0))
    }
}
