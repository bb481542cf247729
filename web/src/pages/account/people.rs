//! The operator's view of every account.

use skillpin_api::{Account, Invitation, Page as Paged, Viewer};

use crate::pages::invitations;
use crate::parts::block::{date, hint, section, strong};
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
    let list = list.of(accounts, |Account { name, created_at }| {
        let recover = (*name != viewer.name).then(|| {
            inline(
                &action,
                Some(hidden("account", name)),
                "Make a sign-in link",
                &format!("for {name}"),
            )
        });
        record(strong(name), markup! { "Joined " {date(created_at)} }, Vec::from_iter(recover))
    });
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
