//! Archives for hosts that take uploads, without the files and fields that the host would reject.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use skillpin_api::FileGroup;
use skillpin_core::{Fields, Options, Package, PackedFile, SKILL_MD, SkillName, SkillReport};

use super::{Dropped, Export, assemble};

/// claude.ai accepts only one `SKILL.md`, and only the specification's frontmatter keys.
pub fn for_claude_ai(name: &SkillName, package: &Package) -> Result<Export> {
    let nested = |path: &str| path.ends_with(&format!("/{SKILL_MD}"));
    let (kept, dropped, report) = trim(name, package, nested, true)?;
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for file in kept.files() {
        let path = format!("{name}/{}", file.path);
        let entry = zip.new_file(path.as_str()).compression_method(CompressionMethod::DEFLATE);
        let (mut entry, config) = entry.unix_permissions(0o100_000 | mode(&file)).start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(file.bytes)?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    Ok(Export { ending: "zip", bytes: zip.finish()?, dropped, report: Some(report) })
}

/// Magec accepts only three resource folders, and cannot read them if the frontmatter has an extra
/// key.
pub fn for_magec(name: &SkillName, package: &Package) -> Result<Export> {
    let stray = |path: &str| FileGroup::of(path) == FileGroup::Other;
    let has_resources = package.files().any(|file| !stray(file.path));
    let (kept, dropped, report) = trim(name, package, stray, has_resources)?;
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for file in kept.files() {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(tar::EntryType::Regular);
        header.set_size(file.bytes.len() as u64);
        header.set_mode(mode(&file));
        header.set_mtime(0);
        tar.append_data(&mut header, format!("{name}/{}", file.path), file.bytes)?;
    }
    let bytes = tar.into_inner()?.finish()?;
    Ok(Export { ending: "tar.gz", bytes, dropped, report: Some(report) })
}

fn mode(file: &PackedFile) -> u32 {
    if file.is_executable() { 0o755 } else { 0o644 }
}

fn trim(
    name: &SkillName,
    package: &Package,
    unwanted: impl Fn(&str) -> bool,
    drop_extra_keys: bool,
) -> Result<(Package, Dropped, SkillReport)> {
    let fields = Fields::read(package.file(SKILL_MD).unwrap_or_default());
    let extra: Vec<_> = fields.extra_keys().filter(|_| drop_extra_keys).collect();
    let skill_md = fields.without(&extra);
    let mut dropped =
        Dropped { fields: extra.into_iter().map(String::from).collect(), files: vec![] };
    let mut kept = vec![(SKILL_MD, skill_md.as_bytes())];
    for file in package.files().filter(|file| file.path != SKILL_MD) {
        if unwanted(file.path) {
            dropped.files.push(file.path.into());
        } else {
            kept.push((file.path, file.bytes));
        }
    }
    let skill = assemble(Path::new(name.as_str()), &kept).skill;
    let report = skill.check(&Options::default());
    Ok((skill.into_package().context("the rest is not a skill")?, dropped, report))
}
