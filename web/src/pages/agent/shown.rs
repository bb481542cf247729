//! What each host's model would be shown of an agent's skills.

use std::collections::BTreeMap;

use leptos::prelude::*;
use skillpin_core::{Budget, Shown, SkillList};

use crate::format::number;
use crate::markup::{Markup, each};
use crate::parts::block::{hint, section};
use crate::text::with_code;

const INTRO: &str = "A model chooses a skill by its description. This is what each host sends if \
    these skills are installed in its folder, with default settings and a window of 200,000 tokens. \
    It does not apply to skills that are loaded over MCP, and it leaves out any agents/openai.yaml.";

fn word(shown: Shown) -> &'static str {
    match shown {
        Shown::Whole => "whole",
        Shown::Cut => "cut",
        Shown::Name => "name only",
        Shown::Nothing => "not shown",
    }
}

/// A bar for each host. `None` if the agent can load no skill.
pub(super) fn shown(lists: &[SkillList]) -> Option<Markup> {
    lists.first().filter(|list| !list.skills.is_empty())?;
    Some(section("What the model is shown", markup! { {hint(INTRO)} {each(lists, of_host)} }))
}

fn of_host(list: &SkillList) -> Markup {
    let (mut counts, mut causes) = (BTreeMap::<_, usize>::new(), BTreeMap::<_, Vec<_>>::new());
    for skill in &list.skills {
        *counts.entry(skill.shown).or_default() += 1;
        causes.entry((skill.shown, skill.reason)).or_default().push(skill.name.as_str());
    }
    let cell = |shown| markup! { <i data-shown=word(shown)></i> };
    let keys = each(&counts, |(&shown, count)| {
        markup! { " " <span class="key">{cell(shown)} {format!(" {count} {}", word(shown))}</span> }
    });
    let cells =
        each(counts.iter().flat_map(|(&shown, &count)| std::iter::repeat_n(shown, count)), cell);
    let causes = each(causes, |((shown, reason), names)| {
        let since = reason.map(|reason| format!(", since {reason}")).unwrap_or_default();
        markup! { <p><strong>{with_code(&format!("{}{since}: ", word(shown)))}</strong> {names.join(", ")}</p> }
    });
    let budget = list.budget.as_ref().map_or("The list has no limit.".into(), budget);
    markup! {
        <details class="shown">
            <summary>
                <strong>{list.host.label()}</strong> {keys}
                <span class="cells" aria-hidden="true">{cells}</span>
            </summary>
            <p>{budget}</p>
            {causes}
            {each(&list.advice, |advice| markup! { <p>{with_code(advice)}</p> })}
            {each(&list.caveats, |caveat| hint(caveat))}
        </details>
    }
}

fn budget(budget: &Budget) -> String {
    let [needed, limit, own] =
        [budget.needed, budget.limit, budget.bundled].map(|it| number(it as u64));
    format!(
        "The list needs {needed} of {limit} {}, with {own} for the host's own skills.",
        budget.unit
    )
}
