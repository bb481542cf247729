//! The rows of uploads that wait for review.

use skillpin_api::ReviewStatus;

use super::gate::Admitted;
use super::plan::Plan;
use super::submission::Submission;
use crate::model::SkillRef;
use crate::service::audit::event;
use crate::storage::{Id, PUBLISHER_ID, SKILL_ID, Sql, sql};

/// Adds a review of `:package`.
pub(super) fn inserting(upload: &Admitted, submission: &Submission, plan: &Plan) -> Sql {
    sql!(
        "INSERT INTO reviews (publisher_id, name, digest, package_id, size, status, access,
           access_before, store_description, allow_credentials, allow_withdrawn, origin, source,
           note, author_id, created_at)
         VALUES ({PUBLISHER_ID}, :name, :digest, :package, :size, 'waiting', :access,
           :access_before, :store_description, :allow_credentials, :allow_withdrawn, :origin,
           :source, :note, :account, :now)",
        size = upload.size(),
        access = plan.asked.access,
        access_before = (!plan.vacant).then_some(plan.before.access),
        store_description = plan.asked.store_description,
        allow_credentials = upload.secrets > 0,
        allow_withdrawn = submission.options.allow_withdrawn,
        note = submission.options.note,
        origin = submission.origin,
        source = submission.source,
    )
}

/// Closes the review that the upload either is or replaces. It must follow the insert of the new
/// version or review, since closing deletes a package that nothing else refers to.
pub(super) fn settling(skill: &SkillRef, submission: &Submission, plan: &Plan) -> Vec<Sql> {
    let Some(id) = plan.waiting else { return Vec::new() };
    if submission.approval.is_none() {
        return closing(skill, id, ReviewStatus::Replaced, None);
    }
    let mut batch = closing(skill, id, ReviewStatus::Approved, None);
    batch.push(skill.bind(sql!(
        "UPDATE reviews AS r SET origin = NULL, source = NULL, note = NULL, version_id =
           (SELECT max(id) FROM versions WHERE skill_id = {SKILL_ID} AND digest = r.digest)
         WHERE id = :review",
        review = id,
    )));
    batch
}

/// Gives a review its outcome and frees its package, or aborts if it no longer waits.
pub fn closing(skill: &SkillRef, id: Id, status: ReviewStatus, reason: Option<&str>) -> Vec<Sql> {
    let (action, remark) = match status {
        ReviewStatus::Approved => ("review.approve", None),
        ReviewStatus::Rejected => ("review.reject", reason),
        ReviewStatus::Replaced => ("review.withdraw", Some("a later upload replaced it")),
        ReviewStatus::Withdrawn | ReviewStatus::Waiting => ("review.withdraw", None),
    };
    let detail = remark.map_or(format!("review {id}"), |remark| format!("review {id}: {remark}"));
    let mut batch = vec![
        sql!("SELECT status = 'waiting' FROM reviews WHERE id = :review", review = id).or_abort(),
        sql!(
            "UPDATE reviews SET status = :status, package_id = NULL, reason = :reason,
               decided_by = :account, decided_at = :now
             WHERE id = :review",
            review = id,
            status = status,
            reason = reason,
        ),
    ];
    batch.extend(event(action, skill).detail(detail).for_publisher(&*skill.publisher));
    batch
}
