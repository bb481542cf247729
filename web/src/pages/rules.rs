//! The manual of the rules, from the same comments as `skillpin explain`.

use leptos::prelude::*;
use skillpin_core::{Rule, RuleSet};

use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, intro, link, section};
use crate::parts::list::record;
use crate::text::{manual, with_code};
use crate::{Page, paths};

const LEAD: &str = "What a check looks for. Only an error makes a skill invalid.";

pub fn rules() -> Page {
    let sets = each(RuleSet::ALL, |set| {
        let rules = each(Rule::all().iter().filter(|rule| rule.set() == *set), entry);
        let content = markup! {
            <p class="muted">{with_code(set.summary())}</p>
            <ul class="records">{rules}</ul>
        };
        section(set.title(), content)
    });
    let body = markup! { <div class="reading stack loose">{intro("Rules", LEAD)} {sets}</div> };
    Page::new("Rules", body).summary(LEAD)
}

pub fn rule(rule: &Rule) -> Page {
    let body = markup! {
        <div class="reading stack">
            <p>{link(paths::RULES, "All rules")}</p>
            <article class="panel">{manual(&rule.page())}</article>
        </div>
    };
    Page::new(format!("{} · Rules", rule.id()), body).summary(&rule.summary())
}

fn entry(rule: &Rule) -> Markup {
    let fix = rule.has_fix().then(|| badge(Badge::new(Tone::Info, "Has a fix")));
    record(
        markup! { {link(&paths::rule(rule.id()), rule.id())} {badge(Badge::severity(rule.severity()))} {fix} },
        with_code(&rule.summary()),
        Vec::new(),
    )
}
