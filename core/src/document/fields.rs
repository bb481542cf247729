//! The frontmatter's fields, for programs that convert or select skills.

use std::ops::Range;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::{Document, Field, SPEC_KEYS};
use crate::SKILL_MD;
use crate::document::yaml::Type;

/// The top-level fields of a `SKILL.md`, parsed leniently.
pub struct Fields<'a>(Document<'a>);

impl<'a> Fields<'a> {
    /// Parses `skill_md`. A file without frontmatter has no fields.
    pub fn read(skill_md: &'a [u8]) -> Self {
        Self(Document::read(SKILL_MD, skill_md))
    }

    /// The keys, in source order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.frontmatter.fields.iter().map(|field| field.key.as_str())
    }

    /// The keys that the specification does not define.
    pub fn extra_keys(&self) -> impl Iterator<Item = &str> {
        self.keys().filter(|key| !SPEC_KEYS.contains(key))
    }

    /// A field's trimmed text, or `None` if that is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.field_text(key)
    }

    /// Whether a field is valid YAML and is text, rather than a number or a boolean.
    pub fn is_text(&self, key: &str) -> bool {
        self.0.field(key).and_then(Field::node).is_some_and(|node| node.type_of() == Type::Text)
    }

    /// Whether `metadata.internal` is `true`, quoted or not. That marks a skill as not meant for
    /// distribution.
    pub fn is_internal(&self) -> bool {
        let metadata = self.0.field("metadata").and_then(Field::node);
        let flag = metadata.and_then(|metadata| metadata.get("internal")?.scalar());
        flag.is_some_and(|flag| flag.trim().eq_ignore_ascii_case("true"))
    }

    /// A field's items, from a YAML list of scalars or from comma-separated text.
    pub fn list(&self, key: &str) -> Option<Vec<&str>> {
        match self.0.field(key)?.node().and_then(|node| node.list()) {
            Some(items) => items.iter().map(|item| item.scalar()).collect(),
            None => {
                let items = self.text(key)?.split(',').map(str::trim);
                Some(items.filter(|item| !item.is_empty()).collect())
            }
        }
    }

    /// The file with the lines of these fields removed, including any comments on those lines.
    pub fn without(&self, keys: &[&str]) -> String {
        let text = self.0.text();
        let (mut kept, mut from) = (String::new(), 0);
        for field in self.0.frontmatter.fields.iter().filter(|it| keys.contains(&it.key.as_str())) {
            let lines = lines_of(text, field);
            kept += &text[from..lines.start.max(from)];
            from = lines.end.max(from);
        }
        kept + &text[from..]
    }
}

/// Serializes every field with the YAML 1.2 core schema. A field that is not valid YAML becomes a
/// string.
impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        for field in &self.0.frontmatter.fields {
            match &field.value {
                Ok(node) => map.serialize_entry(&field.key, node)?,
                Err(broken) => map.serialize_entry(&field.key, &broken.intended)?,
            }
        }
        map.end()
    }
}

fn lines_of(text: &str, field: &Field) -> Range<usize> {
    let start = text[..field.key_span.start].rfind('\n').map_or(0, |end| end + 1);
    let last = text[..field.span.end.max(field.key_span.end)].trim_end().len();
    start..text[last..].find('\n').map_or(text.len(), |end| last + end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "---\r\nname: a\r\ntools: Read, Bash\r\nnote: |\r\n  two\r\n  lines\r\n\
                        license: MIT\r\ntriggers:\r\n  - x # why\r\n  - 2\r\nempty:\r\n---\r\nBody.";

    #[test]
    fn reads_a_list_in_either_form() {
        let fields = Fields::read(TEXT.as_bytes());
        assert_eq!(fields.list("tools").unwrap(), ["Read", "Bash"]);
        assert_eq!(fields.list("triggers").unwrap(), ["x", "2"]);
        assert_eq!(fields.list("empty"), None);
    }

    #[test]
    fn is_written_as_the_data_that_yaml_gives_it() {
        let text = "---\na: [1.10, -7, 0x1F, 0o17, 1e3, .inf, '2', yes, True, ~, 2024-01-15]\n\
                    b: &b {1: x}\nc: *b\nd: >\n  one\n  line\n---\n";
        assert_eq!(
            serde_json::to_value(Fields::read(text.as_bytes())).unwrap(),
            serde_json::json!({
                "a": [1.1, -7, 31, 15, 1000.0, ".inf", "2", "yes", true, null, "2024-01-15"],
                "b": { "1": "x" }, "c": { "1": "x" }, "d": "one line\n",
            })
        );
    }

    #[test]
    fn removes_whole_fields_and_nothing_else() {
        let fields = Fields::read(TEXT.as_bytes());
        let extra: Vec<_> = fields.extra_keys().collect();
        assert_eq!(fields.without(&extra), "---\r\nname: a\r\nlicense: MIT\r\n---\r\nBody.");
    }
}
