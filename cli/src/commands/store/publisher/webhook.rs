//! `skillpin publisher webhook`.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::json;
use skillpin_api::{Delivery, DeliveryState, IssuedWebhook, NewWebhook, Topic, Webhook};

use crate::client::{Call, Client, publisher_name};
use crate::commands::args::{Remote, api_words, row_id};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Consent, word};

/// How often, and how many times, to look for the result of a test or a redelivery.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const POLLS: usize = 30;

#[derive(clap::Subcommand)]
pub enum Action {
    /// List a publisher's webhooks
    List {
        /// The publisher's name
        #[arg(value_parser = publisher_name)]
        publisher: String,
    },
    /// Create a webhook, and print its secret once
    Create {
        /// The publisher's name
        #[arg(value_parser = publisher_name)]
        publisher: String,
        /// The address that gets the requests
        url: String,
        /// What to tell it of [default: everything]
        #[arg(long = "topic", value_name = "TOPIC", value_delimiter = ',')]
        #[arg(value_parser = api_words::<Topic>(Topic::ALL.iter().map(|topic| topic.id())))]
        topics: Vec<Topic>,
    },
    /// Send a test, and report how it went
    Ping(Hook),
    /// List a webhook's deliveries, newest first
    Deliveries {
        #[command(flatten)]
        hook: Hook,
        /// The maximum number of deliveries to list
        #[arg(long, value_name = "N", default_value_t = 50)]
        limit: usize,
    },
    /// Send a delivery again, and report how it went
    Redeliver {
        #[command(flatten)]
        hook: Hook,
        /// The delivery's ID
        #[arg(value_parser = row_id)]
        delivery: u64,
    },
    /// Replace a webhook's secret, and print the new one once
    Secret(Hook),
    /// Delete a webhook, with its deliveries
    Delete {
        #[command(flatten)]
        hook: Hook,
        #[command(flatten)]
        consent: Consent,
    },
}

#[derive(clap::Args)]
pub struct Hook {
    /// The publisher's name
    #[arg(value_parser = publisher_name)]
    publisher: String,
    /// The webhook's ID
    #[arg(value_parser = row_id)]
    id: u64,
}

impl Hook {
    fn call(&self, parts: &[&str]) -> Call<'static> {
        route(&self.publisher, &[&[&*self.id.to_string()], parts].concat())
    }
}

fn route(publisher: &str, parts: &[&str]) -> Call<'static> {
    Call::api(&[&["publishers", publisher, "webhooks"], parts].concat())
}

pub fn run(action: Action, remote: &Remote, client: &Client) -> Result<ExitStatus> {
    // Only the secret goes to stdout, so that a script can capture it.
    let issued = |call: Call| {
        let made: IssuedWebhook = client.json(&call)?;
        let id = made.details.id;
        terminal::tell(&format!("Keep the secret of webhook {id} now: it is never shown again.\n"));
        remote.done(&made, &made.secret)
    };
    match action {
        Action::List { publisher } => {
            let all = client.items(&route(&publisher, &[]), usize::MAX)?;
            remote.list(&all, ["ID", "ADDRESS", "TOPICS", "MADE BY", ""], |it: &Webhook| {
                let stale = it.needs_new_secret.then_some("needs a new secret");
                let trouble = stale.or(it.failing.then_some("failing")).unwrap_or_default().into();
                [it.id.to_string(), it.url.clone(), it.topic_list(), it.created_by.clone(), trouble]
            })
        }
        Action::Create { publisher, url, topics } => {
            let topics = if topics.is_empty() { Topic::ALL.into() } else { topics };
            issued(route(&publisher, &[]).post(&NewWebhook { url, topics }))
        }
        Action::Secret(hook) => issued(hook.call(&["secret"]).post(&json!({}))),
        Action::Ping(hook) => send(remote, client, &hook, &["ping"]),
        Action::Redeliver { hook, delivery } => {
            send(remote, client, &hook, &["deliveries", &delivery.to_string(), "redeliver"])
        }
        Action::Deliveries { hook, limit } => {
            let all = client.items(&hook.call(&["deliveries"]), limit)?;
            let heads = ["ID", "TIME", "ACTION", "SUBJECT", "STATE", "ATTEMPTS", "LAST"];
            remote.list(&all, heads, |it: &Delivery| {
                let [at, action, subject] =
                    [&it.created_at, &it.action, &it.subject].map(String::clone);
                let (attempts, outcome) =
                    (it.attempts.to_string(), it.outcome().unwrap_or_default());
                [it.id.to_string(), at, action, subject, word(it.state), attempts, outcome]
            })
        }
        Action::Delete { hook, consent } => {
            consent.ask(&format!("Delete webhook {} for good?", hook.id))?;
            client.bytes(&hook.call(&[]).delete())?;
            remote.done(&json!({ "deleted": hook.id }), &format!("Deleted webhook {}.", hook.id))
        }
    }
}

/// Queues a delivery, and waits for its first attempt.
fn send(remote: &Remote, client: &Client, hook: &Hook, parts: &[&str]) -> Result<ExitStatus> {
    let Delivery { id, .. } = client.json(&hook.call(parts).post(&json!({})))?;
    for _ in 0..POLLS {
        sleep(POLL_INTERVAL);
        let newest: Vec<Delivery> = client.items(&hook.call(&["deliveries"]), 100)?;
        let found = newest.into_iter().find(|it| it.id == id);
        match found.and_then(|it| Some((it.outcome()?, it))) {
            Some((how, it)) if it.state == DeliveryState::Delivered => {
                return remote.done(&it, &format!("Delivery {id} arrived: {how}."));
            }
            Some((how, _)) => bail!("delivery {id} did not arrive: {how}"),
            None => {}
        }
    }
    bail!("delivery {id} is still queued; `skillpin publisher webhook deliveries` shows its result")
}
