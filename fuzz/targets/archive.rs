//! Fuzzes uploads: ZIP, tar and gzip. Any package that results must read back with the same digest.

#![no_main]

use skillpin_core::{Options, Upload};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for skill in Upload::open(None, &with_tar_checksums(bytes)).skills(|_| true) {
        let Some(package) = skill.package() else {
            assert!(!skill.check(&Options::default()).valid);
            continue;
        };
        let again = Upload::open(None, package.bytes()).first();
        assert_eq!(again.package().map(|it| it.digest()), Some(package.digest()));
    }
});

/// Recomputes tar header checksums. Otherwise nearly every mutated header would fail its checksum.
fn with_tar_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for block in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        block[148..156].fill(b' ');
        let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
        block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    bytes
}
