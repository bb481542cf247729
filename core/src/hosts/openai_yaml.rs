//! How Codex reads `agents/openai.yaml`: into typed settings with serde_yaml, with no repair.

use std::ops::Range;

use super::parts::Dialect;
use crate::Skill;
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::message::quoted;
use crate::base::spelling::{distance, normalized};
use crate::base::text::BOM;
use crate::document::source::Source;
use crate::document::yaml::{Node, Style, Type};

const PATH: &str = "agents/openai.yaml";
const IMPLICIT: &str = "allow_implicit_invocation";

/// What Codex makes of a skill's `agents/openai.yaml`.
pub(crate) struct OpenaiYaml<'a> {
    pub source: Source<'a>,
    /// The setting that hides the skill from the model, if there is one and it takes effect.
    pub hides: Option<Range<usize>>,
    /// Whether `products` names only others than Codex, which then does not list the skill.
    pub is_for_others: bool,
    pub faults: Vec<Ignored>,
}

/// Something in the file that has no effect.
pub(crate) struct Ignored {
    pub span: Range<usize>,
    pub cause: String,
    /// Whether Codex drops the whole file for it.
    pub loses_all: bool,
}

#[derive(Clone, Copy)]
enum Shape {
    Map(&'static [(&'static str, Shape)]),
    /// A map, or null.
    Optional(&'static Shape),
    List(&'static Shape),
    /// Text of at most this many characters.
    Text(usize),
    Boolean,
    Colour,
    Icon,
    Product,
}

const INTERFACE: &[(&str, Shape)] = &[
    ("display_name", Shape::Text(64)),
    ("short_description", Shape::Text(1024)),
    ("default_prompt", Shape::Text(1024)),
    ("brand_color", Shape::Colour),
    ("icon_small", Shape::Icon),
    ("icon_large", Shape::Icon),
];
const POLICY: &[(&str, Shape)] =
    &[(IMPLICIT, Shape::Boolean), ("products", Shape::List(&Shape::Product))];
const TOOL: Shape = Shape::Map(&[("type", Shape::Text(64)), ("value", Shape::Text(1024))]);
const FILE: Shape = Shape::Map(&[
    ("interface", Shape::Optional(&Shape::Map(INTERFACE))),
    ("policy", Shape::Optional(&Shape::Map(POLICY))),
    ("dependencies", Shape::Optional(&Shape::Map(&[("tools", Shape::List(&TOOL))]))),
]);

impl<'a> OpenaiYaml<'a> {
    /// `None` if the skill has no such file, or it is too large to parse.
    pub fn of(skill: &'a Skill) -> Option<Self> {
        let bytes = skill.content(PATH).filter(|bytes| bytes.len() <= FRONTMATTER_BYTES)?;
        let source = Source::new(PATH, String::from_utf8_lossy(bytes));
        let mut file = Self { source, hides: None, is_for_others: false, faults: Vec::new() };
        let text = &*file.source.text;
        // A byte order mark counts as indentation of the first line.
        let (read, shift) = match text.strip_prefix(BOM) {
            Some(rest) => (format!(" {rest}"), BOM.len() - 1),
            None => (text.into(), 0),
        };
        match (Dialect { repeated_keys: true, ..Dialect::LIBYAML }).parse(&read) {
            _ if str::from_utf8(bytes).is_err() => file.lose_all(0..0, "it is not UTF-8".into()),
            Err(_) if shift > 0 => file.lose_all(0..0, "it starts with a byte order mark".into()),
            Err(fault) => {
                let at = fault.at.min(read.trim_end().len());
                file.lose_all(at..at, format!("it is not valid YAML ({})", fault.cause));
            }
            Ok(root) => {
                file.read(&root, "the file", FILE);
                let implicit = root.get("policy").and_then(|policy| policy.get(IMPLICIT));
                let is_read = file.faults.iter().all(|fault| !fault.loses_all);
                let off =
                    implicit.filter(|it| is_read && it.type_of() == Type::Boolean && !it.is_true());
                file.hides = off.map(|value| value.span.clone());
                let products = root.get("policy").and_then(|it| it.get("products")?.list());
                let is_other = |it: &Node| !matches!(it.scalar(), Some("codex" | "CODEX"));
                file.is_for_others =
                    is_read && products.is_some_and(|it| !it.is_empty() && it.iter().all(is_other));
            }
        }
        for span in file.faults.iter_mut().map(|fault| &mut fault.span).chain(&mut file.hides) {
            *span = span.start + shift..span.end + shift;
        }
        Some(file)
    }

    fn lose_all(&mut self, span: Range<usize>, cause: String) {
        self.faults.push(Ignored { span, cause, loses_all: true });
    }

    fn lose(&mut self, node: &Node, cause: String) {
        self.faults.push(Ignored { span: node.span.clone(), cause, loses_all: false });
    }

    fn read(&mut self, node: &Node, what: &str, shape: Shape) {
        let is_null = node.type_of() == Type::Null;
        let is_absent = node.style == Style::Plain && node.scalar() == Some("");
        let wanted = match (shape, node.scalar()) {
            (Shape::Optional(_) | Shape::Boolean, _) if is_null => return,
            (Shape::Optional(shape), _) => return self.read(node, what, *shape),
            (Shape::Map(_) | Shape::List(_), _) if is_absent => return,
            (Shape::Map(fields), _) => match node.map() {
                Some(pairs) => return self.read_map(pairs, fields),
                None => "a map",
            },
            (Shape::List(item), _) => match node.list() {
                Some(items) => {
                    let what = format!("each of {what}");
                    return items.iter().for_each(|node| self.read(node, &what, *item));
                }
                None => "a list",
            },
            (Shape::Boolean, _) if node.type_of() == Type::Boolean => return,
            (Shape::Boolean, _) => "`true` or `false`, without quotes",
            (
                Shape::Product,
                Some("chatgpt" | "codex" | "atlas" | "CHATGPT" | "CODEX" | "ATLAS"),
            ) => {
                return;
            }
            (Shape::Product, _) => "`codex`, `chatgpt` or `atlas`",
            (_, Some(text)) => return self.read_text(node, text.trim(), what, shape),
            (_, None) => "text",
        };
        self.lose_all(node.span.clone(), format!("{what} must be {wanted}"));
    }

    fn read_text(&mut self, node: &Node, text: &str, what: &str, shape: Shape) {
        let is_hex =
            |digits: &str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        // A plugin's skill may use the plugin's own assets.
        let in_assets =
            || text.trim_start_matches("./").trim_start_matches("../../").starts_with("assets/");
        let problem = match shape {
            Shape::Text(most) if text.chars().count() > most => {
                format!("has more than {most} characters")
            }
            Shape::Colour if !text.strip_prefix('#').is_some_and(is_hex) => {
                "must be `\"#RRGGBB\"`, in quotes".into()
            }
            Shape::Icon if node.type_of() != Type::Null && !in_assets() => {
                "must be a path in `assets/`".into()
            }
            _ => return,
        };
        self.lose(node, format!("{what} {problem}"));
    }

    fn read_map(&mut self, pairs: &[(Node, Node)], fields: &[(&str, Shape)]) {
        let mut given = Vec::new();
        for (key, value) in pairs {
            let name = key.scalar().unwrap_or_default();
            match fields.iter().find(|(known, _)| *known == name) {
                Some(_) if given.contains(&name) => {
                    self.lose_all(key.span.clone(), format!("`{name}` is given twice"));
                }
                Some((_, shape)) => {
                    given.push(name);
                    self.read(value, &format!("`{name}`"), *shape);
                }
                None => {
                    if let Some(meant) = meant(name, fields) {
                        self.lose(key, format!("{} is read only as {meant}", quoted(name)));
                    }
                }
            }
        }
        if let ([("type", _), ..], Some((first, _))) = (fields, pairs.first())
            && given.len() < fields.len()
        {
            self.lose(first, "a tool needs both `type` and `value`".into());
        }
    }
}

/// The setting that an unknown key among `fields` is a misspelt or misplaced form of.
fn meant(key: &str, fields: &[(&str, Shape)]) -> Option<String> {
    let typed = normalized(key);
    let find = |fields: &[(&str, Shape)]| {
        let is_near =
            |known: &&str| distance(&typed, &normalized(known), known.len() / 6).is_some();
        fields.iter().map(|(known, _)| *known).find(is_near).map(|known| format!("`{known}`"))
    };
    find(fields)
        .or_else(|| Some(find(POLICY)? + " under `policy`"))
        .or_else(|| Some(find(INTERFACE)? + " under `interface`"))
}
