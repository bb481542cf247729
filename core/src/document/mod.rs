//! A lenient parse of `SKILL.md`, which recovers what its author intended.
//!
//! It recovers from errors so that one does not hide the next. The rules report where the file
//! departs from the specification, and the host models compare what each host reads with this
//! parse.

mod fences;
mod fields;
mod frontmatter;
mod keys;
pub(crate) mod markdown;
pub(crate) mod source;
pub(crate) mod yaml;

use std::ops::Range;

pub(crate) use fences::Fences;
pub use fields::Fields;
pub(crate) use frontmatter::{Field, Frontmatter, intended_text, key_of};
pub(crate) use keys::{SPEC_KEYS, holds_text, intended_key, is_host_key, is_usual_key};
use source::Source;
use yaml::Style;

use crate::base::text::lines;

pub(crate) struct Document<'a> {
    pub source: Source<'a>,
    /// The file's size in bytes.
    pub size: usize,
    /// The offset of the first byte that is not UTF-8.
    pub not_utf8_at: Option<usize>,
    /// `None` if the file does not start with `---`.
    pub fences: Option<Fences>,
    /// Empty without fences.
    pub frontmatter: Frontmatter,
    /// What follows the closing fence, or the whole file if there is no opening one.
    pub body: Range<usize>,
}

impl<'a> Document<'a> {
    pub fn read(path: &'a str, bytes: &'a [u8]) -> Self {
        let (source, not_utf8_at) = match simdutf8::compat::from_utf8(bytes) {
            Ok(text) => (Source::new(path, text), None),
            Err(error) => {
                (Source::new(path, String::from_utf8_lossy(bytes)), Some(error.valid_up_to()))
            }
        };
        let text = &*source.text;
        let fences = Fences::find(text);
        let frontmatter =
            fences.as_ref().map(|fences| Frontmatter::read(text, fences.inside.clone()));
        let body = fences.as_ref().map_or(0, |fences| fences.body_start)..text.len();
        Self {
            source,
            size: bytes.len(),
            not_utf8_at,
            fences,
            frontmatter: frontmatter.unwrap_or_default(),
            body,
        }
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn body_text(&self) -> &str {
        &self.text()[self.body.clone()]
    }

    /// Whether the whole file is unreadable because of its encoding, such as UTF-16.
    pub fn is_garbled(&self) -> bool {
        self.fences.is_none() && self.text().contains('\0')
    }

    /// The field of this name: the last one, if it is given twice.
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.frontmatter.fields.iter().rfind(|field| field.key == key)
    }

    /// The trailing comment on the last line of an unquoted value.
    pub fn comment_after(&self, field: &Field) -> Option<Range<usize>> {
        let node = field.node().filter(|node| node.style == Style::Plain && !node.is_alias)?;
        let rest =
            lines(&self.text()[node.span.end..]).next().filter(|_| node.scalar().is_some())?;
        // The span of an absent value is at the end of its key.
        let comment = rest.text.trim_start_matches([' ', '\t', ':']);
        let end = node.span.end + rest.text.len();
        comment.starts_with('#').then_some(end - comment.len()..end)
    }

    /// A field's trimmed text, or `None` if that is empty.
    pub fn field_text(&self, key: &str) -> Option<&str> {
        self.field(key)?.text().map(str::trim).filter(|text| !text.is_empty())
    }
}
