//! Accounts, sessions, tokens and invitations.

use skillpin_api::{InvitationQuery, SignIn};

use crate::http::{Created, Json, Query, Route};
use crate::service::accounts::{self, Handover};
use crate::service::{audit, invitations, sessions, tokens};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api("GET /api/v1/me", "Tell who the caller is", async |cx, ()| {
            Ok(Json(cx.signed_in()?.viewer()))
        }),
        Route::api(
            "POST /api/v1/session",
            "Exchange a token for a cookie",
            async |cx, Json(SignIn { token })| sessions::sign_in(cx, &token).await.map(Json),
        )
        .public(),
        Route::api("DELETE /api/v1/session", "End the cookie's session", async |cx, ()| {
            sessions::sign_out(cx).await
        })
        .public(),
        Route::api("POST /api/v1/join", "Use an invitation, or sign up", async |cx, Json(join)| {
            accounts::join(cx, &join, Handover::Token).await.map(Json)
        })
        .public(),
        Route::api("GET /api/v1/accounts", "List the accounts", async |cx, Query(query)| {
            accounts::list(cx, &query).await.map(Json)
        }),
        Route::api(
            "PATCH /api/v1/accounts/{account}",
            "Disable or enable an account",
            async |cx, Json(update)| {
                accounts::update(cx, cx.param("account"), &update).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/sessions",
            "List the caller's sessions",
            async |cx, Query(query)| sessions::list(cx, &query).await.map(Json),
        ),
        Route::api("DELETE /api/v1/sessions/{id}", "End a session", async |cx, ()| {
            sessions::end(cx, cx.number("id")?).await
        }),
        Route::api(
            "GET /api/v1/audit",
            "List what the caller has done",
            async |cx, Query(query)| audit::own(cx, &query).await.map(Json),
        ),
        Route::api("GET /api/v1/tokens", "List the caller's tokens", async |cx, Query(query)| {
            tokens::list(cx, &query).await.map(Json)
        }),
        Route::api("POST /api/v1/tokens", "Make a token", async |cx, Json(wanted)| {
            tokens::create(cx, &wanted).await.map(Created)
        }),
        Route::api("DELETE /api/v1/tokens/{id}", "Revoke a token", async |cx, Query(how)| {
            tokens::revoke(cx, cx.number("id")?, how).await
        }),
        Route::api(
            "GET /api/v1/invitations",
            "List the links that are still open",
            async |cx, Query(InvitationQuery { publisher, page })| {
                invitations::list(cx, publisher.as_deref(), &page).await.map(Json)
            },
        ),
        Route::api("POST /api/v1/invitations", "Make a one-time link", async |cx, Json(wanted)| {
            invitations::create(cx, &wanted).await.map(Created)
        }),
        Route::api("DELETE /api/v1/invitations/{id}", "Withdraw a link", async |cx, ()| {
            invitations::revoke(cx, cx.number("id")?).await
        }),
    ]
}
