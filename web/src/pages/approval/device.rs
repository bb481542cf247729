//! Approving a `skillpin login`.

use leptos::prelude::*;
use skillpin_api::DeviceLogin;

use crate::parts::badge::Tone;
use crate::parts::block::{facts, intro, link, moment, notice, text};
use crate::parts::form::{Choice, Field, Form};
use crate::parts::layout::narrow;
use crate::text::revealed;
use crate::{FormResult, Page, Visit, paths};

const TITLE: &str = "Approve a login";

/// Asks for the code. After an answer, it shows only how that went.
pub fn enter_code(visit: &Visit, typed: &str) -> Page {
    let content = if matches!(visit.outcome, Some(FormResult::Done(_))) {
        markup! { <p class="hint">"Each approved login is one of " {link(paths::TOKENS, "your tokens")} "."</p> }
    } else {
        markup! {
            <form class="panel stack" method="get" action=paths::DEVICE>
                <div class="field">
                    <label for="user-code">"The code in your terminal"</label>
                    <input
                        id="user-code"
                        name="user_code"
                        value=typed
                        autocomplete="off"
                        autocapitalize="characters"
                        spellcheck="false"
                        required
                    />
                </div>
                <p><button class="button primary">"Continue"</button></p>
            </form>
        }
    };
    Page::new(TITLE, narrow(visit, intro(TITLE, "Let the skillpin command act as you."), content))
}

pub fn device(visit: &Visit, login: &DeviceLogin) -> Page {
    let account = visit.viewer.as_ref().map_or("you", |viewer| &viewer.name);
    let lead = format!("A program asks for a token that acts as {account}.");
    let warning = login.is_elsewhere.then(|| {
        notice(
            Tone::Warn,
            "The request came from another address than this browser's. Expect that only if you ran \
             the command on another machine or network.",
        )
    });
    let about = facts(vec![
        ("It calls itself", markup! { <bdi>{revealed(&login.name)}</bdi> }),
        ("It asked from", text(login.address.as_deref().unwrap_or("an unknown address"))),
        (
            "The token expires",
            login.token_expires_at.as_deref().map_or_else(|| text("never"), moment),
        ),
    ]);
    let mine = Choice {
        value: "true",
        label: "I ran skillpin login, and my terminal shows this code",
        meaning: "If someone sent you the link or the code, deny it: they would get your access.",
        checked: false,
    };
    let form = Form::new(visit, paths::device(&login.user_code))
        .with(markup! { <p class="user-code">{login.user_code.as_str()}</p> {about} })
        .scopes(&login.scopes, &login.scopes)
        .choices(Field("confirmed", "Is it yours?", ""), "checkbox", vec![mine])
        .submit_or_deny("Approve");
    Page::new(TITLE, narrow(visit, intro(TITLE, &lead), markup! { {warning} {form} }))
}
