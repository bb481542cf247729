//! Agents, their skills and their traces. `{agent}` is `name`, or `name@publisher`.

use skillpin_api::NewLinks;

use super::skill;
use crate::http::{Created, Json, Query, Route};
use crate::service::agents;

pub fn routes() -> Vec<Route> {
    vec![
        Route::api("GET /api/v1/agents", "List the caller's agents", async |req, Query(query)| {
            agents::list(req, &query).await.map(Json)
        }),
        Route::api("POST /api/v1/agents", "Make an agent", async |req, Json(wanted)| {
            agents::create(req, &wanted).await.map(Created)
        }),
        Route::api("GET /api/v1/agents/{agent}", "Read an agent", async |req, ()| {
            agents::get(req, req.param("agent")).await.map(Json)
        }),
        Route::api("DELETE /api/v1/agents/{agent}", "Delete an agent", async |req, ()| {
            agents::delete(req, req.param("agent")).await
        }),
        Route::api(
            "POST /api/v1/agents/{agent}/token",
            "Replace an agent's token",
            async |req, ()| agents::renew_token(req, req.param("agent")).await.map(Json),
        ),
        Route::api(
            "POST /api/v1/agents/{agent}/move",
            "Give one's own agent to a publisher",
            async |req, Json(wanted)| {
                agents::hand_over(req, req.param("agent"), &wanted).await.map(Json)
            },
        ),
        Route::api(
            "POST /api/v1/agents/{agent}/skills",
            "Give an agent a skill, or move its pin",
            async |req, Json(wanted)| {
                agents::link(req, req.param("agent"), &wanted).await.map(Json)
            },
        ),
        Route::api(
            "PUT /api/v1/agents/{agent}/skills",
            "Set all of an agent's skills",
            async |req, Json(NewLinks { skills })| {
                agents::relink(req, req.param("agent"), &skills).await.map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/agents/{agent}/skills/{publisher}/{name}",
            "Take a skill from an agent",
            async |req, ()| agents::unlink(req, req.param("agent"), &skill(req)).await,
        ),
        Route::api(
            "GET /api/v1/agents/{agent}/loads",
            "Read an agent's trace",
            async |req, Query(query)| {
                agents::loads(req, req.param("agent"), &query).await.map(Json)
            },
        ),
        Route::api(
            "GET /api/v1/agents/{agent}/connections",
            "List the MCP clients that have signed in as an agent",
            async |req, Query(query)| {
                agents::connections(req, req.param("agent"), &query).await.map(Json)
            },
        ),
        Route::api(
            "DELETE /api/v1/agents/{agent}/connections/{id}",
            "Revoke an MCP client's connection",
            async |req, ()| agents::disconnect(req, req.param("agent"), req.number("id")?).await,
        ),
        Route::api(
            "GET /api/v1/skills/{publisher}/{name}/agents",
            "Count the agents that load a skill",
            async |req, ()| agents::usage(req, &skill(req)).await.map(Json),
        ),
    ]
}
