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
    let body = markup! {
        <div class="narrow stack">
            <p class="muted">{format!("Error {}", problem.status)}</p>
            {intro(&problem.title, &problem.detail)}
            <p class="row">
                <a class="button primary" href=paths::CATALOG>"Browse the skills"</a>
                {sign_in}
            </p>
        </div>
    };
    Page::new(&problem.title, body)
}
