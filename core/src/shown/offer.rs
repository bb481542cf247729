//! What one skill offers to a host's list, before any budget applies.

use serde::Serialize;

use crate::base::text::lines;
use crate::document::Document;
use crate::document::yaml::Node;
use crate::hosts::{Held, read_as};
use crate::package::skill::Folder;
use crate::{HostId, Skill};

/// How much of a skill's description a model gets, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    /// The name and the whole description.
    Whole,
    /// The name and the start of the description.
    Cut,
    /// The name, without the description.
    Name,
    /// The model is not told of the skill.
    Nothing,
}

/// What a skill offers to each measured host. It is small, so a large set fits in memory.
#[derive(Clone, Debug, Default)]
pub struct Offers {
    folder: String,
    pub(super) is_nested: bool,
    /// A host that rejects the skill has no entry.
    by_host: Vec<(HostId, Offer)>,
}

impl Offers {
    pub(super) fn new(
        skill: &Skill,
        document: Option<&Document<'_>>,
        by_host: Vec<(HostId, Offer)>,
    ) -> Self {
        Self {
            folder: folder_of(skill, document).into(),
            is_nested: skill.within().is_some(),
            by_host,
        }
    }

    /// The name of the folder that the skill is in, or would be installed in.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// Records that `host` rejects the skill, for a reason that is not in the files that were read.
    pub fn reject(&mut self, host: HostId) {
        self.by_host.retain(|(by, _)| *by != host);
    }

    pub(super) fn to(&self, host: HostId) -> Option<&Offer> {
        self.by_host.iter().find(|(by, _)| *by == host).map(|(_, offer)| offer)
    }
}

fn folder_of<'a>(skill: &'a Skill, document: Option<&'a Document<'_>>) -> &'a str {
    match &skill.outline.folder {
        Folder::Real(name) => name,
        _ => document.and_then(|document| document.field_text("name")).unwrap_or(skill.path()),
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Offer {
    /// The frontmatter's name, or else the folder's.
    pub name: String,
    /// What the host takes for the description.
    pub description: String,
    /// What the host appends to the description.
    pub addition: String,
    /// The most that the model can get, and why, if that is not the whole description.
    pub at_most: Option<(Shown, &'static str)>,
}

impl Offer {
    pub fn hidden_if(mut self, is_hidden: bool, why: &'static str) -> Self {
        if is_hidden {
            self.at_most = Some((Shown::Nothing, why));
        }
        self
    }
}

/// The reason for a skill that only a person may start.
pub(super) const MANUAL: &str = "it has `disable-model-invocation`";

/// A skill that one host has loaded.
pub(super) struct Reading<'a> {
    pub skill: &'a Skill,
    document: &'a Document<'a>,
    held: Held,
    written: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn of(host: HostId, skill: &'a Skill, document: &'a Document<'a>) -> Option<Self> {
        let (held, written) = read_as(host, skill, document)?;
        Some(Self { skill, document, held, written })
    }

    pub fn field(&self, key: &str) -> Option<&Node> {
        self.held.fields.as_ref()?.get(key)
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.field(key)?.scalar().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn is_manual(&self) -> bool {
        self.field("disable-model-invocation").is_some_and(Node::is_true)
    }

    /// The description as the host read it, or `None` if it found none.
    pub fn description(&self) -> Option<&str> {
        self.text("description").map(|_| self.held.description.as_str())
    }

    /// The body's lines that are not blank, from which some hosts make up a missing description.
    pub fn body_lines(&self) -> impl Iterator<Item = &str> {
        lines(self.document.body_text())
            .map(|line| line.text.trim())
            .filter(|line| !line.is_empty())
    }

    /// An offer of `description`, judged against what the author wrote.
    pub fn offer(&self, description: &str) -> Offer {
        let at_most = if description.trim().is_empty() {
            Some((Shown::Name, "the host finds no description"))
        } else {
            self.loss(description)
        };
        let name = self.text("name").unwrap_or(folder_of(self.skill, Some(self.document))).into();
        Offer { name, description: description.into(), addition: String::new(), at_most }
    }

    /// What the model misses if `description` lacks some of the written one's letters.
    fn loss(&self, description: &str) -> Option<(Shown, &'static str)> {
        if self.written.iter().any(|text| text.trim() == description.trim()) {
            return None;
        }
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).collect::<String>();
        let read = letters(description);
        let written: Vec<_> = self.written.iter().map(|text| letters(text)).collect();
        if written.iter().any(|text| *text == read || !text.is_empty() && read.contains(text)) {
            None
        } else if written.iter().any(|text| text.starts_with(&read)) {
            Some((Shown::Cut, "the host misreads the description; see `skillpin check`"))
        } else {
            Some((Shown::Name, "the host finds no description, and sends other text for it"))
        }
    }
}
