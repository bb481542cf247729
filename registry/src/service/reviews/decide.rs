//! Approving, rejecting and withdrawing an upload.

use serde::Deserialize;
use skillpin_api::{
    Access, Membership, PublishOptions, Rejection, Review, ReviewApproval, ReviewStatus, Scope,
};

use super::read::{find, package, require_waiting, skill_of};
use crate::auth::{Cx, OPERATOR, Permission};
use crate::error::{Error, Result};
use crate::limits::MESSAGE_CHARS;
use crate::model::required;
use crate::ports::{Upload, WhenFull};
use crate::service::publish::{self, Approval, Submission};
use crate::service::upkeep;
use crate::storage::{Id, sql};

/// What approving needs to know, beside the [`Review`].
#[derive(Deserialize)]
struct Stored {
    access: Option<Access>,
    access_before: Option<Access>,
    allow_withdrawn: bool,
    author_id: Id,
    /// The author's, as they are now.
    memberships: Vec<Membership>,
}

/// Publishes the upload as its author asked, under the settings as they are now.
pub async fn approve(cx: &Cx, id: Id, approval: &ReviewApproval) -> Result<Review> {
    let review = decidable(cx, id).await?;
    if review.own {
        let why = "You uploaded this digest, so another person must approve it.";
        return Err(Error::NotAReviewer { why });
    } else if approval.digest != review.digest {
        return Err(Error::WrongDigest);
    }
    let publishing = async {
        let submission = submission(cx, &review).await?;
        let permit = package(cx, &review).await?;
        let lease = cx.runtime().reserve(permit.size, WhenFull::Wait).await?;
        let bytes = permit.read_package().await?;
        publish::submit(cx, &submission, Upload { bytes, lease }).await.map(drop)
    };
    outcome(cx, id, Permission::Manage, publishing.await).await
}

pub async fn reject(cx: &Cx, id: Id, rejection: &Rejection) -> Result<Review> {
    let review = decidable(cx, id).await?;
    let reason = required("reason", &rejection.reason, MESSAGE_CHARS)?;
    let closed = close(cx, &review, ReviewStatus::Rejected, Some(reason)).await;
    outcome(cx, id, Permission::Manage, closed).await
}

pub async fn withdraw(cx: &Cx, id: Id) -> Result<Review> {
    let caller = cx.signed_in()?.require_scope(Scope::Publish)?;
    let review = find(cx, id, Permission::Publish).await?;
    if review.author != caller.name {
        return Err(Error::NotTheAuthor);
    }
    let closed = close(cx, &review, ReviewStatus::Withdrawn, None).await;
    outcome(cx, id, Permission::Publish, closed).await
}

/// The review, if it waits and the caller is a person who may both read it and decide on it.
async fn decidable(cx: &Cx, id: Id) -> Result<Review> {
    cx.signed_in()?.require_scope(Scope::Manage)?.require_scope(Scope::Read)?;
    let review = find(cx, id, Permission::Manage).await?;
    require_waiting(&review)?;
    match cx.db().value::<u8>(sql!("SELECT machine FROM accounts WHERE id = :account")).await? {
        Some(0) => Ok(review),
        _ => Err(Error::NotAReviewer { why: "A CI identity or an agent cannot review an upload." }),
    }
}

async fn submission(cx: &Cx, review: &Review) -> Result<Submission> {
    let select = sql!(
        r#"SELECT access, access_before, allow_withdrawn AS "allow_withdrawn:bool", author_id,
             (SELECT json_group_array(json_object('publisher', p.name, 'role', m.role))
              FROM members m JOIN publishers p ON p.id = m.publisher_id
              WHERE m.account_id = author_id) AS "memberships:json"
           FROM reviews WHERE id = :id"#,
        id = review.id,
    );
    let Stored { access, access_before, allow_withdrawn, author_id, memberships } =
        cx.db().run(select).await?.one()?;
    Ok(Submission {
        publisher: review.publisher.clone(),
        options: PublishOptions {
            replace: true,
            access,
            // For a skill that was deleted meanwhile.
            default_access: Some(Access::Private),
            store_description: review.store_description.clone(),
            note: review.note.clone(),
            allow_credentials: review.allow_credentials,
            allow_withdrawn,
            ..PublishOptions::default()
        },
        origin: review.origin.clone(),
        source: review.source.clone(),
        author: review.author.clone(),
        widest: cx.settings().widest_access(author_id == OPERATOR, &memberships),
        approval: Some(Approval { review: review.id, digest: review.digest, access_before }),
    })
}

async fn close(cx: &Cx, review: &Review, status: ReviewStatus, reason: Option<&str>) -> Result<()> {
    cx.db().batch(publish::closing(&skill_of(review), review.id, status, reason)).await?;
    upkeep::remove_discarded_now(cx).await;
    Ok(())
}

/// The review after a decision. If another decision came first, the error says which.
async fn outcome(cx: &Cx, id: Id, permission: Permission, decided: Result<()>) -> Result<Review> {
    let review = find(cx, id, permission).await?;
    if matches!(decided, Err(Error::Conflict | Error::Deleted)) {
        require_waiting(&review)?;
    }
    decided.map(|()| review)
}
