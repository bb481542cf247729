//! What other people's installers read.

mod discovery;
mod marketplace;

use serde_json::{Value, json};
use skillpin_core::Digest;
use skillpin_core::limits::SKILL_FILES;

use super::packages::{describe_file, send_file};
use crate::auth::{Permit, Permits};
use crate::error::{Error, Result};
use crate::http::{Cx, Json, Reply, Route};
use crate::service::agents::SkillSet;
use crate::service::offers::{self, Offer};
use crate::service::{SkillRef, handle};

/// The three discovery routes below one address. `offers` gives the skills that are there.
macro_rules! discovery {
    ($base:literal, $what:literal, $offers:expr) => {
        [
            Route::api(
                concat!("GET ", $base, "/.well-known/agent-skills/index.json"),
                concat!("Discover ", $what),
                async |cx, ()| Ok(Json(discovery::index(cx.origin(), &$offers(cx).await?))),
            ),
            Route::api(
                concat!("GET ", $base, "/.well-known/skills/index.json"),
                concat!("Discover ", $what, ", in the 0.1 form"),
                async |cx, ()| old_index(cx, &$offers(cx).await?).await.map(Json),
            ),
            Route::api(
                concat!("GET ", $base, "/.well-known/skills/{skill}/{*path}"),
                concat!("Fetch a file of ", $what),
                async |cx, ()| old_file(cx, &$offers(cx).await?).await,
            )
            .noting(describe_file),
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

/// A request for a file needs only its own skill.
async fn of_publisher(cx: &Cx) -> Result<Vec<Offer>> {
    let publisher = cx.param("publisher");
    match cx.optional_param("skill") {
        Some(name) => Ok(vec![offers::of_skill(cx, &SkillRef::new(publisher, name), None).await?]),
        None => offers::of_publisher(cx, None, publisher).await,
    }
}

async fn of_skill(cx: &Cx) -> Result<Vec<Offer>> {
    let (skill, version) = SkillRef::with_version(cx.param("publisher"), cx.param("name"))?;
    Ok(vec![offers::of_skill(cx, &skill, version).await?])
}

async fn old_index(cx: &Cx, offers: &[Offer]) -> Result<Value> {
    let digests: Vec<_> = offers.iter().map(|offer| offer.release.digest).collect();
    let files = Permits::for_digests(cx, &digests).await?.files(SKILL_FILES).await?;
    let entries = offers.iter().filter_map(|offer| {
        let paths: Vec<_> = files.get(&offer.release.digest)?.iter().map(|it| &*it.path).collect();
        discovery::old_entry(offer, &paths)
    });
    Ok(json!({ "skills": entries.collect::<Vec<_>>() }))
}

/// The address names no version, so a cache must ask again each time.
async fn old_file(cx: &Cx, offers: &[Offer]) -> Result<Reply> {
    let offer = offers.iter().find(|offer| offer.name == cx.param("skill"));
    let permit = Permit::for_digest(cx, offer.ok_or(Error::NotFound)?.release.digest).await?;
    let fresh = if cx.caller().is_some() { "private, no-store" } else { "private, no-cache" };
    Ok(send_file(cx, &permit).await?.header("Cache-Control", fresh))
}

async fn publishers_marketplace(cx: &Cx, (): ()) -> Result<Json<Value>> {
    let publisher = handle(cx.param("publisher"));
    let offers = offers::of_publisher(cx, cx.caller(), &publisher).await?;
    Ok(Json(marketplace::of_publisher(cx.origin(), &publisher, &offers)))
}

async fn agents_marketplace(cx: &Cx, (): ()) -> Result<Json<Value>> {
    let agent = handle(cx.param("agent"));
    let offers: Vec<_> = SkillSet::of(cx, &agent).await?.all().map(Offer::from).collect();
    Ok(Json(marketplace::of_agent(cx.origin(), &cx.signed_in()?.name, &agent, &offers)))
}

fn package_url(origin: &str, digest: Digest) -> String {
    format!("{origin}/packages/{}.zip", digest.hex())
}
