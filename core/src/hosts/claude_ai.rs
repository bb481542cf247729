//! An upload to claude.ai or the Skills API. The servers were not tested: the rules are from their
//! documentation, and the fences and YAML from the check that Anthropic's packager runs first.

use super::Model;
use super::parts::{At, Dialect, Fence, Syntax, Trial, Unit, is_loose_kebab};
use crate::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::name::is_kebab;
use crate::yaml::Schema;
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

fn load(trial: &mut Trial<'_>) -> Option<()> {
    check_files(trial);
    trial.exact_file_name()?;
    trial.strict_utf8()?;
    let split = trial.split(FENCES)?;
    let fields = trial.fields(PYYAML, split.front)?;
    trial.only_spec_keys(Rejects, &fields);
    if let Some(name) = trial.required_text(&fields, "name", Schema::Yaml11) {
        check_name(trial, name.trim());
    }
    if let Some(text) = trial.optional_text(&fields, "compatibility", Schema::Yaml11) {
        trial.limit(
            Rejects,
            "compatibility",
            text.trim_end_matches('\n'),
            COMPATIBILITY_CHARS,
            Unit::CodePoints,
        );
    }
    let description = trial.required_text(&fields, "description", Schema::Yaml11)?.trim();
    trial.limit(Rejects, "description", description, DESCRIPTION_CHARS, Unit::CodePoints);
    if has_tag(description) {
        trial.reject(At::Value("description"), "allows no XML tags in the description");
    } else if description.contains(['<', '>']) {
        trial.warn(
            At::Value("description"),
            "may take `<` or `>` for an XML tag; its packager refuses both",
        );
    }
    trial.holds_description(description, "it finds the fences elsewhere");
    Some(())
}

fn check_name(trial: &mut Trial<'_>, name: &str) {
    trial.limit(Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
    if !is_loose_kebab(name) {
        trial.reject(At::Value("name"), "allows only a-z, 0-9 and hyphens in a name");
    } else if !is_kebab(name) {
        trial.warn(
            At::Value("name"),
            "has a packager that refuses two hyphens in a row, or one at an end",
        );
    }
    // Whether it looks for a whole word is not known.
    match RESERVED.iter().find(|word| name.contains(*word)) {
        Some(word) if name.split('-').any(|part| part == *word) => {
            trial.reject(At::Value("name"), format!("reserves the word `{word}` in names"));
        }
        Some(word) => trial.warn(
            At::Value("name"),
            format!("may refuse a name that holds the reserved word `{word}`"),
        ),
        None => {}
    }
}

fn check_files(trial: &mut Trial<'_>) {
    let files = &trial.skill.outline.files;
    if files.len() > MOST_FILES {
        trial.reject(
            At::Skill,
            format!("allows {MOST_FILES} files, and the skill has {}", files.len()),
        );
    }
    // Which megabyte it means is not known.
    match files.iter().fold(0, |total: u64, file| total.saturating_add(file.size)) {
        size if size >= 30 << 20 => {
            trial.reject(At::Skill, format!("allows 30 MB, and the skill has {}", byte_size(size)))
        }
        size if size >= 30_000_000 => {
            trial.warn(At::Skill, format!("allows 30 MB, and may refuse {}", byte_size(size)))
        }
        _ => {}
    }
    for path in trial.skill.outline.paths().filter(|path| path.ends_with("/SKILL.md")) {
        trial.reject(At::File(path), "allows only one `SKILL.md` in an upload");
    }
}

/// Whether `text` holds what any reader would call a tag, such as `<name>` or `</b>`.
fn has_tag(text: &str) -> bool {
    let is_tag = |rest: &str| {
        rest.trim_start_matches('/').starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.contains('>')
    };
    text.split('<').skip(1).any(is_tag)
}
