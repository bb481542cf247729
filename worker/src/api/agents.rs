//! The caller's agents, their skills and their traces.

use skillpin_api::NewLinks;

use super::skill;
use crate::http::{Created, Json, Query, Route};
use crate::service::agents;

pub fn routes() -> Vec<Route> {
    vec![
        Route::api("GET /api/v1/agents", "List the caller's agents", async |cx, Query(query)| {
            agents::list(cx, &query).await.map(Json)
        }),
        Route::api("POST /api/v1/agents", "Make an agent", async |cx, Json(wanted)| {
            agents::create(cx, &wanted).await.map(Created)
        }),
        Route::api("GET /api/v1/agents/{agent}", "Read an agent", async |cx, ()| {
            agents::get(cx, cx.param("agent")).await.map(Json)
        }),
        Route::api("DELETE /api/v1/agents/{agent}", "Delete an agent", async |cx, ()| {
            agents::delete(cx, cx.param("agent")).await
        }),
        Route::api(
            "POST /api/v1/agents/{agent}/token",
            "Replace an agent's token",
            async |cx, ()| agents::renew_token(cx, cx.param("agent")).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/agents/{agent}/skills",
            "Give an agent a skill, or move its pin",
            async |cx, Json(wanted)| agents::link(cx, cx.param("agent"), &wanted).await.map(Json),
        ),
        Route::api(
            "PUT /api/v1/agents/{agent}/skills",
            "Set all of an agent's skills",
            async |cx, Json(NewLinks { skills })| {
                agents::relink(cx, cx.param("agent"), &skills).await.map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/agents/{agent}/skills/{publisher}/{name}",
            "Take a skill from an agent",
            async |cx, ()| agents::unlink(cx, cx.param("agent"), &skill(cx)).await,
        ),
        Route::api(
            "GET /api/v1/agents/{agent}/loads",
            "Read an agent's trace",
            async |cx, Query(query)| agents::loads(cx, cx.param("agent"), &query).await.map(Json),
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/agents",
            "Count the agents that load a skill",
            async |cx, ()| agents::usage(cx, &skill(cx)).await.map(Json),
        ),
    ]
}
