//! A host's list of skills: its inputs, its draft and the result.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde::Serialize;

use super::offer::{Offer, Offers, Reading, Shown};
use crate::base::sort::sort_by;
use crate::{HostId, mask_credentials, visible};

/// One host's way of making its list.
pub(super) struct Model {
    pub host: HostId,
    pub offer: fn(&Reading<'_>) -> Offer,
    pub fill: fn(&mut Draft<'_>, &HostSettings),
}

/// The settings of one host that change its list. A host ignores those that it does not have.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HostSettings {
    /// The model's context window, in tokens.
    pub window: Option<u32>,
    /// The model's name.
    pub model: Option<String>,
    /// Whether the host holds every model to the default window.
    pub no_long_window: bool,
    /// A fixed budget, in the host's unit.
    pub budget: Option<usize>,
    /// The share of the window that the list may take.
    pub share: Option<f64>,
    /// The length at which each description is cut.
    pub description_limit: Option<usize>,
    /// Whether the host's own skills are switched off.
    pub no_bundled: bool,
    /// Whether a host that sends names alone by default is told to send descriptions.
    pub descriptions: bool,
    /// The most that is shown of a skill, by the name that the host lists it under.
    pub overrides: BTreeMap<String, Shown>,
}

impl HostSettings {
    /// The window that is assumed if none is given.
    pub const WINDOW: u32 = 200_000;
}

/// Where a host found a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Site {
    /// In the home folder.
    User,
    /// In the working folder.
    Project,
    /// In a folder above the working folder.
    Parent,
    /// Among Claude Code's command files, which share the list with skills.
    Command,
}

/// One skill of a set.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member<'a> {
    /// What it offers.
    pub offers: &'a Offers,
    /// Where it is.
    pub site: Site,
    /// The position of its folder of skills, in the order that the host reads them.
    pub root: usize,
    /// The path from that folder to the skill.
    pub path: &'a str,
    /// Why the host leaves it out, if the caller knows of a reason.
    pub left_out: Option<&'static str>,
}

impl<'a> Member<'a> {
    /// A skill that nothing has switched off.
    pub fn new(offers: &'a Offers, site: Site, root: usize, path: &'a str) -> Self {
        Self { offers, site, root, path, left_out: None }
    }
}

/// What one host tells its model of a set of skills.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SkillList {
    /// The host.
    pub host: HostId,
    /// `None` if the host sets no limit.
    pub budget: Option<Budget>,
    /// One for each member, in the same order.
    pub skills: Vec<ListedSkill>,
    /// What to shorten, remove or set. Backticks mark code.
    pub advice: Vec<String>,
    /// What the answer depends on that cannot be seen from the files.
    pub caveats: Vec<&'static str>,
}

/// The room that a host gives its list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// `characters` or `tokens`.
    pub unit: &'static str,
    /// The context window that the limit follows from. `None` if the limit is fixed.
    pub window: Option<u32>,
    /// The most that the list may take.
    pub limit: usize,
    /// What it takes. This can pass the limit in a host that always keeps names.
    pub used: usize,
    /// What it would take if nothing were dropped.
    pub needed: usize,
    /// The part of `needed` that is for the host's own skills.
    pub bundled: usize,
}

/// What a model gets of one skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ListedSkill {
    /// The name that the host lists it under, safe to display.
    pub name: String,
    /// How much of it is sent.
    pub shown: Shown,
    /// Why that is not all of it.
    pub reason: Option<&'static str>,
}

pub(super) const OVER_BUDGET: &str = "the list is over its budget";

/// A skill that competes for room in the list.
pub(super) struct Row<'a> {
    index: usize,
    pub member: Member<'a>,
    pub offer: &'a Offer,
    pub name: &'a str,
    /// What its entry costs without a description, and with it.
    pub least: usize,
    pub most: usize,
}

/// A list that is being made.
pub(super) struct Draft<'a> {
    pub rows: Vec<Row<'a>>,
    pub list: SkillList,
    /// The setting that would make room for everything, as a sentence.
    pub remedy: Option<String>,
    /// Identical copies, each with the index of the one that is listed for it.
    copies: Vec<(usize, usize)>,
}

impl<'a> Draft<'a> {
    /// Starts a list with a row for each member that neither the skill nor a setting hides.
    pub fn new(host: HostId, members: &[Member<'a>], settings: &HostSettings) -> Self {
        let (mut rows, mut skills) = (Vec::new(), Vec::new());
        for (index, &member) in members.iter().enumerate() {
            let offer = member.offers.to(host);
            let named = offer.filter(|_| host != HostId::ClaudeCode);
            let name = named.map_or(member.path, |offer| &offer.name);
            let limits = [
                offer.map_or(Some((Shown::Nothing, "the host rejects it")), |it| it.at_most),
                member.left_out.map(|why| (Shown::Nothing, why)),
                settings.overrides.get(name).map(|&shown| (shown, "the host's settings say so")),
            ];
            let label = visible(&mask_credentials(name)).into_owned();
            let mut skill = ListedSkill { name: label, shown: Shown::Whole, reason: None };
            limits.into_iter().flatten().for_each(|(shown, why)| skill.limit(shown, why));
            skills.push(skill);
            let offer = offer.filter(|_| member.left_out.is_none());
            rows.extend(offer.map(|offer| Row { index, member, offer, name, least: 0, most: 0 }));
        }
        let list =
            SkillList { host, budget: None, skills, advice: Vec::new(), caveats: Vec::new() };
        Self { rows, list, remedy: None, copies: Vec::new() }
    }

    pub fn sort_by(&mut self, compare: &dyn Fn(&Row<'_>, &Row<'_>) -> Ordering) {
        sort_by(&mut self.rows, compare);
    }

    /// Keeps the first row of each name, and returns whether any that lost was different.
    pub fn drop_namesakes(&mut self) -> bool {
        let (mut first, mut differs) = (BTreeMap::new(), false);
        for row in std::mem::take(&mut self.rows) {
            let kept = *first.entry(row.name).or_insert(self.rows.len());
            match self.rows.get(kept) {
                None => self.rows.push(row),
                Some(kept) if kept.offer == row.offer => self.copies.push((row.index, kept.index)),
                Some(_) => {
                    self.list.skills[row.index].limit(Shown::Nothing, "another skill has its name");
                    differs = true;
                }
            }
        }
        differs
    }

    pub fn drop_hidden(&mut self) {
        self.rows.retain(|row| self.list.skills[row.index].shown != Shown::Nothing);
    }

    /// Records that the model gets at most `shown` of the row at `position`.
    pub fn limit(&mut self, position: usize, shown: Shown, why: &'static str) {
        self.list.skills[self.rows[position].index].limit(shown, why);
    }

    pub fn label(&self, row: &Row<'_>) -> &str {
        &self.list.skills[row.index].name
    }

    pub fn finish(mut self) -> SkillList {
        for (copy, kept) in self.copies {
            self.list.skills[copy] = self.list.skills[kept].clone();
        }
        self.list
    }
}

impl ListedSkill {
    fn limit(&mut self, shown: Shown, why: &'static str) {
        if shown > self.shown {
            (self.shown, self.reason) = (shown, Some(why));
        }
    }
}
