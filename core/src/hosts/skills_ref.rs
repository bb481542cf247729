//! skills-ref, the specification's reference validator. It has only errors, and no warnings.

use icu_properties::props::{EnumeratedProperty, GeneralCategory, GeneralCategoryGroup};

use super::Model;
use super::parts::{At, Dialect, Fault, Loader, Syntax, Tabs, Unit};
use crate::base::limits::{COMPATIBILITY_CHARS, DESCRIPTION_CHARS, NAME_CHARS};
use crate::base::message::quoted;
use crate::base::path::nfc;
use crate::base::text::find_dashes;
use crate::document::yaml::{Node, Schema, Style};
use crate::{Evidence, Verdict::Rejects};

pub(super) const MODEL: Model = Model { version: "0.1.1", evidence: Evidence::Run, load };

const STRICT_YAML: Dialect = Dialect {
    deviations: Dialect::JS_YAML.deviations,
    unicode_line_ends: false,
    flow_and_properties: false,
    tabs: Tabs::OnlyInText,
    ..Dialect::LIBYAML
};

fn load(loader: &mut Loader<'_>) -> Option<()> {
    if loader.document.source.path != "skill.md" {
        loader.exact_file_name()?;
    }
    loader.strict_utf8()?;
    let Some(length) = loader.text().strip_prefix("---").and_then(find_dashes) else {
        return loader
            .misses_fences(Syntax { open: super::parts::Fence::Prefix, ..Syntax::STRICT });
    };
    let front = 3..3 + length;
    let fields = match loader
        .parse(STRICT_YAML, front.clone())
        .and_then(|fields| even_indents(loader, fields))
    {
        Ok(fields) => fields,
        Err(fault) => return loader.cannot_parse(&loader.cut_short(front.end).unwrap_or(fault)),
    };
    loader.only_spec_keys(Rejects, &fields);
    for key in ["name", "description", "compatibility"] {
        if fields.get(key).is_some_and(|node| {
            node.style == Style::Plain && matches!(node.scalar(), Some("=" | "<<"))
        }) {
            loader.reject(At::Value(key), "takes this for a word of YAML 1.1, not for text");
        }
    }
    if let Some(name) = loader.required_text(&fields, "name", Schema::AllText) {
        check_name(loader, &folded(name.trim()));
    }
    if let Some(text) = loader.optional_text(&fields, "compatibility", Schema::AllText) {
        loader.limit(Rejects, "compatibility", text, COMPATIBILITY_CHARS, Unit::CodePoints);
    }
    let description = loader.required_text(&fields, "description", Schema::AllText)?;
    loader.limit(Rejects, "description", description, DESCRIPTION_CHARS, Unit::CodePoints);
    loader.compare_description(
        description,
        "it ends the frontmatter at the next `---`, even inside a value",
    );
    Some(())
}

fn check_name(loader: &mut Loader<'_>, name: &str) {
    loader.limit(Rejects, "name", name, NAME_CHARS, Unit::CodePoints);
    let is_mark = |c| GeneralCategoryGroup::Mark.contains(GeneralCategory::for_char(c));
    let is_allowed = |c: char| c.is_alphanumeric() && !is_mark(c) && c.to_lowercase().eq([c]);
    if !name.split('-').all(|word| !word.is_empty() && word.chars().all(is_allowed)) {
        loader.reject(
            At::Value("name"),
            "requires a name of lower-case letters and digits, with single hyphens between them",
        );
    }
    if let Some(folder) = loader.folder().filter(|folder| folded(folder) != name) {
        loader.reject(
            At::Value("name"),
            format!("requires the name to equal the folder {}", quoted(folder)),
        );
    }
}

/// Approximates the NFKC normalisation that skills-ref applies to names, with NFC plus full-width
/// ASCII. The full tables would add a tenth to the browser's download.
fn folded(name: &str) -> String {
    if name.is_ascii() {
        return name.into();
    }
    let narrow =
        |c| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    nfc(name).chars().map(narrow).collect()
}

/// StrictYAML requires sibling maps to have the same indentation.
fn even_indents(loader: &Loader<'_>, fields: Node) -> Result<Node, Fault> {
    let column = |at: usize| at - loader.text()[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    for pairs in fields.descendants().filter_map(Node::map) {
        let mut starts =
            pairs.iter().filter_map(|(_, value)| Some(value.map()?.first()?.0.span.start));
        let first = starts.next().map(column);
        if let Some(at) = starts.find(|&at| Some(column(at)) != first) {
            return Err(Fault {
                at,
                cause: "this map is indented by another amount than the one before it".into(),
            });
        }
    }
    Ok(fields)
}
