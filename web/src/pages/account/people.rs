//! The operator's view of every account.

use leptos::prelude::*;
use skillpin_api::{Account, Invitation, Page as Paged, Viewer};

use super::identities;
use crate::markup::{Markup, each};
use crate::pages::invitations;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, section, strong};
use crate::parts::form::{Form, hidden, inline};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

pub fn people(
    visit: &Visit,
    viewer: &Viewer,
    accounts: &Paged<Account>,
    links: &Paged<Invitation>,
) -> Page {
    let action = format!("{}/invitations", paths::PEOPLE);
    let list = List { path: paths::PEOPLE, cursor: "cursor", empty: "There is no account yet." };
    let list = list.of(accounts, |account| entry(visit, &action, account));
    let about = "It makes an account that belongs to no publisher. \
        To invite someone into one, go to its members.";
    let content = columns(
        markup! { {section("Accounts", list)} {invitations::unused(paths::PEOPLE, &action, links)} },
        section(
            "Invite someone",
            invitations::make_link(Form::new(visit, &action).with(hint(about))),
        ),
    );
    super::frame(visit, viewer, "People", content)
}

fn entry(
    visit: &Visit,
    invite: &str,
    Account { name, created_at, disabled_at, identities }: &Account,
) -> Markup {
    let update = format!("{}/accounts/{name}", paths::PEOPLE);
    let mut actions = match disabled_at {
        Some(_) => vec![inline(&update, Some(hidden("disabled", "false")), "Enable", name)],
        None => vec![
            inline(
                invite,
                Some(hidden("account", name)),
                "Make a sign-in link",
                &format!("for {name}"),
            ),
            Form::new(visit, update)
                .with(hidden("disabled", "true"))
                .with(hint(
                    "Its tokens, sessions, links and agents' tokens end at once, and for good.",
                ))
                .confirm("Disable", name, &format!("Disable {name}")),
        ],
    };
    actions.extend(identities.iter().map(|identity| {
        Form::new(visit, format!("{}/identities/{}/unlink", paths::PEOPLE, identity.id))
            .with(markup! { <p>{identities::name(identity)}</p> })
            .with(hint("It no longer signs in here, and its groups' roles end. If it has lapsed, the account's tokens end too."))
            .confirm("Unlink", &format!("{name} from {}", identity.issuer), "Unlink the identity")
    }));
    let identities = each(identities, |it| markup! { " · " {identities::name(it)} });
    let mark = disabled_at.as_ref().map(|_| badge(Badge::new(Tone::Bad, "Disabled")));
    record(
        markup! { {strong(name)} {mark} },
        markup! { "Joined " {date(created_at)} {identities} },
        actions,
    )
}
