//! A publisher's sets, and its grants for sets and for all of its skills.

use leptos::prelude::*;
use skillpin_api::{Page as Paged, Publisher, Set, SetGrant, SetSkill};

use super::{frame, may_manage};
use crate::format::{count, excerpt};
use crate::markup::{Markup, each};
use crate::pages::grants::{GRANTEE, of_sets};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, empty, hint, link, section, snippet, text};
use crate::parts::form::{Field, Form, inline};
use crate::parts::layout::{columns, heading, tabbed};
use crate::parts::list::{List, record};
use crate::text::revealed;
use crate::{Page, Visit, paths};

const DESCRIPTION_CHARS: usize = 160;
/// How many of a set's skills the list of sets names.
const NAMED: usize = 8;

pub fn sets(visit: &Visit, publisher: &Publisher, sets: &Paged<Set>) -> Page {
    let path = paths::team(&publisher.name, "sets");
    let empty = "There is no set yet. A set is a list of skills that are installed together.";
    let list = List { path: &path, cursor: "cursor", empty }.of(sets, |set| {
        let mut names: Vec<_> = set.skills.iter().take(NAMED).map(|it| it.name.as_str()).collect();
        names.extend((set.skills.len() > NAMED).then_some("…"));
        let (reference, size) = (set.reference(), count(set.skills.len() as u64, "skill"));
        record(
            markup! { {link(&paths::set(&reference), &reference.to_string())} {badge(Badge::new(Tone::Plain, size))} },
            text(names.join(", ")),
            Vec::new(),
        )
    });
    let form = may_manage(visit, publisher).then(|| {
        let name = Field("name", "Name", "Lower-case letters, digits and hyphens.");
        section("New set", Form::new(visit, &path).line(name).submit("Make the set"))
    });
    let everything = install(visit, &paths::publisher(&publisher.name), "Install every skill");
    frame(visit, publisher, "Sets", columns(section("Sets", list), markup! { {form} {everything} }))
}

/// `grants` is `Some` if the viewer may change the set.
pub fn set(visit: &Visit, set: &Set, grants: Option<&Paged<SetGrant>>) -> Page {
    let (page, label) = (paths::set(&set.reference()), set.reference().to_string());
    let actions = paths::team(&set.publisher, format_args!("sets/{}", set.name));
    let skills = if set.skills.is_empty() {
        empty(
            "This set is empty",
            text("Only its publisher's members see it until it has a skill."),
        )
    } else {
        let records = each(&set.skills, |skill| member(skill, grants.map(|_| &*actions)));
        markup! { <ul class="records">{records}</ul> }
    };
    let granted = grants.map(|grants| {
        let about = hint(&format!(
            "A grant covers the skills of @{} while they are in this set, and of a pinned skill only that version.",
            set.publisher
        ));
        let list = of_sets(&List { path: &page, cursor: "cursor", empty: "No one has a grant for this set." }, grants);
        section("Grants", markup! { {about} {list} })
    });
    let main = markup! {
        {section("Skills", skills)}
        {(!set.skills.is_empty()).then(|| install(visit, &page, "Install"))}
        {granted}
    };
    let content = match grants {
        Some(_) => columns(main, forms(visit, &actions, &label)),
        None => main,
    };
    let publisher = link(&paths::team(&set.publisher, "sets"), &format!("@{}", set.publisher));
    let title = markup! { {publisher} "/" <wbr /> {format!("+{}", set.name)} };
    let under = text(format!("A set of {}", count(set.skills.len() as u64, "skill")));
    Page::new(label, tabbed(visit, heading(&set.name, title, under), None, content))
}

fn member(skill: &SetSkill, actions: Option<&str>) -> Markup {
    let label = format!("@{}/{}", skill.publisher, skill.name);
    let (page, mode) = match skill.pinned {
        Some(number) => (
            paths::version(&skill.publisher, &skill.name, number),
            format!("Pinned to version {number}"),
        ),
        None => (paths::skill(&skill.publisher, &skill.name), "Follows the latest".into()),
    };
    let description =
        skill.description.as_deref().map(|it| revealed(&excerpt(it, DESCRIPTION_CHARS)));
    let obstacle =
        skill.obstacle().map(|why| markup! { <p><strong>{format!("It {why}.")}</strong></p> });
    let remove = actions.map(|path| {
        inline(&format!("{path}/skills/{}/remove", skill.name), None, "Remove", &label)
    });
    record(
        markup! { {link(&page, &label)} {badge(Badge::new(Tone::Plain, mode))} },
        markup! { <p dir="auto">{description}</p> {obstacle} },
        Vec::from_iter(remove),
    )
}

fn install(visit: &Visit, page: &str, title: &str) -> Markup {
    let command = snippet("the command", &format!("skillpin add {}", visit.url(page)));
    section(title, markup! { {command} {hint("Updates then follow the skills that come and go.")} })
}

fn forms(visit: &Visit, actions: &str, label: &str) -> Markup {
    let add = Form::new(visit, format!("{actions}/skills"))
        .line(Field("skill", "Skill", "One of this publisher's, by its name, or @publisher/name."))
        .optional_line(Field("version", "Version", "Leave it empty to follow the latest."), "")
        .submit("Save the skill");
    let grant = Form::new(visit, format!("{actions}/grants")).line(GRANTEE).submit("Grant the set");
    let delete = Form::new(visit, format!("{actions}/delete"))
        .with(hint("Its grants end, and its skills stay."))
        .confirm("Delete", label, "Delete the set");
    markup! { {section("Add a skill, or move its pin", add)} {section("New grant", grant)} {delete} }
}

pub fn grants(visit: &Visit, publisher: &Publisher, grants: &Paged<SetGrant>) -> Page {
    let path = paths::team(&publisher.name, "grants");
    let empty = "No one has a grant for a set, or for all skills.";
    let list = of_sets(&List { path: &path, cursor: "cursor", empty }, grants);
    let about =
        hint("A set's page grants that set. A skill's Access tab has the grants for it alone.");
    let form = Form::new(visit, &path)
        .line(GRANTEE)
        .with(hint("This covers every version of every skill, private and later ones included."))
        .submit("Grant all skills");
    let main = section("Grants for sets and for all skills", markup! { {about} {list} });
    frame(visit, publisher, "Grants", columns(main, section("New grant", form)))
}
