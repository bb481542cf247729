//! The ids of a file's headings, which its `#section` links lead to.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag, TagEnd};

/// No id of the site's own starts with this, so a skill's heading cannot take one over.
const PREFIX: &str = "section-";

/// Named as on GitHub, which is where authors try their links.
#[derive(Default)]
pub struct Anchors {
    /// One for each heading, in order.
    ids: Vec<String>,
    /// For each id, the last number that was appended to it to name a later heading.
    repeats: HashMap<String, usize>,
}

impl Anchors {
    pub fn of<'a>(events: impl Iterator<Item = Event<'a>>) -> Self {
        let (mut anchors, mut heading) = (Self::default(), None::<String>);
        for event in events {
            match (event, &mut heading) {
                (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
                (Event::Text(text) | Event::Code(text), Some(words)) => words.push_str(&text),
                (Event::End(TagEnd::Heading(_)), _) => {
                    anchors.add(&id(&heading.take().unwrap_or_default()));
                }
                _ => {}
            }
        }
        anchors
    }

    fn add(&mut self, plain: &str) {
        let mut id = plain.to_owned();
        while self.repeats.contains_key(&id) {
            let repeats = self.repeats.entry(plain.to_owned()).or_default();
            *repeats += 1;
            id = format!("{plain}-{repeats}");
        }
        self.repeats.insert(id.clone(), 0);
        self.ids.push(id);
    }

    /// The id of the heading at `index`.
    pub fn nth(&self, index: usize) -> &str {
        self.ids.get(index).map_or("", String::as_str)
    }

    /// The id that a link's fragment names, if the file has such a heading.
    pub fn find(&self, fragment: &str) -> Option<String> {
        Some(named_by(fragment)).filter(|id| self.repeats.contains_key(id))
    }
}

/// The id that a link's fragment names: a line such as `L12`, or else a heading.
pub fn named_by(fragment: &str) -> String {
    match fragment.strip_prefix('L').and_then(|line| line.parse::<u32>().ok()) {
        Some(line) => format!("L{line}"),
        None => id(&percent_decode_str(fragment).decode_utf8_lossy()),
    }
}

/// It has only letters, digits, `-` and `_`, so it needs no escaping.
fn id(words: &str) -> String {
    let words = words.to_lowercase().replace(' ', "-");
    let kept = words.chars().filter(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
    PREFIX.chars().chain(kept).collect()
}
