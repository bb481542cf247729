//! Fuzzes folders: paths, skill discovery, and the rules that read Markdown and scripts.
//!
//! An input is a list of files separated by form feeds. The first line of each is its path.

#![no_main]

#[path = "../../core/tests/rules/promises.rs"]
mod promises;

use skillpin_core::{HostId, Options, Origin, read_files};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let files: Vec<_> = text.split('\x0c').filter_map(|file| file.split_once('\n')).collect();
    let mut options = Options::default();
    options.hosts = vec![HostId::Maia];
    for skill in read_files(&Origin::folder("notes", "notes"), &files) {
        promises::assert_kept(&skill, &options);
    }
});
