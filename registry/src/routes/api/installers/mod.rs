//! The indexes that third-party installers read.

mod discovery;
mod marketplace;

use http::header::CACHE_CONTROL;
use serde_json::{Value, json};
use skillpin_core::Digest;
use skillpin_core::limits::SKILL_FILES;

use super::packages::{describe_file, send_file};
use crate::auth::{Permit, Permits};
use crate::error::{Error, Result};
use crate::http::{Json, Reply, Request, Route};
use crate::model::{AgentRef, SkillRef, handle};
use crate::service::agents::SkillSet;
use crate::service::offers::{self, Offer};

/// The three discovery routes under the path `$base`. `$offers` returns the skills to list.
macro_rules! discovery {
    ($base:literal, $what:literal, $offers:expr) => {
        [
            Route::api(
                concat!("GET ", $base, "/.well-known/agent-skills/index.json"),
                concat!("Discover ", $what),
                async |req, ()| Ok(Json(discovery::index(req.origin(), &$offers(req).await?))),
            ),
            Route::api(
                concat!("GET ", $base, "/.well-known/skills/index.json"),
                concat!("Discover ", $what, ", in the 0.1 form"),
                async |req, ()| v01_index(req, &$offers(req).await?).await.map(Json),
            ),
            Route::api(
                concat!("GET ", $base, "/.well-known/skills/{skill}/{*path}"),
                concat!("Fetch a file of ", $what),
                async |req, ()| v01_file(req, &$offers(req).await?).await,
            )
            .with_openapi(describe_file),
        ]
    };
}

pub fn routes() -> Vec<Route> {
    let discovery = [
        discovery!("", "the featured skills", offers::featured),
        discovery!("/@{publisher}", "a publisher's open skills", of_publisher),
        discovery!("/@{publisher}/{name}", "an open skill, or name@N for a pin", of_skill),
    ];
    let mut routes: Vec<_> = discovery.into_iter().flatten().map(Route::public).collect();
    routes.extend([
        Route::api(
            "GET /@{publisher}/marketplace.json",
            "Fetch a publisher's skills as a Claude Code marketplace",
            publishers_marketplace,
        )
        .public(),
        Route::api(
            "GET /api/v1/agents/{agent}/marketplace.json",
            "Fetch an agent's skills as a Claude Code marketplace",
            agents_marketplace,
        )
        .for_agents(),
    ]);
    routes
}

/// Returns a publisher's open skills, or just the one named if the request is for a file.
async fn of_publisher(req: &Request) -> Result<Vec<Offer>> {
    let publisher = req.param("publisher");
    match req.optional_param("skill") {
        Some(name) => Ok(vec![offers::of_skill(req, &SkillRef::new(publisher, name), None).await?]),
        None => offers::of_publisher(req, None, publisher).await,
    }
}

async fn of_skill(req: &Request) -> Result<Vec<Offer>> {
    let (skill, version) = SkillRef::with_version(req.param("publisher"), req.param("name"))?;
    Ok(vec![offers::of_skill(req, &skill, version).await?])
}

async fn v01_index(req: &Request, offers: &[Offer]) -> Result<Value> {
    let digests: Vec<_> = offers.iter().map(|offer| offer.release.digest).collect();
    let files = Permits::for_digests(req, &digests).await?.files(SKILL_FILES).await?;
    let entries = offers.iter().filter_map(|offer| {
        let paths: Vec<_> = files.get(&offer.release.digest)?.iter().map(|it| &*it.path).collect();
        discovery::v01_entry(offer, &paths)
    });
    Ok(json!({ "skills": entries.collect::<Vec<_>>() }))
}

/// Serves a file of the 0.1 index. The URL has no version, so caches must revalidate it.
async fn v01_file(req: &Request, offers: &[Offer]) -> Result<Reply> {
    let offer = offers.iter().find(|offer| offer.name == req.param("skill"));
    let Offer { publisher, name, release, .. } = offer.ok_or(Error::NotFound)?;
    let permit = Permit::for_digest(req, release.digest).await?;
    let permit = permit.of_skill(Some(SkillRef::new(publisher, name)));
    let fresh = if req.caller().is_some() { "private, no-store" } else { "private, no-cache" };
    Ok(send_file(req, &permit).await?.header(CACHE_CONTROL, fresh))
}

async fn publishers_marketplace(req: &Request, (): ()) -> Result<Json<Value>> {
    let publisher = handle(req.param("publisher"));
    let offers = offers::of_publisher(req, req.caller(), &publisher).await?;
    marketplace::of_publisher(req, &publisher, &offers).await.map(Json)
}

async fn agents_marketplace(req: &Request, (): ()) -> Result<Json<Value>> {
    let agent = req.param("agent");
    let offers: Vec<_> = SkillSet::of(req, agent).await?.all().map(Offer::from).collect();
    marketplace::of_agent(req, &AgentRef::new(agent).name, &offers).await.map(Json)
}

fn package_url(origin: &str, digest: Digest) -> String {
    format!("{origin}/packages/{}.zip", digest.hex())
}
