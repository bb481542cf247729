//! Accounts, sessions, tokens and invitations.

use skillpin_api::{InvitationQuery, SignIn};

use crate::http::{Created, Json, Query, Route};
use crate::service::join::{self, CredentialsToIssue};
use crate::service::{accounts, identities, invitations, sessions, tokens};

pub fn routes() -> Vec<Route> {
    vec![
        Route::api("GET /api/v1/me", "Tell who the caller is", async |req, ()| {
            Ok(Json(req.signed_in()?.viewer(req.settings())))
        }),
        Route::api(
            "POST /api/v1/session",
            "Exchange a token for a cookie",
            async |req, Json(SignIn { token })| {
                let (viewer, session) = sessions::sign_in(req, &token).await?;
                req.set_session(Some(session));
                Ok(Json(viewer))
            },
        )
        .before_sign_in(),
        Route::api("DELETE /api/v1/session", "End the cookie's session", async |req, ()| {
            sessions::sign_out(req).await.map(|()| req.set_session(None))
        })
        .before_sign_in(),
        Route::api(
            "POST /api/v1/join",
            "Use an invitation, or sign up",
            async |req, Json(wanted)| {
                Ok(Json(join::join(req, &wanted, CredentialsToIssue::Token).await?.0))
            },
        )
        .before_sign_in(),
        Route::api("GET /api/v1/accounts", "List the accounts", async |req, Query(query)| {
            accounts::list(req, &query).await.map(Json)
        }),
        Route::api(
            "PATCH /api/v1/accounts/{account}",
            "Disable or enable an account",
            async |req, Json(update)| {
                accounts::update(req, req.param("account"), &update).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/identities",
            "List the caller's identities at providers",
            async |req, Query(query)| identities::list(req, &query).await.map(Json),
        ),
        Route::api("DELETE /api/v1/identities/{id}", "Unlink an identity", async |req, ()| {
            identities::unlink(req, req.number("id")?).await
        }),
        Route::api(
            "GET /api/v1/sessions",
            "List the caller's sessions",
            async |req, Query(query)| sessions::list(req, &query).await.map(Json),
        ),
        Route::api("DELETE /api/v1/sessions/{id}", "End a session", async |req, ()| {
            sessions::end(req, req.number("id")?).await
        }),
        Route::api("GET /api/v1/tokens", "List the caller's tokens", async |req, Query(query)| {
            tokens::list(req, &query).await.map(Json)
        }),
        Route::api("POST /api/v1/tokens", "Make a token", async |req, Json(wanted)| {
            tokens::create(req, &wanted).await.map(Created)
        }),
        Route::api("DELETE /api/v1/tokens/{id}", "Revoke a token", async |req, Query(how)| {
            tokens::revoke(req, req.number("id")?, how).await
        }),
        Route::api(
            "GET /api/v1/invitations",
            "List the links that are still open",
            async |req, Query(InvitationQuery { publisher, page })| {
                invitations::list(req, publisher.as_deref(), &page).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/invitations",
            "Make a one-time link",
            async |req, Json(wanted)| invitations::create(req, &wanted).await.map(Created),
        ),
        Route::api("DELETE /api/v1/invitations/{id}", "Withdraw a link", async |req, ()| {
            invitations::revoke(req, req.number("id")?).await
        }),
    ]
}
