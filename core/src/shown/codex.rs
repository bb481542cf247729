//! Codex gives the list 2% of the window, and by default sends names alone. If it is told to send
//! descriptions, it shares the room among them a character at a time. Where even the names do not
//! fit, it leaves skills out.

use super::list::{Budget, Draft, HostSettings, Model, OVER_BUDGET, Row, Site};
use super::offer::{Offer, Reading, Shown};
use crate::HostId;
use crate::hosts::OpenaiYaml;

pub(super) const MODEL: Model = Model { host: HostId::Codex, offer, fill };

const DESCRIPTION_CHARS: usize = 1024;
const BYTES_PER_TOKEN: usize = 4;
/// The most that `skills.max_context_tokens` can grant.
const MAX_BUDGET: usize = 10_000;
/// Its own skills, which come first, each with the length of its description.
const BUNDLED: [(&str, usize); 4] =
    [("imagegen", 570), ("openai-docs", 624), ("skill-creator", 106), ("skill-installer", 225)];

fn offer(reading: &Reading<'_>) -> Offer {
    let words: Vec<_> = reading.description().unwrap_or_default().split_whitespace().collect();
    let why = "the `policy` in its `agents/openai.yaml` says so";
    let is_hidden =
        OpenaiYaml::of(reading.skill).is_some_and(|it| it.hides.is_some() || it.is_for_others);
    reading.offer(&words.join(" ")).hidden_if(is_hidden, why)
}

/// One entry of the list.
struct Line {
    /// Its bytes without a description.
    bare: usize,
    description: String,
    /// The bytes of the description that are sent. `None` if the skill is left out.
    sent: Option<usize>,
}

impl Line {
    fn new(name: &str, path: &str, description: String) -> Self {
        let bare = "- : (file: r0//SKILL.md)\n".len() + name.len() + path.len();
        Self { bare, description, sent: Some(0) }
    }

    fn cost(&self, sent: usize) -> usize {
        (self.bare + sent + usize::from(sent > 0)).div_ceil(BYTES_PER_TOKEN)
    }

    fn full_cost(&self) -> usize {
        self.cost(self.description.len())
    }
}

fn fill(draft: &mut Draft<'_>, settings: &HostSettings) {
    draft.drop_hidden();
    draft.sort_by(&|a, b| {
        let is_users = |row: &Row<'_>| row.member.site == Site::User;
        (is_users(a), a.name, a.member.path).cmp(&(is_users(b), b.name, b.member.path))
    });
    let own = |(name, length): &(&str, usize)| {
        let is_on = !settings.no_bundled && !settings.overrides.contains_key(*name);
        is_on.then(|| {
            Line::new(name, name, " ".repeat(if settings.descriptions { *length } else { 0 }))
        })
    };
    let mut lines: Vec<_> = BUNDLED.iter().filter_map(own).collect();
    let (first, bundled) = (lines.len(), lines.iter().map(Line::full_cost).sum());
    for position in 0..draft.rows.len() {
        let Row { offer, name, member, .. } = draft.rows[position];
        let mut description = offer.description.clone();
        if !settings.descriptions {
            description.clear();
            draft.limit(position, Shown::Name, "the host sends no descriptions by default");
        } else if description.chars().count() > DESCRIPTION_CHARS {
            description = description.chars().take(DESCRIPTION_CHARS - 3).chain(['.'; 3]).collect();
            draft.limit(position, Shown::Cut, "its description is longer than the host allows");
        }
        let line = Line::new(name, member.path, description);
        (draft.rows[position].least, draft.rows[position].most) = (line.cost(0), line.full_cost());
        lines.push(line);
    }

    let window = settings.window.unwrap_or(HostSettings::WINDOW);
    let limit = settings.budget.map_or((window as usize / 50).max(1), |it| it.min(MAX_BUDGET));
    let used = allot(&mut lines, limit);
    for (position, line) in lines[first..].iter().enumerate() {
        match line.sent {
            Some(sent) if sent == line.description.len() => {}
            Some(0) => draft.limit(position, Shown::Name, OVER_BUDGET),
            Some(_) => draft.limit(position, Shown::Cut, OVER_BUDGET),
            None => draft.limit(position, Shown::Nothing, OVER_BUDGET),
        }
    }

    let needed = lines.iter().map(Line::full_cost).sum();
    let window = settings.budget.is_none().then_some(window);
    draft.list.budget = Some(Budget { unit: "tokens", window, limit, used, needed, bundled });
    draft.remedy = (needed <= MAX_BUDGET).then(|| {
        format!("Set `max_context_tokens = {needed}` under `[skills]` in Codex's `config.toml`.")
    });
    if !settings.descriptions && !draft.rows.is_empty() {
        draft.list.advice.push(
            "To send descriptions, set `omit_skill_descriptions = false` under `[features]` in Codex's `config.toml`.".into(),
        );
    }
    draft.list.caveats.push("Plugins' skills share the budget and are not counted.");
}

/// Decides how much of each line is sent, and returns the tokens that this takes.
fn allot(lines: &mut [Line], limit: usize) -> usize {
    let mut used = 0;
    for line in &mut *lines {
        line.sent = (used + line.cost(0) <= limit).then_some(0);
        used += line.sent.map_or(0, |sent| line.cost(sent));
    }
    let mut grows = lines.iter().all(|line| line.sent.is_some());
    while std::mem::take(&mut grows) {
        for line in &mut *lines {
            let sent = line.sent.unwrap_or_default();
            let Some(next) = line.description[sent..].chars().next() else { continue };
            let more = line.cost(sent + next.len_utf8()) - line.cost(sent);
            if used + more <= limit {
                (line.sent, used, grows) = (Some(sent + next.len_utf8()), used + more, true);
            }
        }
    }
    used
}
