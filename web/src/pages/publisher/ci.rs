//! A publisher's CI identities.

use leptos::prelude::*;
use skillpin_api::{CiIdentity, Page as Paged, Publisher, Role};

use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, hint, moment, more, section, snippet, strong, text};
use crate::parts::form::{Choice, Field, Form};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::text::revealed;
use crate::{Page, Visit, paths};

pub fn ci(visit: &Visit, publisher: &Publisher, identities: &Paged<CiIdentity>) -> Page {
    let path = paths::team(&publisher.name, "ci");
    let owns = publisher.role == Some(Role::Owner);
    let empty = "None yet. With one, a job at GitHub or GitLab publishes with no stored secret.";
    let list = List { path: &path, cursor: "cursor", empty };
    let list = list.of(identities, |identity| entry(visit, &path, identity, owns));
    let main = markup! {
        {section("CI identities", list)} {section("In the job", recipes(&visit.origin, &publisher.name))}
    };
    let side = if owns { form(visit, &path) } else { hint("An owner can add one.") };
    super::frame(visit, publisher, "CI", columns(main, section("New CI identity", side)))
}

fn entry(visit: &Visit, path: &str, identity: &CiIdentity, owns: bool) -> Markup {
    let CiIdentity { name, role, repository, last_used_at, .. } = identity;
    let remove = owns.then(|| {
        Form::new(visit, format!("{path}/{name}/remove"))
            .with(hint("Its jobs lose access at once. What they published stays."))
            .confirm("Remove", name, &format!("Remove {name}"))
    });
    let used = last_used_at.as_deref().map_or_else(|| text("never"), moment);
    record(
        markup! { {strong(name)} {badge(Badge::new(Tone::Plain, role.id()))} },
        markup! { {repository.clone()} " · " <bdi>{revealed(&identity.jobs())}</bdi> " · last used " {used} },
        Vec::from_iter(remove),
    )
}

fn form(visit: &Visit, path: &str) -> Markup {
    let role = |role: Role, label, meaning| Choice {
        value: role.id(),
        label,
        meaning,
        checked: role == Role::Publisher,
    };
    let roles = vec![
        role(Role::Publisher, "Publish", "And read this publisher's skills."),
        role(Role::Reader, "Only read", "For jobs that install skills."),
    ];
    Form::new(visit, path)
        .line(Field("name", "Name", "Such as release. Versions and logs show it."))
        .line(Field("repository", "Repository", "Its address at GitHub or GitLab."))
        .choices(Field("role", "Its jobs may", ""), "radio", roles)
        .optional_line(
            Field(
                "workflow",
                "Workflow file",
                "Such as release.yml. Needed to publish from GitHub.",
            ),
            "",
        )
        .optional_line(
            Field(
                "ref",
                "Branch or ref",
                "Such as main or refs/tags/v*. Empty means any, so anyone who can push a branch.",
            ),
            "",
        )
        .optional_line(Field("environment", "Environment", "Empty means any."), "")
        .submit("Add the identity")
}

fn recipes(origin: &str, publisher: &str) -> Markup {
    let variables = format!("  SKILLPIN_REGISTRY: {origin}\n  SKILLPIN_PUBLISHER: \"{publisher}\"");
    let command = "skillpin publish . --replace";
    let github = format!("permissions:\n  contents: read\n  id-token: write\nenv:\n{variables}");
    let gitlab =
        format!("id_tokens:\n  SKILLPIN_ID_TOKEN:\n    aud: {origin}\nvariables:\n{variables}");
    markup! {
        <p>"Give the job these lines, and run " <code>{command}</code> " in it."</p>
        {more("GitHub Actions", snippet("the lines for GitHub Actions", &github))}
        {more("GitLab CI", snippet("the lines for GitLab CI", &gitlab))}
    }
}
