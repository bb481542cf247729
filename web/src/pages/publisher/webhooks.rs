//! A publisher's webhooks, and the deliveries of each.

use leptos::prelude::*;
use skillpin_api::{Delivery, DeliveryState, Page as Paged, Publisher, Topic, Webhook};

use super::frame;
use crate::format::count;
use crate::markup::Markup;
use crate::parts::badge::{Badge, Tone};
use crate::parts::block::{badge, date, hint, link, moment, notice, section, strong, text};
use crate::parts::form::{Choice, Field, Form, inline};
use crate::parts::layout::columns;
use crate::parts::list::{List, record};
use crate::{Page, Visit, paths};

pub fn webhooks(visit: &Visit, publisher: &Publisher, all: &Paged<Webhook>) -> Page {
    let path = paths::team(&publisher.name, "webhooks");
    let list = List { path: &path, cursor: "cursor", empty: "This publisher has no webhook yet." };
    let list = list.of(all, |it| {
        let title = link(&paths::webhook(&publisher.name, it.id), &it.url);
        record(markup! { {title} {trouble(it)} }, about(it), Vec::new())
    });
    let topics = Topic::ALL.iter().map(|topic| {
        let (label, meaning) = match topic {
            Topic::Requests => ("Requests", "Someone asks for access, or is answered."),
            Topic::Versions => ("Versions", "A version is published."),
            Topic::Reviews => ("Reviews", "An upload waits for review, or is decided."),
            Topic::Withdrawals => {
                ("Withdrawals", "A version is yanked, blocked, put back or deleted.")
            }
        };
        Choice { value: topic.id(), label, meaning, checked: true }
    });
    let form = Form::new(visit, &*path)
        .line(Field("url", "Address", "A public https address that takes a POST."))
        .choices(Field("topic", "Tell it of", ""), "checkbox", topics.collect())
        .submit("Make the webhook");
    let purpose = "Each gets a signed request when something happens. It names the skill, even a \
        private one, and never holds the skill's text.";
    let main = section("Webhooks", markup! { {hint(purpose)} {list} });
    frame(visit, publisher, "Webhooks", columns(main, section("New webhook", form)))
}

pub fn webhook(
    visit: &Visit,
    publisher: &Publisher,
    webhook: &Webhook,
    deliveries: &Paged<Delivery>,
) -> Page {
    let path = paths::webhook(&publisher.name, webhook.id);
    let list = List { path: &path, cursor: "cursor", empty: "Nothing has been sent yet." };
    let list = list.of(deliveries, |it| delivery(&path, it));
    let stale = webhook.needs_new_secret.then(|| {
        notice(
            Tone::Bad,
            "The registry's key has changed. Nothing is sent until you replace the secret.",
        )
    });
    let kept = format!("A delivery stays here for {}.", count(Delivery::KEPT_DAYS.into(), "day"));
    let ping = inline(&format!("{path}/ping"), None, "Send a test", "to this webhook");
    let renew = Form::new(visit, format!("{path}/secret"))
        .with(hint("The old secret signs nothing more, so the receiver needs the new one."))
        .confirm("Replace", "the secret", "Make a new secret");
    let delete = Form::new(visit, format!("{path}/delete"))
        .with(hint("Its deliveries go too, even those that are still waiting."))
        .confirm("Delete", "the webhook", "Delete the webhook for good");
    let settings = markup! {
        <ul class="records">
            {record(strong(&webhook.url), about(webhook), vec![ping])}
            {record(strong("Secret"), text("It was shown once."), vec![renew])}
            {record(strong("Webhook"), text(format!("Number {}", webhook.id)), vec![delete])}
        </ul>
    };
    let main = section("Deliveries", markup! { {stale} {hint(&kept)} {list} });
    frame(visit, publisher, "Webhooks", columns(main, section("Settings", settings)))
}

fn about(webhook: &Webhook) -> Markup {
    let made = format!("{} · made by {} on ", webhook.topic_list(), webhook.created_by);
    markup! { {made} {date(&webhook.created_at)} }
}

fn trouble(webhook: &Webhook) -> Option<Markup> {
    let stale = webhook.needs_new_secret.then_some("Needs a new secret");
    stale.or(webhook.failing.then_some("Failing")).map(|label| badge(Badge::new(Tone::Bad, label)))
}

fn delivery(path: &str, it: &Delivery) -> Markup {
    let state = match it.state {
        DeliveryState::Waiting => Badge::new(Tone::Warn, "Waiting"),
        DeliveryState::Sending => Badge::new(Tone::Info, "Sending"),
        DeliveryState::Delivered => Badge::new(Tone::Good, "Delivered"),
        DeliveryState::Failed => Badge::new(Tone::Bad, "Failed"),
    };
    let tried =
        it.outcome().map(|how| format!(" · {}, and {how}", count(it.attempts.into(), "attempt")));
    let next = it.next_at.as_deref().filter(|_| it.attempts > 0);
    let next = next.map(|time| markup! { " · again at " {moment(time)} });
    let action = format!("{path}/deliveries/{}/redeliver", it.id);
    record(
        markup! { {strong(&it.action)} <span>{it.subject.as_str()}</span> {badge(state)} },
        markup! { {moment(&it.created_at)} {tried} {next} },
        vec![inline(&action, None, "Send again", &format!("delivery {}", it.id))],
    )
}
