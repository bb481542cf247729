//! From an upload to a version.
//!
//! The package is written to the bucket first, and one batch then makes the version, so no listing
//! ever lacks its bytes. That batch states what the plan assumed; if another request has changed it
//! meanwhile, the plan is made again.

mod commit;
mod gate;
mod plan;

use skillpin_api::{PublishOptions, Published};
use skillpin_core::limits::UPLOAD_BYTES;

pub(super) use self::commit::indexing;
use self::gate::Admitted;
use self::plan::Plan;
use super::names::new_handle;
use super::rate::{self, Action};
use super::{SkillRef, skills};
use crate::auth::{Power, open};
use crate::error::{Error, Result};
use crate::http::Cx;

const ATTEMPTS: usize = 4;

/// Publishes the body of the request.
pub async fn upload(cx: &Cx, publisher: &str, options: &PublishOptions) -> Result<Published> {
    let publisher = new_handle(publisher)?;
    cx.signed_in()?.require(Power::Publish, &publisher)?;
    rate::count(cx, Action::Upload).await?;
    let (body, mut lease) = cx.upload(UPLOAD_BYTES).await?;
    let admitted = gate::admit(body, &mut lease, options, &cx.settings().required_hosts)?;
    let skill = SkillRef::new(&publisher, admitted.name.as_str());
    for _ in 1..ATTEMPTS {
        match attempt(cx, &skill, &admitted, options).await {
            Err(Error::Conflict) => {}
            outcome => return outcome,
        }
    }
    attempt(cx, &skill, &admitted, options).await
}

async fn attempt(
    cx: &Cx,
    skill: &SkillRef,
    admitted: &Admitted,
    options: &PublishOptions,
) -> Result<Published> {
    let plan = Plan::make(cx, skill, admitted, options).await?;
    let version = if options.dry_run {
        plan.version
    } else if plan.creates {
        commit::version(cx, skill, admitted, &plan).await?
    } else {
        let mut batch = plan.after.saving(skill, &plan.before);
        batch.extend(options.access.map(|_| skills::releasing(skill, false, &[plan.version])));
        cx.db().batch(batch).await?;
        plan.version
    };
    if plan.after.access != plan.before.access {
        open::forget();
    }
    Ok(Published {
        publisher: skill.publisher.clone(),
        name: admitted.name.clone(),
        version,
        digest: admitted.package.digest(),
        access: plan.after.access,
        created: plan.creates,
        preview: options.dry_run.then(|| admitted.listing(skill, &plan, cx.now())),
        report: options.dry_run.then(|| admitted.report.clone()),
    })
}
