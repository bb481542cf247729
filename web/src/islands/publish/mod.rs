//! The form that publishes the skill which the validator shows.

mod draft;
mod fields;
mod upload;
mod validator;

use leptos::either::EitherOf6;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use skillpin_api::{Access, CapabilityPolicy};

use self::draft::{Draft, Override, PublishStatus};
use self::upload::Receipt;
use crate::format::count;
use crate::paths;

/// Nothing about the skill leaves the browser until the form is sent, not even its name.
#[island]
pub fn Publish(
    publishers: Vec<String>,
    operator: bool,
    policy: CapabilityPolicy,
    defaults: Vec<(String, Access)>,
    widest: Access,
) -> impl IntoView {
    let draft = Draft::new(publishers.first().cloned().unwrap_or_default(), defaults);
    Effect::new(move || validator::follow_selection(move |skill| draft.select(skill)));

    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        draft.publish(false);
    };
    let caveat = move || draft.skill.read().as_ref().and_then(|skill| skill.caveat.clone());
    let policy = StoredValue::new(policy);
    let hindrance = move || draft.skill.read().as_ref()?.hindrance(&policy.read_value());
    view! {
        <p class="muted small" hidden=move || hindrance().is_none()>{hindrance}</p>
        <details hidden=move || draft.skill.read().is_none() || hindrance().is_some()>
            <summary class="button primary">"Publish…"</summary>
            <form class="publish panel" aria-label="Publish" on:submit=submit>
                <div class="stack">
                    {fields::publisher(draft, publishers, operator)}
                    <fieldset class="stack" disabled=move || draft.is_sent()>
                        {fields::access(draft, widest)}
                        {fields::store_description(draft)}
                    </fieldset>
                </div>
                <div class="stack">
                    {fields::preview(draft)}
                    <p class="notice warn" hidden=move || caveat().is_none() || !draft.awaits_sending()>{caveat}</p>
                    <div role="status">{move || draft.status.get().map(|it| status(draft, it))}</div>
                    <p hidden=move || !draft.awaits_sending()>
                        <button class="button primary">"Publish"</button>
                    </p>
                </div>
            </form>
        </details>
    }
}

fn followers(agents: u32) -> String {
    match agents {
        0 => "It affects no agent: none follows the latest version.".to_owned(),
        _ => format!("It affects {} at once.", count(agents.into(), "following agent")),
    }
}

fn status(draft: Draft, status: PublishStatus) -> impl IntoView {
    match status {
        PublishStatus::Sending => EitherOf6::A(view! { <p class="notice plain">"Publishing…"</p> }),
        PublishStatus::Refused(reason) => {
            let sign_in = (reason == upload::SIGNED_OUT).then(
                || view! { <a href=paths::SIGN_IN target="_blank">"Sign in in a new tab"</a> },
            );
            EitherOf6::B(view! { <p class="notice bad">{reason} {sign_in}</p> })
        }
        PublishStatus::Existing(existing) => EitherOf6::C(view! {
            <div class="notice warn">
                <strong>{format!("@{}/{} already exists", existing.publisher, existing.name)}</strong>
                <p>
                    {format!(
                        "Its latest version, {}, has other contents. Replacing it adds a version and \
                         keeps its grants and links. Pins of earlier versions go on working.",
                        existing.version,
                    )}
                </p>
                <p>{followers(existing.followers)}</p>
                <p class="row">
                    <button type="button" class="button primary" on:click=move |_| draft.publish(true)>
                        "Replace"
                    </button>
                    <button type="button" class="button" on:click=move |_| draft.start_over()>
                        "Cancel"
                    </button>
                </p>
            </div>
        }),
        PublishStatus::NeedsOverride(reason, kind) => EitherOf6::E(view! {
            <div class="notice bad">
                <p>{reason}</p>
                <p class="row">
                    <button type="button" class="button" on:click=move |_| draft.publish_with_override(kind)>
                        {match kind {
                            Override::Credential => "Publish with the credential",
                            Override::Withdrawn => "Publish it again",
                            Override::Waiting => "Replace that upload",
                        }}
                    </button>
                </p>
            </div>
        }),
        PublishStatus::Published(Receipt { publisher, name, digest, review: Some(id), .. }) => {
            EitherOf6::F(view! {
                <div class="notice info">
                    <strong>"Waiting for review"</strong>
                    <p>{format!("@{publisher}/{name} is published once another person approves this digest.")}</p>
                    <code>{digest}</code>
                    <a href=paths::review(id)>"Open the review"</a>
                </div>
            })
        }
        PublishStatus::Published(published) => {
            let (publisher, name) = (published.publisher, published.name);
            let news = if published.created { "Published" } else { "Already published" };
            EitherOf6::D(view! {
                <div class="notice good">
                    <strong>{format!("{news} as version {}", published.version.unwrap_or_default())}</strong>
                    <a href=paths::skill(&publisher, &name)>{format!("@{publisher}/{name}")}</a>
                    <code>{published.digest}</code>
                    <p>
                        {(published.access == Access::Private).then_some("It is private, so the catalog does not show it. ")}
                        <a href=format!("{}/settings", paths::skill(&publisher, &name))>"Change its settings"</a>
                    </p>
                </div>
            })
        }
    }
}
