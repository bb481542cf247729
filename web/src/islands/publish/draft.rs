//! What the form holds, and what sending it led to.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skillpin_api::{Access, PublishOptions};

use super::upload::{self, Receipt, Taken};
use super::validator::Selection;
use crate::parts::card::Card;

#[derive(Clone)]
pub enum Outcome {
    Sending,
    Taken(Taken),
    Refused(String),
    /// The registry has found a credential, which may be allowed.
    Secret(String),
    Published(Receipt),
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub skill: RwSignal<Option<Selection>>,
    pub publisher: RwSignal<String>,
    /// `None` until one is picked, so that a replace never opens a private skill by default.
    pub access: RwSignal<Option<Access>>,
    pub store_description: RwSignal<String>,
    pub outcome: RwSignal<Option<Outcome>>,
    allow_credentials: StoredValue<bool>,
    /// Counts fresh starts. A reply from before the last one is about something else.
    attempt: StoredValue<u32>,
}

impl Draft {
    pub fn new(publisher: String) -> Self {
        Self {
            skill: RwSignal::new(None),
            publisher: RwSignal::new(publisher),
            access: RwSignal::new(None),
            store_description: RwSignal::default(),
            outcome: RwSignal::new(None),
            allow_credentials: StoredValue::new(false),
            attempt: StoredValue::new(0),
        }
    }

    /// An edit of a skill keeps what was typed for it. Another skill starts blank.
    pub fn select(self, skill: Option<Selection>) {
        let previous = self.skill.get_untracked();
        if previous == skill {
            return;
        }
        if previous.and_then(|skill| skill.name) != skill.as_ref().and_then(|it| it.name.clone()) {
            self.access.set(None);
            self.store_description.set(String::new());
        }
        self.skill.set(skill);
        self.start_over();
    }

    pub fn start_over(self) {
        self.attempt.update_value(|attempt| *attempt += 1);
        self.allow_credentials.set_value(false);
        self.outcome.set(None);
    }

    pub fn publish_with_credentials(self) {
        self.outcome.set(None);
        self.allow_credentials.set_value(true);
        self.publish(false);
    }

    /// `None` when no skill is on screen.
    pub fn is_valid(self) -> Option<bool> {
        self.skill.read().as_ref().map(|skill| skill.valid)
    }

    pub fn awaits_sending(self) -> bool {
        matches!(*self.outcome.read(), None | Some(Outcome::Refused(_)))
    }

    /// The level that publishing would leave the skill at.
    pub fn resulting_access(self) -> Access {
        let kept = match &*self.outcome.read() {
            Some(Outcome::Taken(taken)) => Some(taken.access),
            Some(Outcome::Published(published)) => return published.access,
            _ => None,
        };
        self.access.get().or(kept).unwrap_or_default()
    }

    /// The card that publishing would put in the catalog.
    pub fn card(self) -> Option<Card> {
        let skill = self.skill.get()?;
        Some(Card {
            link: None,
            publisher: self.publisher.get(),
            name: skill.name?,
            version: None,
            yanked: false,
            description: self.typed_description().or(skill.description)?,
            access: self.resulting_access(),
            instructions_only: skill.instructions_only,
            hosts: skill.hosts.into_iter().map(|(host, it)| (host, it.verdict)).collect(),
        })
    }

    fn typed_description(self) -> Option<String> {
        Some(self.store_description.read().trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn publish(self, replace: bool) {
        let Some(Card { publisher, name, .. }) = self.card() else { return };
        // Enter in a field sends the form even while its button is hidden.
        if !replace && !self.awaits_sending() {
            return;
        }
        let options = PublishOptions {
            replace,
            access: self.access.get(),
            // Before a replace the field was filled in, so an empty one has been cleared.
            store_description: self.typed_description().or(replace.then(String::new)),
            allow_credentials: self.allow_credentials.get_value(),
            ..PublishOptions::default()
        };
        let attempt = self.attempt.get_value();
        self.outcome.set(Some(Outcome::Sending));

        spawn_local(async move {
            let outcome = match upload::publish(&publisher, &options).await {
                Err(refusal) if refusal.code == "name_taken" => {
                    upload::taken(&publisher, &name).await.map(Outcome::Taken)
                }
                Err(refusal) if refusal.code == "credential_found" => {
                    Ok(Outcome::Secret(refusal.detail))
                }
                reply => reply.map(Outcome::Published),
            };
            if attempt == self.attempt.get_value() {
                self.settle(outcome.unwrap_or_else(|refusal| Outcome::Refused(refusal.detail)));
            }
        });
    }

    fn settle(self, outcome: Outcome) {
        // A replace keeps the store description, so the form and its preview show it.
        if let Outcome::Taken(taken) = &outcome
            && taken.has_store_description
            && self.typed_description().is_none()
        {
            self.store_description.set(taken.description.clone());
        }
        self.outcome.set(Some(outcome));
    }
}
