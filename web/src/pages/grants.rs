//! Lists of grants, and the form that makes one.

use skillpin_api::{Grant, Grantee, Page as Paged, SetGrant};

use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, link, strong, text};
use crate::parts::form::{Field, inline};
use crate::parts::list::{List, record};
use crate::paths;

pub const GRANTEE: Field<'static> =
    Field("to", "To", "An account, such as ada, or all members of a publisher, such as @acme.");

/// `actions` is the path of the skill's grants.
pub fn of_skill(actions: &str, grant: &Grant) -> Markup {
    let versions = grant.version.map_or("All versions".into(), |it| format!("Only version {it}"));
    let (covers, revoke) =
        (badge(Badge::new(Tone::Plain, versions)), format!("{actions}/{}/revoke", grant.id));
    entry(&grant.to, covers, [&grant.granted_by, &grant.created_at], &revoke, "")
}

pub fn of_sets(list: &List<'_>, grants: &Paged<SetGrant>) -> Markup {
    list.of(grants, |SetGrant { id, to, covers, granted_by, created_at }| {
        let shown = match covers.set {
            Some(_) => link(&paths::set(covers), &covers.to_string()),
            None => badge(Badge::new(Tone::Plain, format!("All skills of {covers}"))),
        };
        let revoke = paths::team(&covers.publisher, format_args!("grants/{id}/revoke"));
        entry(to, shown, [granted_by, created_at], &revoke, &format!(" for {covers}"))
    })
}

fn entry(
    to: &Grantee,
    covers: Markup,
    [by, at]: [&String; 2],
    revoke: &str,
    scope: &str,
) -> Markup {
    let holder = match to {
        Grantee::Account(name) => name.clone(),
        Grantee::Publisher(name) => format!("Members of @{name}"),
    };
    record(
        markup! { {strong(&holder)} {covers} },
        markup! { {text(format!("Granted by {by} · "))} {date(at)} },
        vec![inline(revoke, None, "Revoke", &format!("the grant to {to}{scope}"))],
    )
}
