//! The form's fields, and the preview of the listing.

use leptos::either::Either;
use leptos::ev::Event;
use leptos::prelude::*;
use skillpin_api::Access;
use skillpin_core::limits::DESCRIPTION_CHARS;

use super::draft::Draft;
use crate::parts::badge::AccessLevel;
use crate::trigger::reads_as_trigger;

/// Members choose among their publishers. The operator may name a new one.
pub fn publisher(draft: Draft, publishers: Vec<String>, operator: bool) -> impl IntoView {
    let choose = move |event: Event| {
        let typed = event_target_value(&event);
        draft.publisher.set(typed.trim().trim_start_matches('@').to_lowercase());
        draft.start_over();
    };
    let options =
        publishers.into_iter().map(|name| view! { <option>{name}</option> }).collect_view();
    let control = if operator {
        Either::Left(view! {
            <input
                id="publisher"
                list="publishers"
                value=draft.publisher.get_untracked()
                placeholder="my-team"
                autocomplete="off"
                autocapitalize="none"
                required
                on:input=choose
            />
            <datalist id="publishers">{options}</datalist>
            <p class="hint">"A new name makes a new publisher."</p>
        })
    } else {
        Either::Right(view! {
            <select id="publisher" autocomplete="off" required on:change=choose>{options}</select>
        })
    };
    view! {
        <div class="field">
            <label for="publisher">"Publisher"</label>
            {control}
        </div>
    }
}

pub fn access(draft: Draft, widest: Access) -> impl IntoView {
    let choice = move |level: AccessLevel| {
        view! {
            <label class="choice">
                <input
                    type="radio"
                    name="access"
                    disabled={level.access > widest}
                    prop:checked=move || draft.resulting_access() == level.access
                    on:click=move |_| draft.access.set(Some(level.access))
                />
                {level.label}
                <span class="hint">{level.meaning}</span>
            </label>
        }
    };
    view! {
        <fieldset class="stack tight">
            <legend>"Access"</legend>
            {AccessLevel::all().into_iter().map(choice).collect_view()}
            {AccessLevel::restriction(widest).map(|why| view! { <p class="hint">{why}</p> })}
        </fieldset>
    }
}

pub fn store_description(draft: Draft) -> impl IntoView {
    let advised = move || {
        let skill = draft.skill.read();
        let description = skill.as_ref().and_then(|skill| skill.description.as_deref());
        draft.store_description.read().trim().is_empty()
            && description.is_some_and(reads_as_trigger)
    };
    view! {
        <div class="field">
            <label for="store-description">"Store description (optional)"</label>
            <textarea
                id="store-description"
                rows="3"
                maxlength=DESCRIPTION_CHARS
                aria-describedby="store-description-hint"
                prop:value=move || draft.store_description.get()
                on:input=move |event| draft.store_description.set(event_target_value(&event))
            ></textarea>
            <p id="store-description-hint" class="hint">{crate::trigger::HINT}</p>
            <p class="notice info" hidden=move || !advised()>{crate::trigger::ADVICE}</p>
        </div>
    }
}

pub fn preview(draft: Draft) -> impl IntoView {
    let audience = move || match draft.resulting_access() {
        Access::Listed => "What the public will see",
        Access::Private => "What those with access will see",
        Access::Open => "What the public will see, with every file",
    };
    let rest = move || {
        let license = draft.skill.read().as_ref().and_then(|skill| skill.license.clone());
        let license = license.map(|text| format!("the licence (“{text}”), ")).unwrap_or_default();
        let size = match draft.resulting_access() {
            Access::Listed => "its rough size",
            _ => "the digest, size",
        };
        format!("Its page adds {license}{size}, date, token estimate and each host's verdict.")
    };
    view! {
        <section class="preview stack" aria-labelledby="preview">
            <h2 id="preview" class="small">{audience}</h2>
            {move || draft.card().map(|card| card.view())}
            <p class="hint">{rest}</p>
        </section>
    }
}
