//! A publisher's members, invitations and storage.

use leptos::prelude::*;
use skillpin_api::{Invitation, Member, Page as Paged, Publisher, Role, Storage};
use skillpin_core::byte_size;

use crate::markup::Markup;
use crate::pages::invitations;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, section, strong};
use crate::parts::form::{Choice, Field, Form, inline, inline_select};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

/// `links` is `Some` if the viewer may manage the members.
pub fn members(
    visit: &Visit,
    publisher: &Publisher,
    members: &Paged<Member>,
    links: Option<&Paged<Invitation>>,
) -> Page {
    let (path, invite) =
        (paths::team(&publisher.name, "members"), paths::team(&publisher.name, "invitations"));
    let empty = "Only the operator can act for this publisher. Invite an owner.";
    let list = List { path: &path, cursor: "cursor", empty }.of(members, |member| {
        let actions = match links {
            Some(_) => controls(visit, &path, member),
            None => vec![badge(Badge::new(Tone::Plain, member.role.id()))],
        };
        let by_group = member.group_role.map(|role| format!(" · {} through a group", role.id()));
        record(
            strong(&member.account),
            markup! { "Joined " {date(&member.joined_at)} {by_group} },
            actions,
        )
    });
    let main = markup! {
        {section("Members", list)} {links.map(|links| invitations::unused(&path, &invite, links))}
    };
    let side = markup! {
        {links.map(|_| section("Invite someone", invitation_form(visit, &invite)))}
        {links.map(|_| section("About", about_form(visit, publisher)))}
        {links.map(|_| section("New skills", default_form(visit, publisher)))}
        {links.map(|_| section("New versions", versions_form(visit, publisher)))}
        {publisher.storage.map(|it| section("Storage", storage(visit, &publisher.name, it)))}
    };
    super::frame(visit, publisher, "Members", columns(main, side))
}

fn controls(visit: &Visit, path: &str, Member { account, role, .. }: &Member) -> Vec<Markup> {
    let roles = Role::ALL.iter().map(|role| (role.id().into(), describe(*role).0.into())).collect();
    let select = inline_select("role", &format!("Role of {account}"), roles, role.id());
    let (action, subject) = (format!("{path}/{account}"), format!("the role of {account}"));
    let change = if visit.viewer.as_ref().is_some_and(|viewer| viewer.name == *account) {
        Form::new(visit, action)
            .with(markup! { <p>{select}</p> })
            .with(hint("With a lower role you can no longer manage members, and only another owner can undo that."))
            .confirm("Change", &subject, "Change my own role")
    } else {
        inline(&action, Some(select), "Save", &subject)
    };
    vec![
        change,
        Form::new(visit, format!("{path}/{account}/remove"))
            .with(hint("They lose this publisher's skills, their own grants to them, and what was granted to its members."))
            .confirm("Remove", account, &format!("Remove {account}")),
    ]
}

fn describe(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Reader => ("Reader", "Reads every skill of this publisher."),
        Role::Publisher => ("Publisher", "Also publishes, deletes and grants access."),
        Role::Owner => ("Owner", "Also invites and removes members."),
    }
}

fn invitation_form(visit: &Visit, action: &str) -> Markup {
    let choice = |role: &Role| {
        let (label, meaning) = describe(*role);
        Choice { value: role.id(), label, meaning, checked: *role == Role::Reader }
    };
    let roles = Role::ALL.iter().map(choice).collect();
    invitations::make_link(Form::new(visit, action).choices(
        Field("role", "Role", ""),
        "radio",
        roles,
    ))
}

fn about_form(visit: &Visit, publisher: &Publisher) -> Markup {
    let field = Field("description", "Description", "Anyone can read it on this publisher's page.");
    let now = publisher.description.as_deref().unwrap_or_default();
    let form = Form::new(visit, paths::team(&publisher.name, "settings"));
    form.area(field, now).was(field.0, now).submit("Set the description")
}

fn default_form(visit: &Visit, publisher: &Publisher) -> Markup {
    let level = publisher.default_access.unwrap_or_default();
    let field = Field("default_access", "Access, unless a publish says otherwise", "");
    Form::new(visit, paths::team(&publisher.name, "settings"))
        .access(field, level, visit.widest_access())
        .submit("Set the default")
}

fn versions_form(visit: &Visit, publisher: &Publisher) -> Markup {
    let review = [
        ("Not required", "An upload is published at once."),
        ("Required", "An upload waits, unseen, until another person approves it."),
    ];
    let provenance = [
        ("Those who may download it", "For an open skill, that is anyone."),
        ("Anyone who sees the listing", "It names the account, the repository and the commit."),
    ];
    Form::new(visit, paths::team(&publisher.name, "settings"))
        .switch(
            Field("require_review", "Review", ""),
            publisher.require_review == Some(true),
            review,
        )
        .switch(
            Field("show_provenance", "Who sees where a version is from", ""),
            publisher.show_provenance == Some(true),
            provenance,
        )
        .submit("Set the rules")
}

fn storage(visit: &Visit, publisher: &str, Storage { used, quota }: Storage) -> Markup {
    let field = Field("mebibytes", "Quota in MiB", "Leave it empty for this store's default.");
    let form = visit.is_operator().then(|| {
        let mebibytes = (quota >> 20).to_string();
        Form::new(visit, paths::team(publisher, "quota"))
            .optional_line(field, &mebibytes)
            .was(field.0, &mebibytes)
            .submit("Set the quota")
    });
    markup! {
        <div class="stack tight">
            <meter aria-label="Storage used" value=used max=quota></meter>
            {hint(&format!("{} of {} used. Deleting a version frees its bytes.", byte_size(used), byte_size(quota)))}
        </div>
        {form}
    }
}
