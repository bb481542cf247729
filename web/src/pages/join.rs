//! Making an account, joining a publisher, and recovering a sign-in.

use leptos::prelude::*;
use skillpin_api::{Invitation, Role};

use crate::parts::block::{hint, intro, link, moment};
use crate::parts::form::{Field, Form};
use crate::parts::layout::narrow;
use crate::{Page, Visit, paths};

const NAME: Field = Field(
    "name",
    "Your account's name",
    "Lower-case letters, digits and hyphens, such as ada-lovelace.",
);

pub fn sign_up(visit: &Visit) -> Page {
    let title = "Make an account";
    let intro = intro(title, "With one, you can ask for access to skills and publish your own.");
    let form = Form::new(visit, paths::JOIN).line(NAME).submit("Make the account");
    Page::new(title, narrow(visit, intro, form))
}

/// The invitation page. A GET does not consume the link, so a chat app's link preview cannot use it
/// up.
pub fn invitation(visit: &Visit, invitation: &Invitation) -> Page {
    let from = &invitation.invited_by;
    let form = Form::new(visit, &visit.path);
    let (title, lead, form) = match (&invitation.account, &invitation.publisher) {
        (Some(account), _) => (
            format!("Sign in as {account}"),
            format!("{from} made this link to let you back into your account."),
            form.with(hint("You will get a new token to keep. Your old tokens, sign-ins and agents' tokens end.")).submit("Sign in"),
        ),
        (None, Some(publisher)) => {
            let role = invitation.role.unwrap_or(Role::Reader).id();
            let form = match &visit.viewer {
                Some(viewer) => form.submit(&format!("Join as {}", viewer.name)),
                None => markup! {
                    {form.line(NAME).submit("Make the account and join")}
                    <p class="hint">
                        "Have an account? " {link(&visit.sign_in(), "Sign in")} " to join with it."
                    </p>
                },
            };
            (
                format!("Join @{publisher}"),
                format!("{from} invites you, in the role of {role}."),
                form,
            )
        }
        (None, None) => (
            "Make an account".to_owned(),
            format!("{from} invites you to this store."),
            form.line(NAME).submit("Make the account"),
        ),
    };
    let content = markup! {
        {form}
        <p class="hint">"This link works once, until " {moment(&invitation.expires_at)} "."</p>
    };
    Page::new(&title, narrow(visit, intro(&title, &lead), content))
}

/// Shows a new or recovered account its token, with a link to `onward`.
pub fn welcome(visit: &Visit, account: &str, onward: &str) -> Page {
    let title = format!("Welcome, {account}");
    let lead = "You are signed in. There is no password: keep this token in a password manager.";
    let content = markup! { <p><a class="button primary" href=onward>"Continue"</a></p> };
    Page::new(&title, narrow(visit, intro(&title, lead), content))
}
