//! An account's tokens and sessions.

use leptos::prelude::*;
use skillpin_api::{Page as Paged, Scope, Session, Token, Viewer};

use crate::format::count;
use crate::markup::{Markup, each};
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, moment, section, strong, text};
use crate::parts::form::{Choice, DAY_SECONDS, Field, Form, inline, lifetimes};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::text::revealed;
use crate::{FormResult, Page, Visit, paths};

/// `limit` is when the token that the viewer has signed in with expires.
pub fn tokens(
    visit: &Visit,
    viewer: &Viewer,
    tokens: &Paged<Token>,
    sessions: &Paged<Session>,
    identities: Option<Markup>,
    limit: Option<&str>,
) -> Page {
    let empty = "You have no token. Make one for each program or machine that acts for you.";
    let list = List { path: paths::TOKENS, cursor: "cursor", empty };
    let list = list.of(tokens, |token| entry(visit, token));
    let browsers =
        List { path: paths::TOKENS, cursor: "sessions", empty: "No browser is signed in." };
    let main = markup! {
        {section("Your tokens", list)} {section("Signed-in browsers", browsers.of(sessions, session))}
        {identities}
    };
    let content = columns(main, section("New token", form(visit, viewer, limit)));
    super::frame(visit, viewer, "Tokens", content)
}

fn entry(visit: &Visit, token: &Token) -> Markup {
    let scopes = each(&token.scopes, |scope| badge(Badge::new(Tone::Plain, scope.id())));
    let has_expired = token.expires_at.as_ref().is_some_and(|end| *end <= visit.now);
    let expired = has_expired.then(|| badge(Badge::new(Tone::Bad, "Expired")));
    let used = token.last_used_at.as_deref().map_or_else(|| text("never"), moment);
    let expiry = token.expires_at.as_deref().map_or_else(|| text("never"), date);
    record(
        markup! { <strong dir="auto">{revealed(&token.name)}</strong> {expired} {scopes} },
        markup! { "Made " {date(&token.created_at)} " · last used " {used} " · expiry " {expiry} },
        vec![revoke(visit, token)],
    )
}

fn revoke(visit: &Visit, token: &Token) -> Markup {
    let action = format!("{}/{}/revoke", paths::TOKENS, token.id);
    let was_stopped = visit.path == action
        && matches!(&visit.outcome, Some(FormResult::Refused { problem, .. }) if problem.code == "last_way_in");
    let mut form = Form::new(visit, action);
    let sessions = token.ends.sessions;
    let sessions = (sessions > 0).then(|| count(sessions.into(), "signed-in browser"));
    let made = token.ends.made();
    let ending =
        each(sessions.iter().chain(&made), |it| markup! { <li dir="auto">{revealed(it)}</li> });
    form = form.with(match ending.len() {
        0 => hint("It stops working at once."),
        _ => markup! { {hint("It stops working at once, and so does all that was made with it:")} <ul>{ending}</ul> },
    });
    if !made.is_empty() {
        let keep = Choice {
            value: "true",
            label: "Keep what it made",
            meaning: "Only if nobody else has had this token. Its own browsers are signed out all the same.",
            checked: false,
        };
        form =
            form.choices(Field("keep", "If you are only replacing it", ""), "checkbox", vec![keep]);
    }
    if was_stopped {
        let meaning = "Only the operator can give me such a token again.";
        let anyway = Choice { value: "true", label: "Revoke it anyway", meaning, checked: false };
        form =
            form.choices(Field("lock_out", "It is your last way in", ""), "checkbox", vec![anyway]);
    }
    form.confirm("Revoke", &token.name, "Revoke the token")
}

fn session(session: &Session) -> Markup {
    let name = if session.browser.is_empty() { "A browser" } else { &session.browser };
    let current = session.current.then(|| badge(Badge::new(Tone::Good, "This one")));
    let token =
        session.token.as_deref().map(|name| markup! { " with " <bdi>{revealed(name)}</bdi> });
    let end = format!("/account/sessions/{}/end", session.id);
    record(
        markup! { {strong(name)} {current} },
        markup! { "Signed in " {moment(&session.created_at)} {token} },
        Vec::from_iter(
            (!session.current)
                .then(|| inline(&end, None, "End", &format!("the session in {name}"))),
        ),
    )
}

fn form(visit: &Visit, viewer: &Viewer, limit: Option<&str>) -> Markup {
    let mut lifetimes = lifetimes(&[7, 30, 90, 365]);
    lifetimes.push((String::new(), "Never".into()));
    let limit = limit.map(|end| {
        markup! { <p class="hint">"It ends by " {moment(end)} ", as the token that you signed in with does."</p> }
    });
    Form::new(visit, paths::TOKENS)
        .line(Field("name", "Name", "What it is for, such as laptop or CI."))
        .scopes(&viewer.scopes, &[Scope::Read])
        .select(Field("expires_in", "Expires in", ""), lifetimes, &(90 * DAY_SECONDS).to_string())
        .with(markup! { {limit} })
        .submit("Make the token")
}
