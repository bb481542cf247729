//! An account's tokens.

use leptos::prelude::*;
use skillpin_api::{Page as Paged, Scope, Token, Viewer};

use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, moment, section, text};
use crate::parts::form::{Choice, DAY_SECONDS, Field, Form, lifetimes};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::text::revealed;
use crate::{Page, Visit, paths};

pub fn tokens(visit: &Visit, viewer: &Viewer, tokens: &Paged<Token>) -> Page {
    let empty = "You have no token. Make one for each program or machine that acts for you.";
    let list = List { path: paths::TOKENS, cursor: "cursor", empty };
    let list = list.of(tokens, |token| entry(visit, token));
    let content = columns(section("Your tokens", list), section("New token", form(visit, viewer)));
    super::frame(visit, viewer, "Tokens", content)
}

fn entry(visit: &Visit, token: &Token) -> Markup {
    let scopes = each(&token.scopes, |scope| badge(Badge::new(Tone::Plain, scope.id())));
    let used = token.last_used_at.as_deref().map_or_else(|| text("never"), moment);
    let expiry = token.expires_at.as_deref().map_or_else(|| text("never"), date);
    let revoke = Form::new(visit, format!("{}/{}/revoke", paths::TOKENS, token.id))
        .with(hint("It stops working at once, and so does every sign-in that was made with it."))
        .confirm("Revoke", &token.name, "Revoke the token");
    record(
        markup! { <strong dir="auto">{revealed(&token.name)}</strong> {scopes} },
        markup! { "Made " {date(&token.created_at)} " · last used " {used} " · expiry " {expiry} },
        vec![revoke],
    )
}

fn form(visit: &Visit, viewer: &Viewer) -> Markup {
    let choice = |scope: &Scope| {
        let (label, meaning) = match scope {
            Scope::Read => ("Read", "Fetch packages, see private listings and ask for access."),
            Scope::Publish => ("Publish", "Publish and yank versions, and change settings."),
            Scope::Manage => ("Manage", "Delete, grant, invite and make tokens."),
        };
        Choice { value: scope.id(), label, meaning, checked: *scope == Scope::Read }
    };
    let mut lifetimes = lifetimes(&[7, 30, 90, 365]);
    lifetimes.push((String::new(), "Never".into()));
    Form::new(visit, paths::TOKENS)
        .line(Field("name", "Name", "What it is for, such as laptop or CI."))
        .choices(
            Field("scope", "Scopes", ""),
            "checkbox",
            viewer.scopes.iter().map(choice).collect(),
        )
        .select(Field("expires_in", "Expires in", ""), lifetimes, &(90 * DAY_SECONDS).to_string())
        .submit("Make the token")
}
