//! The part of `list` that says what each host's model is shown.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde_json::{Value, json};
use skillpin_core::{Budget, HostId, Shown, SkillList, visible};

use crate::project::discover::Found;
use crate::system::terminal::{STRONG, in_words, table, word};

/// A skill, and the hosts that load any of its copies.
struct Row<'a> {
    skill: &'a Found,
    hosts: Vec<HostId>,
}

impl Row<'_> {
    /// `None` if the host does not load it.
    fn shown(&self, host: HostId) -> Option<Shown> {
        self.skill.shown.as_ref()?.get(&host).copied().filter(|_| self.hosts.contains(&host))
    }
}

/// Each host's budget, advice and caveats, by its ID.
pub fn json(lists: &[SkillList]) -> Value {
    let entry = |SkillList { host, budget, advice, caveats, .. }: &SkillList| {
        (host.id(), json!({ "budget": budget, "advice": advice, "caveats": caveats }))
    };
    lists.iter().map(entry).collect()
}

pub fn text(loaded: &[&Found], lists: &[SkillList], unmeasured: &[HostId]) -> String {
    if loaded.is_empty() {
        return String::new();
    }
    let loads_any = |host: &HostId| loaded.iter().any(|skill| skill.loaded_by.contains(host));
    let lists: Vec<_> = lists.iter().filter(|list| loads_any(&list.host)).collect();
    let mut copies = IndexMap::<_, Row<'_>>::new();
    for skill in loaded {
        let row = copies.entry(skill.identity()).or_insert(Row { skill, hosts: Vec::new() });
        row.hosts.extend(&skill.loaded_by);
    }
    let rows: Vec<_> = copies.into_values().collect();
    let mut text = format!("\n{STRONG}What the model is shown{STRONG:#}\n");
    if !lists.is_empty() {
        text += &grid(&rows, &lists);
    }
    text.extend(lists.iter().map(|list| of_host(&rows, list)));
    let unmeasured: Vec<_> =
        unmeasured.iter().copied().filter(loads_any).map(HostId::label).collect();
    if !unmeasured.is_empty() {
        text += if lists.is_empty() { "" } else { "\n" };
        text += &format!("Not measured for {}.\n", in_words(unmeasured));
    }
    text
}

/// A row for each skill and a column for each host, with `-` where the host does not load it.
fn grid(rows: &[Row<'_>], lists: &[&SkillList]) -> String {
    let row = |first: &str, cell: &dyn Fn(HostId) -> String| {
        let cells =
            lists.iter().map(|list| format!("{:1$}", cell(list.host), list.host.id().len().max(7)));
        [first.to_owned(), cells.collect::<Vec<_>>().join("  ")]
    };
    let of_skill =
        |it: &Row<'_>| row(&it.skill.id, &|host| it.shown(host).map_or("-".into(), word));
    table([row("SKILL", &|host| host.id().into())].into_iter().chain(rows.iter().map(of_skill)))
}

fn of_host(rows: &[Row<'_>], list: &SkillList) -> String {
    let (mut counts, mut causes) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, Vec<_>>::new());
    for (shown, skill) in rows.iter().filter_map(|row| Some((row.shown(list.host)?, row.skill))) {
        *counts.entry(shown).or_default() += 1;
        if let Some(reason) = skill.shown_because.get(&list.host) {
            causes.entry((shown, reason)).or_default().push(&skill.id);
        }
    }
    let counts: Vec<_> =
        counts.iter().map(|(shown, count)| format!("{count} {}", word(shown))).collect();
    let mut lines = vec![list.budget.as_ref().map_or("The list has no limit.".into(), budget)];
    lines.extend(causes.into_iter().map(|((shown, reason), ids)| match ids[..] {
        [only] => format!("{}: {reason} ({})", word(shown), visible(only)),
        _ => format!("{}: {reason} ({} skills)", word(shown), ids.len()),
    }));
    lines.extend(list.advice.iter().map(|advice| format!("help: {advice}")));
    lines.extend(list.caveats.iter().map(|caveat| format!("note: {caveat}")));
    format!(
        "\n{STRONG}{}{STRONG:#}: {}\n  {}\n",
        list.host.label(),
        counts.join(", "),
        lines.join("\n  ")
    )
}

fn budget(&Budget { unit, window, limit, used, needed, bundled, .. }: &Budget) -> String {
    let window =
        window.map(|tokens| format!(", in a window of {tokens} tokens")).unwrap_or_default();
    let own = format!("the host's own skills need {bundled}");
    if needed > used {
        format!(
            "Uses {used} of {limit} {unit}{window}. The whole list needs {needed}, of which {own}."
        )
    } else {
        format!("Uses {used} of {limit} {unit}{window}, of which {own}.")
    }
}
