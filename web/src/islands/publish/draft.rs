//! The state of the publish form, and the result of submitting it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skillpin_api::{Access, PublishOptions};

use super::upload::{self, Existing, Receipt};
use super::validator::Selection;
use crate::parts::card::Card;

#[derive(Clone)]
pub enum PublishStatus {
    Sending,
    Existing(Existing),
    Refused(String),
    NeedsOverride(String, Override),
    Published(Receipt),
}

/// A refusal that the user can override by confirming.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Override {
    Credential,
    Withdrawn,
    /// Another upload of the name waits for review.
    Waiting,
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub skill: RwSignal<Option<Selection>>,
    pub publisher: RwSignal<String>,
    /// `None` until one is picked, so that a replace never opens a private skill by default.
    pub access: RwSignal<Option<Access>>,
    pub store_description: RwSignal<String>,
    pub status: RwSignal<Option<PublishStatus>>,
    /// The default access of each publisher whose default is not private.
    defaults: StoredValue<Vec<(String, Access)>>,
    /// The name of the skill that the fields were last shown for.
    name: StoredValue<Option<String>>,
    /// The store description that the registry has, once that is known.
    saved_description: StoredValue<String>,
    allowed: StoredValue<Vec<Override>>,
    /// Incremented on each reset, so that replies to earlier requests are ignored.
    attempt: StoredValue<u32>,
}

impl Draft {
    pub fn new(publisher: String, defaults: Vec<(String, Access)>) -> Self {
        Self {
            skill: RwSignal::new(None),
            publisher: RwSignal::new(publisher),
            access: RwSignal::new(None),
            store_description: RwSignal::default(),
            status: RwSignal::new(None),
            defaults: StoredValue::new(defaults),
            name: StoredValue::default(),
            saved_description: StoredValue::default(),
            allowed: StoredValue::default(),
            attempt: StoredValue::new(0),
        }
    }

    /// Switches to `skill`. The form keeps its values if this is the same skill, edited or dropped
    /// again. For a different skill, it keeps only a choice of private access.
    pub fn select(self, skill: Option<Selection>) {
        let previous = self.skill.get_untracked();
        if previous == skill {
            return;
        }
        if let Some(Selection { path, name, .. }) = &skill {
            let is_edit = previous.is_some_and(|previous| previous.path == *path);
            if !is_edit && *name != self.name.get_value() {
                self.access.update(|access| *access = access.filter(|it| *it == Access::Private));
                self.store_description.set(String::new());
            }
            self.name.set_value(name.clone());
        }
        self.skill.set(skill);
        self.start_over();
    }

    pub fn start_over(self) {
        self.attempt.update_value(|attempt| *attempt += 1);
        self.allowed.set_value(Vec::new());
        // Clear a description that was loaded from the registry, since it belongs to the previous
        // skill or publisher.
        if self.store_description.get_untracked() == self.saved_description.get_value() {
            self.store_description.set(String::new());
        }
        self.saved_description.set_value(String::new());
        self.status.set(None);
    }

    pub fn publish_with_override(self, kind: Override) {
        self.status.set(None);
        self.allowed.update_value(|allowed| allowed.push(kind));
        self.publish(false);
    }

    pub fn awaits_sending(self) -> bool {
        matches!(*self.status.read(), None | Some(PublishStatus::Refused(_)))
    }

    /// Whether the settings have been sent, so that changing them here would do nothing.
    pub fn is_sent(self) -> bool {
        matches!(*self.status.read(), Some(PublishStatus::Sending | PublishStatus::Published(_)))
    }

    fn default_access(self) -> Access {
        let (publisher, defaults) = (self.publisher.read(), self.defaults.read_value());
        defaults.iter().find(|it| it.0 == *publisher).map(|it| it.1).unwrap_or_default()
    }

    /// The access level that the skill would have after publishing.
    pub fn resulting_access(self) -> Access {
        let kept = match &*self.status.read() {
            Some(PublishStatus::Existing(existing)) => Some(existing.access),
            Some(PublishStatus::Published(published)) => return published.access,
            _ => None,
        };
        self.access.get().or(kept).unwrap_or_else(|| self.default_access())
    }

    /// The card that publishing would put in the catalog.
    pub fn card(self) -> Option<Card> {
        let skill = self.skill.get()?;
        Some(Card {
            marks: Default::default(),
            link: None,
            publisher: self.publisher.get(),
            name: skill.name?,
            version: None,
            yanked: false,
            withheld: false,
            description: self.typed_description().or(skill.description)?,
            access: self.resulting_access(),
            instructions_only: skill.instructions_only,
            runs_by_itself: skill.capabilities.iter().any(|it| it.automatic),
            hosts: skill.hosts.into_iter().map(|(host, it)| (host, it.verdict)).collect(),
        })
    }

    fn typed_description(self) -> Option<String> {
        Some(self.store_description.read().trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn publish(self, replace: bool) {
        let Some(Card { publisher, name, .. }) = self.card() else { return };
        // Pressing Enter in a field submits the form even while its button is hidden.
        if !replace && !self.awaits_sending() {
            return;
        }
        let description = self.typed_description().unwrap_or_default();
        let allows = |kind| self.allowed.read_value().contains(&kind);
        let options = PublishOptions {
            replace: replace || allows(Override::Waiting),
            access: self.access.get(),
            default_access: Some(self.default_access()),
            store_description: Some(description)
                .filter(|it| *it != self.saved_description.get_value()),
            allow_credentials: allows(Override::Credential),
            allow_withdrawn: allows(Override::Withdrawn),
            ..PublishOptions::default()
        };
        let attempt = self.attempt.get_value();
        self.status.set(Some(PublishStatus::Sending));

        spawn_local(async move {
            let status = match upload::publish(&publisher, &options).await {
                Err(refusal) if refusal.code == "name_taken" => {
                    upload::existing(&publisher, &name).await.map(PublishStatus::Existing)
                }
                Err(refusal) if refusal.code == "credential_found" => {
                    Ok(PublishStatus::NeedsOverride(refusal.detail, Override::Credential))
                }
                Err(refusal) if refusal.code == "withdrawn" && !options.allow_withdrawn => {
                    Ok(PublishStatus::NeedsOverride(refusal.detail, Override::Withdrawn))
                }
                Err(refusal) if refusal.code == "other_waits" => {
                    Ok(PublishStatus::NeedsOverride(refusal.detail, Override::Waiting))
                }
                reply => reply.map(PublishStatus::Published),
            };
            let existing = match &status {
                Ok(PublishStatus::Existing(existing)) => Some(existing.clone()),
                Ok(PublishStatus::Published(it)) if !it.created && it.review.is_none() => {
                    upload::existing(&publisher, &name).await.ok()
                }
                _ => None,
            };
            if attempt == self.attempt.get_value() {
                self.show_description(existing);
                self.status
                    .set(Some(status.unwrap_or_else(|it| PublishStatus::Refused(it.detail))));
            }
        });
    }

    /// An existing skill keeps its store description, so load it into the form and the preview.
    fn show_description(self, existing: Option<Existing>) {
        let Some(skill) = existing.filter(|it| it.has_store_description) else { return };
        if self.typed_description().is_none() {
            self.store_description.set(skill.description.clone());
        }
        self.saved_description.set_value(skill.description);
    }
}
