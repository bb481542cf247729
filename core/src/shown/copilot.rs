//! Copilot CLI gives the list 15,000 characters, whatever the window. From the first skill that does
//! not fit, it sends names alone.

use super::list::{Budget, Draft, HostSettings, Model, OVER_BUDGET, Row, Site};
use super::offer::{MANUAL, Offer, Reading, Shown};
use crate::HostId;
use crate::base::limits::DESCRIPTION_CHARS;
use crate::base::sort::sort_by;
use crate::hosts::Unit;

pub(super) const MODEL: Model = Model { host: HostId::Copilot, offer, fill };

const BUDGET: usize = 15_000;
/// The tags and white space around one skill's name, description and location.
const MARKUP: usize = 87;
/// What its own skills cost. They come last, so they never displace another.
const BUNDLED: [usize; 2] = [444, 325];

fn offer(reading: &Reading<'_>) -> Offer {
    let opening = || {
        let prose = reading.body_lines().filter(|line| !line.starts_with('#')).take(3);
        prose.collect::<Vec<_>>().join(" ").chars().take(DESCRIPTION_CHARS).collect()
    };
    let mut offer = reading.offer(&reading.description().map_or_else(opening, String::from));
    offer.name = offer.name.split_whitespace().collect::<Vec<_>>().join("-");
    offer.hidden_if(reading.is_manual(), MANUAL)
}

fn fill(draft: &mut Draft<'_>, settings: &HostSettings) {
    draft.drop_namesakes();
    draft.drop_hidden();
    // It sorts by name within each run of folders of one kind.
    let kind = |row: &Row<'_>| {
        (row.member.site, (row.member.site == Site::User).then_some(row.member.root))
    };
    let mut rest = std::mem::take(&mut draft.rows).into_iter().peekable();
    while let Some(current) = rest.peek().map(kind) {
        let mut run: Vec<_> =
            std::iter::from_fn(|| rest.next_if(|row| kind(row) == current)).collect();
        sort_by(&mut run, |a, b| a.name.cmp(b.name));
        draft.rows.extend(run);
    }
    for row in &mut draft.rows {
        let location = if row.member.site == Site::User { "user" } else { "project" };
        row.least = MARKUP + location.len() + escaped_length(row.name);
        row.most = row.least + escaped_length(&row.offer.description);
    }

    let limit = settings.budget.unwrap_or(BUDGET);
    let costs: Vec<_> = draft.rows.iter().map(|row| row.most).chain(BUNDLED).collect();
    let (mut used, mut needed) = (0, 0);
    for (position, cost) in costs.into_iter().enumerate() {
        needed += cost;
        if needed <= limit {
            used = needed;
        } else if position < draft.rows.len() {
            draft.limit(position, Shown::Name, OVER_BUDGET);
        }
    }
    let bundled = BUNDLED.iter().sum();
    draft.list.budget =
        Some(Budget { unit: "characters", window: None, limit, used, needed, bundled });
    draft.remedy = Some(format!("Set the variable `SKILL_CHAR_BUDGET` to {needed}."));
    draft.list.caveats.push("Plugins' skills share the budget and are not counted.");
}

/// The length of `text` in UTF-16 units, once it is escaped for XML.
fn escaped_length(text: &str) -> usize {
    let growth = |byte| match byte {
        b'<' | b'>' => 3,
        b'&' => 4,
        b'"' | b'\'' => 5,
        _ => 0,
    };
    Unit::Utf16.count(text) + text.bytes().map(growth).sum::<usize>()
}
