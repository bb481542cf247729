//! Fuzzes one `SKILL.md`: the fences, YAML, every host model, the rules and the fixes.

#![no_main]

#[path = "../../core/tests/rules/promises.rs"]
mod promises;

use skillpin_core::{Options, Origin, read_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let skills = read_files(&Origin::folder("notes", "notes"), &[("SKILL.md", bytes)]);
    promises::assert_kept(&skills[0], &Options::default());
});
