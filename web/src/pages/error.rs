//! The error page.

use leptos::prelude::*;
use skillpin_api::Problem;

use crate::parts::block::intro;
use crate::{Page, Visit, paths};

pub fn error(visit: &Visit, problem: &Problem) -> Page {
    // A private skill looks like a missing one, so every 404 offers to sign in.
    let may_help = visit.viewer.is_none() && matches!(problem.status, 401 | 403 | 404);
    let sign_in =
        may_help.then(|| markup! { <a class="button" href=visit.sign_in()>"Sign in"</a> });
    // What is gone is a version, whose skill and publisher may still be there.
    let place = visit.path.strip_prefix("/@").filter(|_| problem.status == 410);
    let onward = place.and_then(|place| place.split_once('/')).map(|(publisher, rest)| {
        let versioned = rest.split_once('@').filter(|(name, _)| !name.contains('/'));
        let (path, label) = match versioned {
            Some((name, _)) => (paths::skill(publisher, name), "See the latest version"),
            None => (paths::publisher(publisher), "See the publisher's skills"),
        };
        markup! { <a class="button" href=path>{label}</a> }
    });
    let body = markup! {
        <div class="narrow stack">
            <p class="muted">{format!("Error {}", problem.status)}</p>
            {intro(&problem.title, &problem.detail)}
            <p class="row">
                <a class="button primary" href=paths::CATALOG>"Browse the skills"</a>
                {onward} {sign_in}
            </p>
        </div>
    };
    Page::new(&problem.title, body)
}
