//! Making an account, joining a publisher, and recovering a sign-in.

use leptos::prelude::*;
use skillpin_api::{Invitation, Newcomer, Role};

use crate::parts::block::{hint, intro, link, moment, snippet};
use crate::parts::form::{Field, Form};
use crate::parts::layout::narrow;
use crate::text::revealed;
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
pub fn invitation(visit: &Visit, invitation: &Invitation, makes_accounts: bool) -> Page {
    let from = &invitation.invited_by;
    let form = Form::new(visit, &visit.path);
    let is_own = visit.viewer.as_ref().is_some_and(|viewer| viewer.name == *from);
    let (title, lead, form) = match (&invitation.account, &invitation.publisher) {
        _ if is_own => (
            "Your own link".to_owned(),
            "You made this link. It is still unused: send it to the person whom it is for.".to_owned(),
            snippet("the link", &visit.url(&visit.path)),
        ),
        (Some(account), _) => (
            format!("Sign in as {account}"),
            format!("{from} made this link to let you back into your account."),
            form.with(hint("You will get a new token to keep. Your old tokens, sign-ins and agents' tokens end.")).submit("Sign in"),
        ),
        (None, Some(publisher)) => {
            let role = invitation.role.unwrap_or(Role::Reader).id();
            let form = match visit.viewer.as_ref().filter(|viewer| !viewer.operator) {
                Some(viewer) => form.submit(&format!("Join as {}", viewer.name)),
                None if !makes_accounts => markup! {
                    <p><a class="button primary" href=visit.sign_in()>"Sign in to join"</a></p>
                },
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

/// For an identity that no account has: make one, or link it to the viewer's.
pub fn newcomer(visit: &Visit, newcomer: &Newcomer) -> Page {
    let Newcomer { provider, label, suggested_name, may_join } = newcomer;
    let form = || Form::new(visit, visit.here());
    let (title, form) = match visit.viewer.as_ref().filter(|viewer| !viewer.operator) {
        Some(viewer) => {
            let lasting = format!(
                "You can then sign in with it. The account and its tokens work only for as long as {provider} knows you, and only the operator can unlink it."
            );
            (
                "Link this identity",
                form().with(hint(&lasting)).submit(&format!("Link it to {}", viewer.name)),
            )
        }
        None => {
            let create = match may_join {
                true => form().suggested_line(NAME, suggested_name).submit("Make the account"),
                false => {
                    hint("This store takes new accounts by invitation. Ask its operator for one.")
                }
            };
            let sign_in = link(&paths::sign_in(&visit.here()), "Sign in to it");
            let content = markup! {
                {create}
                <p class="hint">"Have an account here already? " {sign_in} ", and link this identity."</p>
            };
            ("Welcome", content)
        }
    };
    let content = markup! {
        <p>{provider.clone()} " knows you as " <strong><bdi>{revealed(label)}</bdi></strong> "."</p> {form}
    };
    Page::new(title, narrow(visit, intro(title, "No account here has this identity yet."), content))
}

/// Shows a new or recovered account its token, with a link to `onward`.
pub fn welcome(visit: &Visit, account: &str, onward: &str) -> Page {
    let title = format!("Welcome, {account}");
    let lead = "You are signed in. There is no password: keep this token in a password manager.";
    let content = markup! { <p><a class="button primary" href=onward>"Continue"</a></p> };
    Page::new(&title, narrow(visit, intro(&title, lead), content))
}
