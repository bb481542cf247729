//! A skill's settings: its listing, and yanking or deleting its versions.

use leptos::prelude::*;
use skillpin_api::{Grant, ListingDetail, Role, Scope, SkillSettings, Version};
use skillpin_core::byte_size;

use super::{Usage, frame, may};
use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, link, more, notice, section, strong};
use crate::parts::card::Card;
use crate::parts::form::{Choice, Field, Form, hidden, inline};
use crate::parts::layout::columns;
use crate::parts::list::record;
use crate::{Page, Visit, paths, trigger};

pub fn settings(
    visit: &Visit,
    detail: &ListingDetail,
    settings: &SkillSettings,
    usage: &Usage,
) -> Page {
    let versions = markup! {
        <p class="hint">
            "A version cannot be edited. To change the skill, "
            {link(paths::VALIDATE, "publish a new package")} " under the same name."
        </p>
        <ol class="records">{each(&detail.versions, |it| version(visit, detail, settings, it, usage))}</ol>
    };
    let main = markup! {
        {section("Listing", listing_form(visit, detail, settings))}
        {section("Repository", binding(visit, detail, settings))}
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
    let description = settings.store_description.as_deref();
    let tags = settings.tags.join(", ");
    let advice = (description.is_none() && trigger::reads_as_trigger(&settings.description))
        .then(|| notice(Tone::Info, trigger::ADVICE));
    Form::new(visit, paths::within(&detail.listing, "settings"))
        .access(Field("access", "Access", ""), settings.access, visit.widest_access())
        .with(hint("A narrower level holds for every version, and a wider one from the latest on."))
        .area(
            Field("store_description", "Store description", trigger::HINT),
            description.unwrap_or(""),
        )
        .was("store_description", description.unwrap_or(""))
        .with(markup! { {advice} })
        .optional_line(
            Field("tags", "Tags", "Up to 8, between commas, such as writing, git."),
            &tags,
        )
        .was("tags", &tags)
        .submit("Save")
}

fn binding(visit: &Visit, detail: &ListingDetail, settings: &SkillSettings) -> Markup {
    let now = match &settings.binding {
        None => {
            "It is not bound yet. The next version that names a repository binds it there.".into()
        }
        Some(binding) => format!("New versions may come from {binding}."),
    };
    if detail.role != Some(Role::Owner) || !visit.has_scope(Scope::Manage) {
        return markup! { <p class="message">{now}</p> {hint("An owner can change this.")} };
    }
    let binding = settings.binding.clone().unwrap_or_default();
    let repository = Field(
        "repository",
        "Repository",
        "A git address. Leave it and the folder empty to unbind the skill.",
    );
    let path = Field(
        "path",
        "Folder",
        "From the repository's root, which is a dot. Leave it empty for any.",
    );
    let meaning = "Only a CI job that proves its repository may publish it.";
    let proof = Choice { value: "true", label: "Demand proof", meaning, checked: binding.proof };
    let form = Form::new(visit, paths::within(&detail.listing, "binding"))
        .optional_line(repository, binding.repository.as_deref().unwrap_or_default())
        .optional_line(path, binding.path.as_deref().unwrap_or_default())
        .choices(Field("proof", "Proof", ""), "checkbox", vec![proof])
        .was("binding", &binding.to_string());
    markup! { <p class="message">{now}</p> {more("Change the binding", form.submit("Set the binding"))} }
}

fn version(
    visit: &Visit,
    detail: &ListingDetail,
    settings: &SkillSettings,
    version: &Version,
    usage: &Usage,
) -> Markup {
    let listing = &detail.listing;
    let subject = format!("version {}", version.number);
    let action =
        |verb: &str| paths::within(listing, format_args!("versions/{}/{verb}", version.number));

    let level = settings.access.id();
    let is_held_back = settings.held_back.contains(&version.number);
    let mut actions =
        Vec::from_iter((is_held_back && settings.access <= visit.widest_access()).then(|| {
            inline(
                &action("access"),
                Some(hidden("access", level)),
                &format!("Make {level}"),
                &subject,
            )
        }));
    let affected = || usage.affected(visit, detail, Some(version.number));
    actions.extend(withdrawal(visit, version, action, affected));
    actions.extend(may(visit, detail, Scope::Manage).then(|| {
        Form::new(visit, action("delete"))
            .with(affected())
            .with(hint(&deletion(detail, version, &usage.grants)))
            .confirm("Delete", &subject, &format!("Delete {subject} for good"))
    }));

    let agents = usage.agents.loading(Some(version.number));
    let agents = (agents > 0).then(|| format!(" · loaded by {}", count(agents.into(), "agent")));
    let reason =
        version.yanked.as_deref().map(|it| markup! { <p class="message" dir="auto">{it}</p> });
    record(
        markup! {
            {strong(&format!("Version {}", version.number))}
            {Badge::withdrawn(version).map(badge)}
            {is_held_back.then(|| badge(Badge::new(Tone::Plain, format!("Not {level}"))))}
        },
        markup! { {reason} {date(&version.published_at)} {format!(" · {}", byte_size(version.size))} {agents} },
        actions,
    )
}

/// What deleting `version` does.
fn deletion(detail: &ListingDetail, version: &Version, grants: &[Grant]) -> String {
    let mut others = detail.versions.iter().filter(|it| it.number != version.number);
    let effect = match others.find(|it| it.digest == version.digest) {
        Some(twin) => format!("Version {} has the same bytes, so they stay, and pins go on fetching them for those who may read that version.", twin.number),
        None if detail.versions.len() == 1 => "It is the only version, so the skill goes too, with its page and every grant. Pins stop fetching.".into(),
        None => "Its bytes go for good, and pins of it stop fetching.".into(),
    };
    let is_only_one = |it: &&Grant| it.version == Some(version.number);
    let holders: Vec<_> = grants.iter().filter(is_only_one).map(|it| it.to.to_string()).collect();
    let losers = (!holders.is_empty())
        .then(|| format!(" The grants for this version alone end: {}.", holders.join(", ")));
    format!("{effect}{} Its number is never used again.", losers.unwrap_or_default())
}

fn withdrawal(
    visit: &Visit,
    version: &Version,
    action: impl Fn(&str) -> String,
    affected: impl Fn() -> Markup,
) -> Vec<Markup> {
    let subject = format!("version {}", version.number);
    let form = || {
        let reason = Field("reason", "Reason", "Whoever can see the listing can read this.");
        Form::new(visit, action("yank")).with(affected()).line(reason)
    };
    let block = "For a harmful version: not even a pin fetches it, and no agent loads it.";
    if version.yanked.is_none() {
        let choice =
            Choice { value: "true", label: "Block it too", meaning: block, checked: false };
        let yank = form()
            .with(hint("It stops being the latest and is not newly installed. Existing pins still fetch it."))
            .choices(Field("block", "Existing pins", ""), "checkbox", vec![choice]);
        return vec![yank.confirm("Yank", &subject, &format!("Yank {subject}"))];
    }
    let seen = hidden("blocked", &version.blocked.to_string());
    let mut actions = vec![inline(&action("restore"), Some(seen), "Restore", &subject)];
    actions.extend((!version.blocked).then(|| {
        let form = form().with(hidden("block", "true")).with(hint(block));
        form.confirm("Block", &subject, &format!("Block {subject}"))
    }));
    actions
}

fn delete(visit: &Visit, detail: &ListingDetail, usage: &Usage) -> Markup {
    let name = detail.listing.name.as_str();
    Form::new(visit, paths::within(&detail.listing, "delete"))
        .with(usage.affected(visit, detail, None))
        .with(hint(
            "Every version goes for good, with every grant, and no pin or agent gets it any more.",
        ))
        .line(Field("name", &format!("Type {name} to confirm"), ""))
        .confirm("Delete", "every version", "Delete every version for good")
}
