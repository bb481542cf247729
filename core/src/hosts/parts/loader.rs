//! The state of a simulated load: one skill, and the reasons that the current host has recorded.

use std::ops::Range;

use super::fences::Split;
use crate::base::limits::FINDINGS_PER_RULE;
use crate::document::Document;
use crate::document::yaml::Node;
use crate::{Evidence, HostReport, Reason, Skill, SourceLocation, Verdict};

pub(crate) struct Loader<'a> {
    pub skill: &'a Skill,
    pub document: &'a Document<'a>,
    /// The acceptable readings of the description.
    pub written: Vec<String>,
    /// The fences, if every host finds the same ones.
    pub(super) common_split: Option<Split>,
    /// The parsed frontmatter, if every full YAML parser accepts it.
    pub(super) common_fields: Option<Node>,
    /// What the current host has read. A check leaves it `None`, which saves the copies.
    pub held: Option<Held>,
    reasons: Vec<Reason>,
    unlisted: usize,
}

/// A skill as one host has read it.
#[derive(Default)]
pub(crate) struct Held {
    /// `None` if the host cannot parse the frontmatter.
    pub fields: Option<Node>,
    pub description: String,
}

/// The location that a reason points at.
pub(crate) enum At<'a> {
    /// The value of a top-level field, or the start of the file if there is no such field.
    Value(&'a str),
    Key(&'a str),
    Span(Range<usize>),
    File(&'a str),
    MainFile,
    Skill,
}

impl<'a> Loader<'a> {
    pub fn new(skill: &'a Skill, document: &'a Document<'a>) -> Self {
        Self {
            skill,
            document,
            written: super::intended::written_descriptions(document),
            common_split: super::fences::common_to_all(document.text()),
            common_fields: super::dialect::common_to_all(document),
            held: None,
            reasons: Vec::new(),
            unlisted: 0,
        }
    }

    pub fn text(&self) -> &'a str {
        self.document.text()
    }

    /// Records the frontmatter as the host has parsed it.
    pub fn hold(&mut self, fields: &Node) {
        if let Some(held) = &mut self.held {
            held.fields = Some(fields.clone());
        }
    }

    /// The host will not load the skill. Later steps may still find more reasons.
    pub fn reject(&mut self, at: At<'_>, message: impl Into<String>) {
        self.add_reason(Verdict::Rejects, at, message.into());
    }

    /// Like [`Self::reject`], but returns `None` so that the caller can stop with `?`.
    pub fn give_up<T>(&mut self, at: At<'_>, message: impl Into<String>) -> Option<T> {
        self.reject(at, message);
        None
    }

    pub fn warn(&mut self, at: At<'_>, message: impl Into<String>) {
        self.add_reason(Verdict::Warns, at, message.into());
    }

    pub fn add_reason(&mut self, verdict: Verdict, at: At<'_>, message: String) {
        if self.reasons.len() >= FINDINGS_PER_RULE && self.verdict() >= verdict {
            self.unlisted += 1;
            return;
        }
        let source = &self.document.source;
        let field = |key| self.document.field(key);
        let place = match at {
            At::Value(key) => source.place(field(key).map_or(0..0, |field| field.mark())),
            At::Key(key) => source.place(field(key).map_or(0..0, |field| field.key_span.clone())),
            At::Span(span) => source.place(span),
            At::File(path) => SourceLocation::of_file(path),
            At::MainFile => SourceLocation::of_file(source.path),
            At::Skill => SourceLocation::default(),
        };
        self.reasons.push(Reason { verdict, message, place });
    }

    pub fn verdict(&self) -> Verdict {
        self.reasons.iter().map(|reason| reason.verdict).max().unwrap_or(Verdict::Loads)
    }

    /// Returns the current host's report, and resets the loader for the next host. If the host
    /// rejects the skill, notes about its behaviour after loading are dropped.
    pub fn take_report(&mut self, evidence: Evidence) -> HostReport {
        let verdict = self.verdict();
        let mut reasons = std::mem::take(&mut self.reasons);
        if verdict == Verdict::Rejects {
            reasons.retain(|reason| reason.verdict != Verdict::Loads);
        }
        let unlisted = std::mem::take(&mut self.unlisted);
        if let Some(last) = reasons.last_mut().filter(|_| unlisted > 0) {
            last.message += &format!(" (and {unlisted} more reasons)");
        }
        let worst_first = [Verdict::Rejects, Verdict::Damaged, Verdict::Warns, Verdict::Loads];
        let mut sorted = Vec::with_capacity(reasons.len());
        for rank in worst_first {
            sorted.extend(reasons.extract_if(.., |reason| reason.verdict == rank));
        }
        HostReport { verdict, evidence, reasons: sorted }
    }
}
