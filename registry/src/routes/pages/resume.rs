//! A form that is sent after its session has ended: sign in, and come back to it with its text.
//!
//! The form is never sent again by itself, since the page may have changed meanwhile.

use skillpin_api::Problem;
use skillpin_core::Digest;
use skillpin_web::{FormResult, Visit, pages, paths};

use super::form::Fields;
use crate::error::{Error, Result};
use crate::http::{Reply, Request};
use crate::service::drafts::Place;
use crate::service::registry;

/// The query parameter that makes a form's address show its page. It is always the last one.
pub const RESUMED: &str = "resumed";

/// The sign-in page, which leads back to the form.
pub async fn sign_in_first(req: &Request, mut visit: Visit) -> Reply {
    let (browser, fields) = (req.browser_or_new(), Fields::read(req).await.map(|it| it.0));
    // Two tabs may each have a draft for one form. The id goes into an address, so the browser's
    // secret keeps it from confirming a guess at the text.
    let id =
        Digest::of(format!("{}{fields:?}", serde_json::json!(browser.hash())).as_bytes()).hex();
    let place = Place { browser: &browser, path: &visit.path, id: &id };
    let detail = match async { place.keep(req, &fields?).await }.await {
        Ok(()) => {
            "Your session has ended, so nothing was changed. Sign in, and what you typed is still there."
        }
        Err(_) => "Your session has ended, so nothing was changed. Sign in, and try again.",
    };
    let next = paths::with_query(&visit.here(), &[(RESUMED, id)]);
    (visit.path, visit.query) = (paths::SIGN_IN.into(), String::new());
    visit.outcome = Some(refused(detail, Vec::new()));
    let html = visit.render(|visit| pages::sign_in(visit, &registry::info(req), &next));
    req.remember_browser(Reply::html(html).failed(&Error::Unauthorized), browser)
}

/// Makes `visit` that of the refused form.
pub async fn restore(req: &Request, mut visit: Visit) -> Result<Visit> {
    req.signed_in()?;
    let query = std::mem::take(&mut visit.query);
    let (own, id) = query.rsplit_once(&format!("{RESUMED}=")).unwrap_or_default();
    visit.query = own.trim_end_matches('&').into();
    let Some(browser) = req.browser() else { return Ok(visit) };
    let fields = Place { browser: &browser, path: &visit.path, id }.read(req).await?;
    let detail = "Nothing was changed, since your session had ended. Send the form again.";
    Ok(Visit { outcome: fields.map(|fields| refused(detail, fields)), ..visit })
}

fn refused(detail: &str, fields: Vec<(String, String)>) -> FormResult {
    let problem = Problem { detail: detail.into(), ..Error::Unauthorized.problem() };
    FormResult::Refused { problem: Box::new(problem), fields }
}
