//! One-time links that have not been used.

use leptos::prelude::*;
use skillpin_api::{Invitation, Page as Paged};

use crate::markup::Markup;
use crate::parts::block::{moment, section, strong};
use crate::parts::form::{DAY_SECONDS, Field, Form, inline, lifetimes};
use crate::parts::list::{List, record};
use crate::text::revealed;

/// Lists the links on the page at `path`. Their withdraw forms post under `actions`.
pub fn unused(path: &str, actions: &str, invitations: &Paged<Invitation>) -> Markup {
    let list = List { path, cursor: "invitations", empty: "No link is waiting to be used." };
    let list = list.of(invitations, |invitation| {
        let purpose = purpose(invitation);
        let withdraw = format!("{actions}/{}/withdraw", invitation.id);
        record(
            markup! { {invitation.label.as_deref().map(|it| markup! { <strong dir="auto">{revealed(it)}</strong> })} {strong(&purpose)} },
            markup! {
                {format!("Made by {} · expires ", invitation.invited_by)}
                {moment(&invitation.expires_at)}
            },
            vec![inline(&withdraw, None, "Withdraw", &format!("the link: {purpose}"))],
        )
    });
    section("Unused links", list)
}

/// Finishes an invitation form with the expiry field and the submit button.
pub fn make_link(form: Form) -> Markup {
    let week = (7 * DAY_SECONDS).to_string();
    form.optional_line(Field("label", "Label", "Whom it is for. They do not see this."), "")
        .select(Field("expires_in", "Expires in", ""), lifetimes(&[1, 7, 30]), &week)
        .submit("Make the link")
}

fn purpose(invitation: &Invitation) -> String {
    match (&invitation.account, &invitation.publisher, invitation.role) {
        (Some(account), ..) => format!("Signs in as {account}"),
        (_, Some(publisher), Some(role)) => format!("Joins @{publisher} as {}", role.id()),
        _ => "Makes an account".to_owned(),
    }
}
