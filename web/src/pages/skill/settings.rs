//! What a publisher may change about a skill: how it is listed, and which versions stand.

use leptos::prelude::*;
use skillpin_api::{AgentUsage, ListingDetail, Scope, SkillSettings, Version};
use skillpin_core::byte_size;

use super::{frame, may};
use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::badge::{AccessLevel, Badge, Tone};
use crate::parts::block::{badge, date, hint, link, notice, section, strong};
use crate::parts::card::Card;
use crate::parts::form::{Choice, Field, Form, inline};
use crate::parts::layout::columns;
use crate::parts::list::record;
use crate::{Page, Visit, paths, trigger};

pub fn settings(
    visit: &Visit,
    detail: &ListingDetail,
    settings: &SkillSettings,
    usage: &AgentUsage,
) -> Page {
    let versions = markup! {
        <p class="hint">
            "A version cannot be edited. To change the skill, "
            {link(paths::VALIDATE, "publish a new package")} " under the same name."
        </p>
        <ol class="records">{each(&detail.versions, |it| version(visit, detail, it, usage))}</ol>
    };
    let main = markup! {
        {section("Listing", listing_form(visit, detail, settings))}
        {section("Versions", versions)}
        {may(visit, detail, Scope::Manage).then(|| section("Delete this skill", delete(visit, detail, usage)))}
    };
    let side = markup! {
        {section("In the catalog", markup! { <div>{Card::from(&detail.listing).view()}</div> })}
        {section("Its own description", markup! {
            <p class="message muted small" dir="auto">{settings.description.as_str()}</p>
        })}
    };
    frame(visit, detail, "Settings", columns(main, side))
}

fn listing_form(visit: &Visit, detail: &ListingDetail, settings: &SkillSettings) -> Markup {
    let levels = AccessLevel::all().map(|AccessLevel { access, label, meaning }| Choice {
        value: access.id(),
        label,
        meaning,
        checked: access == settings.access,
    });
    let description = settings.store_description.as_deref();
    let advice = (description.is_none() && trigger::reads_as_trigger(&settings.description))
        .then(|| notice(Tone::Info, trigger::ADVICE));
    Form::new(visit, paths::within(&detail.listing, "settings"))
        .choices(Field("access", "Access", ""), "radio", levels.into())
        .area(
            Field("store_description", "Store description", trigger::HINT),
            description.unwrap_or(""),
        )
        .with(markup! { {advice} })
        .submit("Save")
}

fn version(visit: &Visit, detail: &ListingDetail, version: &Version, usage: &AgentUsage) -> Markup {
    let listing = &detail.listing;
    let subject = format!("version {}", version.number);
    let action =
        |verb: &str| paths::within(listing, format_args!("versions/{}/{verb}", version.number));

    let mut actions = vec![match version.yanked {
        Some(_) => inline(&action("restore"), None, "Restore", &subject),
        None => Form::new(visit, action("yank"))
            .with(hint("It stops being the latest and is not newly installed. Existing pins still fetch it."))
            .line(Field("reason", "Reason", "Whoever can see the listing can read this."))
            .confirm("Yank", &subject, &format!("Yank {subject}")),
    }];
    actions.extend(may(visit, detail, Scope::Manage).then(|| {
        Form::new(visit, action("delete"))
            .with(hint("Its bytes go for good, pins of it stop fetching, and its number is never used again."))
            .with(affected(usage.loading(Some(version.number))))
            .confirm("Delete", &subject, &format!("Delete {subject} for good"))
    }));

    let agents = usage.loading(Some(version.number));
    let agents = (agents > 0).then(|| format!(" · loaded by {}", count(agents.into(), "agent")));
    let reason =
        version.yanked.as_deref().map(|it| markup! { <p class="message" dir="auto">{it}</p> });
    record(
        markup! {
            {strong(&format!("Version {}", version.number))}
            {version.yanked.as_ref().map(|_| badge(Badge::yanked()))}
        },
        markup! { {reason} {date(&version.published_at)} {format!(" · {}", byte_size(version.size))} {agents} },
        actions,
    )
}

fn affected(agents: u32) -> Markup {
    match agents {
        0 => hint("It affects no agent."),
        _ => notice(Tone::Warn, &format!("It affects {}.", count(agents.into(), "agent"))),
    }
}

fn delete(visit: &Visit, detail: &ListingDetail, usage: &AgentUsage) -> Markup {
    let name = detail.listing.name.as_str();
    Form::new(visit, paths::within(&detail.listing, "delete"))
        .with(hint("Every version goes for good, and every pin of one stops fetching."))
        .with(affected(usage.loading(None)))
        .line(Field("name", &format!("Type {name} to confirm"), ""))
        .confirm("Delete", "every version", "Delete every version for good")
}
