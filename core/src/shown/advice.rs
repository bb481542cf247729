//! What to shorten, remove or set when a list is over its budget.

use super::list::{Draft, OVER_BUDGET, Row};
use crate::base::message::quoted;
use crate::base::sort::sort_by;

/// A shorter description says too little to be worth advising.
const USEFUL_CHARS: usize = 60;
const NAMED: usize = 3;

pub(super) fn on_budget(draft: &mut Draft<'_>) {
    let is_over = draft.list.skills.iter().any(|skill| skill.reason == Some(OVER_BUDGET));
    let Some(budget) = draft.list.budget.as_ref().filter(|_| is_over) else { return };
    let excess = budget.needed.saturating_sub(budget.limit);
    let mut rows: Vec<_> = draft.rows.iter().collect();
    sort_by(&mut rows, |a, b| b.most.cmp(&a.most));
    let mut advice = Vec::from_iter(draft.remedy.clone());

    let cap = cap_that_saves(excess, &rows);
    let chars = if budget.unit == "tokens" { cap * 4 } else { cap };
    if chars >= USEFUL_CHARS {
        let long: Vec<_> = rows.iter().copied().filter(|row| row.most - row.least > cap).collect();
        // Round down, which also leaves room for the separator before a description.
        let chars = (chars - 4) / 10 * 10;
        advice.push(format!(
            "Shorten to {chars} characters the description of {}.",
            names(draft, &long)
        ));
    }
    let mut saved = 0;
    let enough = rows.iter().position(|row| {
        saved += row.most;
        saved >= excess
    });
    if let Some(last) = enough.filter(|last| last + 1 < rows.len()) {
        advice.push(format!("Remove, or hide from the model, {}.", names(draft, &rows[..=last])));
    }
    draft.list.advice.extend(advice);
}

/// The highest cost for a description at which the list shrinks by `excess`, or 0 if none does.
fn cap_that_saves(excess: usize, rows: &[&Row<'_>]) -> usize {
    let saves =
        |cap| rows.iter().map(|row| (row.most - row.least).saturating_sub(cap)).sum::<usize>();
    let (mut low, mut high) = (0, rows.first().map_or(0, |row| row.most));
    while low < high {
        let middle = (low + high).div_ceil(2);
        (low, high) = if saves(middle) >= excess { (middle, high) } else { (low, middle - 1) };
    }
    low
}

/// The first few of `rows`, which are the longest.
fn names(draft: &Draft<'_>, rows: &[&Row<'_>]) -> String {
    let named: Vec<_> = rows.iter().take(NAMED).map(|row| quoted(draft.label(row))).collect();
    match rows.len().saturating_sub(NAMED) {
        0 => named.join(", "),
        more => format!("{} and the next {more} by length", named.join(", ")),
    }
}
