//! The site's routes. A handler calls the same services as the API, and `skillpin_web` renders.

mod account;
mod agent;
mod approval;
mod audit;
mod ci;
mod form;
mod handler;
mod provider;
mod public;
mod publisher;
mod resume;
mod reviews;
mod sets;
mod sharing;
mod skill;
mod webhooks;
mod welcome;

use skillpin_web::paths;

pub use self::handler::{error_page, visit};
use self::handler::{form, page};
pub use self::resume::{RESUMED, sign_in_first};
use crate::http::Route;

/// Each `form` names its action, then the page to render again if the action fails.
pub fn routes() -> Vec<Route> {
    vec![
        page(paths::CATALOG, public::catalog),
        page(paths::VALIDATE, public::validate),
        page(paths::EMBED, public::embed),
        page(paths::RULES, public::rules),
        page("/rules/{rule}", public::rule),
        //
        page(paths::SIGN_IN, welcome::sign_in_page).before_sign_in(),
        form(paths::SIGN_IN, welcome::sign_in, welcome::sign_in_page).before_sign_in(),
        form(paths::SIGN_OUT, welcome::sign_out, public::catalog).before_sign_in(),
        page("/sign-in/{provider}", provider::begin).before_sign_in(),
        page("/sign-in/{provider}/callback", provider::callback).before_sign_in(),
        page("/sign-in/{provider}/new", provider::newcomer).before_sign_in(),
        form("/sign-in/{provider}/new", provider::settle, provider::newcomer).before_sign_in(),
        page(paths::JOIN, welcome::sign_up_page).before_sign_in(),
        form(paths::JOIN, welcome::sign_up, welcome::sign_up_page).before_sign_in(),
        page("/join/{secret}", welcome::invitation).before_sign_in(),
        form("/join/{secret}", welcome::accept, welcome::invitation).before_sign_in(),
        //
        page(paths::ACCOUNT, account::publishers),
        form(paths::PUBLISHERS, account::make_publisher, account::publishers),
        page(paths::TOKENS, account::tokens),
        form(paths::TOKENS, account::make_token, account::tokens),
        form("/account/tokens/{id}/revoke", account::revoke_token, account::tokens),
        form("/account/sessions/{id}/end", account::end_session, account::tokens),
        page(paths::SENT_REQUESTS, account::requests),
        page(paths::ACTIVITY, audit::own),
        page(paths::AUDIT, audit::of_registry),
        page(paths::PEOPLE, account::people),
        form("/account/people/accounts/{account}", account::set_disabled, account::people),
        form("/account/people/identities/{id}/unlink", account::unlink, account::people),
        form("/account/people/invitations", account::invite, account::people),
        form("/account/people/invitations/{id}/withdraw", account::withdraw, account::people),
        //
        page(paths::DEVICE, approval::device),
        form(paths::DEVICE, approval::answer_device, approval::device),
        page(paths::AUTHORIZE, approval::client),
        form(paths::AUTHORIZE, approval::answer_client, approval::client),
        //
        page(paths::AGENTS, agent::list),
        form(paths::AGENTS, agent::make, agent::list),
        page("/agents/{agent}", agent::skills),
        page("/agents/{agent}/skills/{publisher}/{name}", agent::review),
        form("/agents/{agent}/skills/{publisher}/{name}", agent::link, agent::skills),
        form("/agents/{agent}/skills/{publisher}/{name}/remove", agent::unlink, agent::skills),
        page("/agents/{agent}/connect", agent::connect),
        form("/agents/{agent}/connections/{id}/revoke", agent::disconnect, agent::connect),
        page("/agents/{agent}/trace", agent::trace),
        page("/agents/{agent}/settings", agent::settings),
        form("/agents/{agent}/token", agent::renew_token, agent::connect),
        form("/agents/{agent}/move", agent::hand_over, agent::settings),
        form("/agents/{agent}/delete", agent::delete, agent::settings),
        //
        page("/@{publisher}", publisher::skills),
        page("/publishers/{publisher}/members", publisher::members),
        form("/publishers/{publisher}/members/{account}", publisher::set_role, publisher::members),
        form(
            "/publishers/{publisher}/members/{account}/remove",
            publisher::remove,
            publisher::members,
        ),
        form("/publishers/{publisher}/invitations", publisher::invite, publisher::members),
        form(
            "/publishers/{publisher}/invitations/{id}/withdraw",
            publisher::withdraw,
            publisher::members,
        ),
        form("/publishers/{publisher}/settings", publisher::configure, publisher::members),
        form("/publishers/{publisher}/quota", publisher::set_quota, publisher::members),
        page("/publishers/{publisher}/ci", ci::list),
        form("/publishers/{publisher}/ci", ci::make, ci::list),
        form("/publishers/{publisher}/ci/{identity}/remove", ci::remove, ci::list),
        page("/publishers/{publisher}/requests", sharing::inbox),
        form(
            "/publishers/{publisher}/requests/{id}/grant",
            sharing::grant_in_inbox,
            sharing::inbox,
        ),
        form(
            "/publishers/{publisher}/requests/{id}/decline",
            sharing::decline_in_inbox,
            sharing::inbox,
        ),
        page("/publishers/{publisher}/audit", audit::of_publisher),
        page("/publishers/{publisher}/agents", agent::of_publisher),
        form("/publishers/{publisher}/agents", agent::make, agent::of_publisher),
        //
        page("/publishers/{publisher}/reviews", reviews::list),
        page("/reviews/{id}", reviews::show),
        page("/reviews/{id}/files", reviews::file),
        form("/reviews/{id}/approve", reviews::approve, reviews::show),
        form("/reviews/{id}/reject", reviews::reject, reviews::show),
        form("/reviews/{id}/withdraw", reviews::withdraw, reviews::show),
        //
        page("/publishers/{publisher}/webhooks", webhooks::list),
        form("/publishers/{publisher}/webhooks", webhooks::make, webhooks::list),
        page("/publishers/{publisher}/webhooks/{id}", webhooks::show),
        form(
            "/publishers/{publisher}/webhooks/{id}/secret",
            webhooks::renew_secret,
            webhooks::show,
        ),
        form("/publishers/{publisher}/webhooks/{id}/delete", webhooks::delete, webhooks::show),
        form("/publishers/{publisher}/webhooks/{id}/ping", webhooks::ping, webhooks::show),
        form(
            "/publishers/{publisher}/webhooks/{id}/deliveries/{delivery}/redeliver",
            webhooks::redeliver,
            webhooks::show,
        ),
        //
        page("/publishers/{publisher}/sets", sets::list),
        form("/publishers/{publisher}/sets", sets::make, sets::list),
        page("/@{publisher}/+{set}", sets::show),
        form("/publishers/{publisher}/sets/{set}/skills", sets::link, sets::show),
        form("/publishers/{publisher}/sets/{set}/skills/{skill}/remove", sets::unlink, sets::show),
        form("/publishers/{publisher}/sets/{set}/grants", sets::grant, sets::show),
        form("/publishers/{publisher}/sets/{set}/delete", sets::delete, sets::show),
        page("/publishers/{publisher}/grants", sets::grants),
        form("/publishers/{publisher}/grants", sets::grant, sets::grants),
        form("/publishers/{publisher}/grants/{id}/revoke", sets::revoke, sets::grants),
        //
        page("/@{publisher}/{name}", skill::overview),
        page("/@{publisher}/{name}/files", skill::files),
        page("/@{publisher}/{name}/diff", skill::diff),
        page("/@{publisher}/{name}/fetches", skill::fetches),
        page("/@{publisher}/{name}/settings", skill::settings),
        form("/@{publisher}/{name}/settings", skill::save, skill::settings),
        form("/@{publisher}/{name}/binding", skill::bind, skill::settings),
        form("/@{publisher}/{name}/versions/{version}/access", skill::release, skill::settings),
        form("/@{publisher}/{name}/versions/{version}/yank", skill::yank, skill::settings),
        form("/@{publisher}/{name}/versions/{version}/restore", skill::restore, skill::settings),
        form(
            "/@{publisher}/{name}/versions/{version}/delete",
            skill::delete_version,
            skill::settings,
        ),
        form("/@{publisher}/{name}/delete", skill::delete, skill::settings),
        //
        form("/@{publisher}/{name}/request", sharing::request, skill::overview),
        page("/@{publisher}/{name}/access", sharing::access),
        form("/@{publisher}/{name}/requests/{id}/grant", sharing::grant_request, sharing::access),
        form(
            "/@{publisher}/{name}/requests/{id}/decline",
            sharing::decline_request,
            sharing::access,
        ),
        form("/@{publisher}/{name}/grants", sharing::grant, sharing::access),
        form("/@{publisher}/{name}/grants/{id}/revoke", sharing::revoke, sharing::access),
    ]
}
