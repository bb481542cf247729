//! Builds test archives, using different code from the code that reads them.

use std::io::Write;

use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use skillpin_core::{Options, Skill, SkillReport, Upload};

pub type Files = Vec<(String, Vec<u8>)>;

pub const SKILL_MD: &str = "---\nname: demo\ndescription: Demo.\n---\nBody.\n";

/// `SKILL.md`, and these files with `x` in each.
pub fn skill_with(paths: &[&str]) -> Files {
    let more = paths.iter().map(|path| (path.to_string(), b"x".to_vec()));
    [("SKILL.md".into(), SKILL_MD.into())].into_iter().chain(more).collect()
}

pub fn under(prefix: &str, files: &Files) -> Files {
    files.iter().map(|(path, bytes)| (format!("{prefix}{path}"), bytes.clone())).collect()
}

pub fn open(bytes: &[u8]) -> Vec<Skill> {
    Upload::open(None, bytes).skills(|_| true).collect()
}

pub fn check_one(bytes: &[u8]) -> SkillReport {
    let skills = open(bytes);
    assert_eq!(skills.len(), 1);
    skills[0].check(&Options::default())
}

/// Deflated. A path is written as it is given, however wrong.
pub fn zip(files: &Files) -> Vec<u8> {
    let (mut bytes, mut directory) = (Vec::new(), Vec::new());
    for (path, content) in files {
        let mut deflater = DeflateEncoder::new(Vec::new(), Compression::fast());
        deflater.write_all(content).unwrap();
        let packed = deflater.finish().unwrap();
        let numbers = [
            crc32fast::hash(content),
            packed.len() as u32,
            content.len() as u32,
            path.len() as u32,
        ];
        let shared =
            [&[20, 0, 0, 0, 8, 0, 0, 0, 0x21, 0x50], numbers.map(u32::to_le_bytes).as_flattened()]
                .concat();
        let offset = (bytes.len() as u32).to_le_bytes();
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &shared, &[0; 10], &offset, path.as_bytes()].concat(),
        );
        bytes.extend([&b"PK\x03\x04"[..], &shared, path.as_bytes(), &packed].concat());
    }
    let count = (files.len() as u16).to_le_bytes();
    let [size, start] = [directory.len(), bytes.len()].map(|number| (number as u32).to_le_bytes());
    [&bytes[..], &directory, b"PK\x05\x06\0\0\0\0", &count, &count, &size, &start, &[0; 2]].concat()
}

pub fn tar(files: &Files, add: impl FnOnce(&mut tar::Builder<Vec<u8>>)) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, path, &content[..]).unwrap();
    }
    add(&mut builder);
    builder.into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
