//! Publishing an upload as a version.
//!
//! The package is written to the bucket before the transaction that creates the version, so a
//! listing never lacks its package. The transaction checks the plan's assumptions. If a concurrent
//! request has broken them, the publish is planned again and retried.

mod commit;
mod gate;
mod origin;
mod plan;

use skillpin_api::{Listing, PublishOptions, Published, Version};

pub(super) use self::commit::indexing;
use self::gate::Admitted;
use self::plan::Plan;
use super::rate::{self, Action};
use super::skills;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::model::{SkillRef, new_handle};
use crate::ports::Upload;
use crate::time::Time;

const ATTEMPTS: usize = 4;

/// Publishes `body`, which is read only if the caller may publish.
pub async fn upload(
    cx: &Cx,
    publisher: &str,
    options: &PublishOptions,
    body: impl Future<Output = Result<Upload>>,
) -> Result<Published> {
    let publisher = new_handle(publisher)?;
    cx.signed_in()?.require(Permission::Publish, &publisher)?;
    rate::count(cx, Action::Upload).await?;
    let origin = origin::stated(options)?;
    let Upload { bytes, mut lease } = body.await?;
    let (asked, hosts) = (options.clone(), cx.settings().required_hosts.clone());
    let policy = cx.settings().policy.clone();
    let admit = move || gate::admit(bytes, &asked, &hosts, &policy);
    let admitted = Admitted { origin, ..cx.runtime().compute(admit).await? };
    lease.resize(admitted.size())?;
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
        batch.extend(
            options.access.map(|_| skills::lift_access_ceiling(skill, false, &[plan.version])),
        );
        cx.db().batch(batch).await?;
        plan.version
    };
    if plan.after.access != plan.before.access {
        cx.registry().open_packages.invalidate();
    }
    Ok(Published {
        publisher: skill.publisher.clone(),
        name: admitted.name.clone(),
        version,
        digest: admitted.package.digest(),
        access: plan.after.access,
        created: plan.creates,
        preview: options.dry_run.then(|| preview(admitted, skill, &plan, cx.now())),
        report: options.dry_run.then(|| admitted.report.clone()),
    })
}

/// The listing as it would be after `plan`.
fn preview(upload: &Admitted, skill: &SkillRef, plan: &Plan, now: Time) -> Listing {
    Listing {
        publisher: skill.publisher.clone(),
        name: upload.name.clone(),
        description: plan.after.store_description.as_ref().unwrap_or(&upload.description).clone(),
        license: upload.license.clone(),
        access: plan.after.access,
        version: Version {
            number: plan.version,
            digest: Some(upload.package.digest()),
            published_at: now.text(),
            size: upload.size(),
            tokens: upload.tokens,
            instructions_only: upload.runs.instructions_only,
            capabilities: upload.runs.capabilities.clone(),
            withheld: false,
            hosts: upload.hosts.clone(),
            yanked: None,
            blocked: false,
            origin: upload.origin.clone(),
        },
    }
}
