//! The Ziggs agent SDK. It takes instructions only, and reads the frontmatter by lines, not as YAML.

use super::Model;
use super::parts::{At, Fence, Loader, Syntax, Unit, key_and_value};
use crate::base::message::quoted;
use crate::document::yaml::Style;
use crate::package::is_instructions;
use crate::{Evidence, SKILL_MD};

pub(super) const MODEL: Model = Model { version: "0.41.2", evidence: Evidence::Source, load };

const FENCES: Syntax =
    Syntax { skips_bom: true, skips_leading_space: true, close: Fence::Padded, ..Syntax::STRICT };
/// The limit for the body and the references together, in UTF-16 units.
const MAX_UNITS: usize = 64_000;

fn load(loader: &mut Loader<'_>) -> Option<()> {
    for path in loader.all_paths().filter(|path| !is_instructions(path)) {
        loader.reject(
            At::File(path),
            format!("allows only `SKILL.md` and `references/*.md`, not {}", quoted(path)),
        );
    }
    for path in loader.links_to(crate::Kind::Folder) {
        loader.reject(At::File(path), format!("cannot read {}, a link to a folder", quoted(path)));
    }
    let split = loader.split(FENCES)?;
    let (front, body) = (&loader.text()[split.front], loader.text()[split.rest.clone()].trim());
    if body.is_empty() {
        loader.reject(
            At::Span(split.rest.start - 3..split.rest.start),
            "requires instructions after the frontmatter",
        );
    }
    check_size(loader, body);
    required(loader, front, "name");
    let description = required(loader, front, "description")?;
    let style =
        loader.document.field("description").and_then(|field| field.node()).map(|node| node.style);
    let why = match style {
        Some(Style::Block) => "it reads one line, and takes the `>` or `|` for the whole text",
        _ if loader
            .document
            .field("description")
            .is_some_and(|field| loader.text()[field.span.clone()].contains('\n')) =>
        {
            "it reads only the first line"
        }
        _ => "it keeps escapes, tags and comments as they are typed",
    };
    loader.compare_description(description, why);
    Some(())
}

fn check_size(loader: &mut Loader<'_>, body: &str) {
    let files = || loader.skill.contents.files();
    let references = || files().filter(|file| file.path != SKILL_MD && is_instructions(file.path));
    // The length in bytes is an upper bound in every unit, so short text needs no counting.
    if body.len() + references().map(|file| file.bytes.len()).sum::<usize>() <= MAX_UNITS {
        return;
    }
    let units = |bytes| {
        let lossy = |_| String::from_utf8_lossy(bytes);
        Unit::Utf16.count(simdutf8::basic::from_utf8(bytes).map_or_else(lossy, Into::into).trim())
    };
    let size = Unit::Utf16.count(body) + references().map(|file| units(file.bytes)).sum::<usize>();
    if size > MAX_UNITS {
        let limit = format!("{MAX_UNITS} UTF-16 units in the body and the references together");
        loader.reject(At::MainFile, format!("allows {limit}, which have {size}"));
    }
}

/// The rest of the last line that starts with `key`, without its outer quotes.
fn required<'a>(loader: &mut Loader<'_>, front: &'a str, key: &str) -> Option<&'a str> {
    let entries = front
        .lines()
        .filter(|line| line.starts_with(key))
        .filter_map(|line| key_and_value(line, |c| c.is_ascii_alphanumeric() || "_-".contains(c)));
    let Some((_, value)) = entries.filter(|(name, _)| *name == key).reduce(|_, later| later) else {
        return loader.lacks(key);
    };
    let value = value.trim();
    let value = ['"', '\'']
        .iter()
        .find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(value);
    if value.trim().is_empty() {
        return loader.give_up(
            At::Key(key),
            format!("requires the text of `{key}` on the same line as its key"),
        );
    }
    Some(value)
}
