//! An upload: ZIP, tar and gzip. Whatever gives a package gives one that reads back as itself.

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

/// Without this, nearly every change to a tar header would end at its checksum.
fn with_tar_checksums(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for block in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        block[148..156].fill(b' ');
        let sum: u32 = block.iter().map(|&byte| u32::from(byte)).sum();
        block[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    bytes
}
