//! Publishing an upload as a version.
//!
//! The package is written to the bucket before the transaction that creates the version, so a
//! listing never lacks its package. The transaction checks the plan's assumptions. If a concurrent
//! request has broken them, the publish is planned again and retried.
//!
//! If the publisher requires review, the package waits in a review instead. Approving that runs the
//! same checks and the same plan again, since the settings and the skill may have changed.

mod commit;
mod gate;
mod plan;
mod submission;
mod unchanged;
mod waiting;

use skillpin_api::{Listing, Provenance, PublishOptions, Published, Version};

pub(super) use self::commit::indexing;
use self::gate::Admitted;
use self::plan::Plan;
pub use self::unchanged::unchanged;
pub(super) use self::waiting::closing;

pub(super) use self::submission::{Approval, Submission};
use super::origin;
use super::rate::{self, Action};
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::limits::NOTE_CHARS;
use crate::model::{SkillRef, checked_text, new_handle};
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
    let caller = cx.signed_in()?.require(Permission::Publish, &publisher)?;
    checked_text("note", options.note.as_deref().unwrap_or_default(), NOTE_CHARS)?;
    rate::count(cx, Action::Upload).await?;
    let submission = Submission {
        publisher,
        options: options.clone(),
        origin: origin::mirrored(options)?,
        source: origin::source(options, caller.job.as_ref())?,
        author: caller.name.clone(),
        widest: caller.widest_access(cx.settings()),
        approval: None,
    };
    submit(cx, &submission, body.await?).await
}

/// It does not check the caller's role.
pub(super) async fn submit(cx: &Cx, submission: &Submission, body: Upload) -> Result<Published> {
    let Upload { bytes, mut lease } = body;
    let (asked, hosts) = (submission.options.clone(), cx.settings().required_hosts.clone());
    let policy = cx.settings().policy.clone();
    let admit = move || gate::admit(bytes, &asked, &hosts, &policy);
    let admitted = cx.runtime().compute(admit).await?;
    lease.resize(admitted.size())?;
    if submission.approval.is_some_and(|it| it.digest != admitted.package.digest()) {
        return Err(Error::internal("a waiting package does not have its digest"));
    }

    let skill = SkillRef::new(&submission.publisher, admitted.name.as_str());
    for _ in 1..ATTEMPTS {
        match attempt(cx, &skill, &admitted, submission).await {
            Err(Error::Conflict) => {}
            outcome => return outcome,
        }
    }
    attempt(cx, &skill, &admitted, submission).await
}

async fn attempt(
    cx: &Cx,
    skill: &SkillRef,
    admitted: &Admitted,
    submission: &Submission,
) -> Result<Published> {
    let plan = Plan::make(cx, skill, admitted, submission).await?;
    let dry_run = submission.options.dry_run;
    let (version, review) = match plan.repeats {
        Some(review) => (None, Some(review)),
        None if dry_run => (Some(plan.version).filter(|_| !plan.waits), None),
        None if plan.waits => {
            (None, Some(commit::review(cx, skill, admitted, submission, &plan).await?))
        }
        None if plan.creates => {
            (Some(commit::version(cx, skill, admitted, submission, &plan).await?), None)
        }
        None => {
            commit::settings(cx, skill, submission, &plan).await?;
            (Some(plan.version), None)
        }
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
        created: plan.creates && !plan.waits,
        waiting: plan.waits,
        review,
        preview: dry_run.then(|| preview(admitted, submission, &plan, cx.now())),
        report: dry_run.then(|| admitted.report.clone()),
    })
}

/// The listing as it would be after `plan`.
fn preview(upload: &Admitted, submission: &Submission, plan: &Plan, now: Time) -> Listing {
    Listing {
        publisher: submission.publisher.clone(),
        name: upload.name.clone(),
        description: plan.after.store_description.as_ref().unwrap_or(&upload.description).clone(),
        license: upload.license.clone(),
        tags: plan.tags.clone(),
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
            note: submission.options.note.clone(),
            yanked: None,
            blocked: false,
            origin: submission.origin.clone(),
            provenance: Some(Provenance {
                account: submission.author.clone(),
                source: submission.source.clone(),
                approved_by: None,
                approved_at: None,
            }),
        },
    }
}
