//! Uploads to claude.ai or the Skills API. The servers were not tested. The rules come from their
//! documentation, and the handling of fences and YAML from the validation in Anthropic's packager.

use super::Model;
use super::parts::{At, Dialect, Fence, Loader, Syntax, Unit, is_loose_kebab};
use crate::base::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::base::name::is_kebab;
use crate::document::yaml::Schema;
use crate::{Evidence, Verdict::Rejects, byte_size};

pub(super) const MODEL: Model =
    Model { version: "documentation of 2026-12", evidence: Evidence::Docs, load };

const FENCES: Syntax = Syntax { close: Fence::Prefix, may_be_empty: false, ..Syntax::STRICT };
const PYYAML: Dialect = Dialect {
    repeated_keys: true,
    unknown_tags: false,
    tabs: super::parts::Tabs::OnlyInText,
    ..Dialect::LIBYAML
};
const RESERVED: [&str; 2] = ["anthropic", "claude"];
const MOST_FILES: usize = 200;

fn load(loader: &mut Loader<'_>) -> Option<()> {
    check_files(loader);
    loader.exact_file_name()?;
    loader.strict_utf8()?;
    let split = loader.split(FENCES)?;
    let fields = loader.fields(PYYAML, split.front)?;
    loader.only_spec_keys(Rejects, &fields);
    if let Some(name) = loader.required_text(&fields, "name", Schema::Yaml11) {
        check_name(loader, name.trim());
    }
    if let Some(text) = loader.optional_text(&fields, "compatibility", Schema::Yaml11) {
        loader.limit(
            Rejects,
            "compatibility",
            text.trim_end_matches('\n'),
            COMPATIBILITY_CHARS,
            Unit::CodePoints,
        );
    }
    let description = loader.required_text(&fields, "description", Schema::Yaml11)?.trim();
    loader.limit(Rejects, "description", description, DESCRIPTION_CHARS, Unit::CodePoints);
    if has_tag(description) {
        loader.reject(At::Value("description"), "allows no XML tags in the description");
    } else if description.contains(['<', '>']) {
        loader.warn(
            At::Value("description"),
            "may take `<` or `>` for an XML tag; its packager refuses both",
        );
    }
    loader.compare_description(description, "it finds the fences elsewhere");
    Some(())
}

fn check_name(loader: &mut Loader<'_>, name: &str) {
    loader.limit(Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
    if !is_loose_kebab(name) {
        loader.reject(At::Value("name"), "allows only a-z, 0-9 and hyphens in a name");
    } else if !is_kebab(name) {
        loader.warn(
            At::Value("name"),
            "has a packager that refuses two hyphens in a row, or one at an end",
        );
    }
    // It is not known whether the host matches whole words only.
    match RESERVED.iter().find(|word| name.contains(*word)) {
        Some(word) if name.split('-').any(|part| part == *word) => {
            loader.reject(At::Value("name"), format!("reserves the word `{word}` in names"));
        }
        Some(word) => loader.warn(
            At::Value("name"),
            format!("may refuse a name that holds the reserved word `{word}`"),
        ),
        None => {}
    }
}

fn check_files(loader: &mut Loader<'_>) {
    let files = &loader.skill.outline.files;
    if files.len() > MOST_FILES {
        loader.reject(
            At::Skill,
            format!("allows {MOST_FILES} files, and the skill has {}", files.len()),
        );
    }
    // It is not known whether the limit is in MB or MiB.
    match files.iter().fold(0, |total: u64, file| total.saturating_add(file.size)) {
        size if size >= 30 << 20 => {
            loader.reject(At::Skill, format!("allows 30 MB, and the skill has {}", byte_size(size)))
        }
        size if size >= 30_000_000 => {
            loader.warn(At::Skill, format!("allows 30 MB, and may refuse {}", byte_size(size)))
        }
        _ => {}
    }
    for path in loader.skill.outline.paths().filter(|path| path.ends_with("/SKILL.md")) {
        loader.reject(At::File(path), "allows only one `SKILL.md` in an upload");
    }
}

/// Whether `text` contains an obvious tag, such as `<name>` or `</b>`.
fn has_tag(text: &str) -> bool {
    let is_tag = |rest: &str| {
        rest.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.contains('>')
    };
    text.split('<').skip(1).any(is_tag)
}
