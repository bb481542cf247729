//! Short labels, and the words that the site uses for access levels and verdicts.

use leptos::prelude::*;
use skillpin_api::{Access, Version};
use skillpin_core::{Severity, Verdict};

use super::icon::Icon;

/// The semantic colour of a badge or a notice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Info,
    Good,
    Warn,
    Bad,
}

impl Tone {
    /// The classes of an element of this `kind` and tone.
    pub fn on(self, kind: &str) -> String {
        let tone = match self {
            Self::Plain => "plain",
            Self::Info => "info",
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
        };
        format!("{kind} {tone}")
    }
}

pub struct Badge {
    pub tone: Tone,
    pub icon: Option<Icon>,
    pub text: String,
}

impl Badge {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, icon: None, text: text.into() }
    }

    pub fn with(self, icon: Icon) -> Self {
        Self { icon: Some(icon), ..self }
    }

    pub fn access(access: Access) -> Self {
        let (tone, icon) = match access {
            Access::Listed => (Tone::Plain, Icon::KEY),
            Access::Private => (Tone::Warn, Icon::LOCK),
            Access::Open => (Tone::Info, Icon::UNLOCK),
        };
        Self::new(tone, AccessLevel::of(access).label).with(icon)
    }

    pub fn instructions_only() -> Self {
        Self::new(Tone::Info, "Instructions only").with(Icon::TEXT)
    }

    pub fn runs_by_itself() -> Self {
        Self::new(Tone::Warn, "Runs by itself").with(Icon::BOLT)
    }

    /// When a capability is used.
    pub fn when(automatic: bool) -> Self {
        match automatic {
            true => Self { text: "By itself".into(), ..Self::runs_by_itself() },
            false => Self::new(Tone::Plain, "If the model chooses"),
        }
    }

    pub fn withheld() -> Self {
        Self { text: "Withheld".into(), ..Self::yanked() }
    }

    pub fn yanked() -> Self {
        Self::new(Tone::Bad, "Yanked").with(Icon::ALERT)
    }

    /// `None` unless the version is yanked, blocked or withheld.
    pub fn withdrawn(version: &Version) -> Option<Self> {
        let blocked = || Self { text: "Blocked".into(), ..Self::yanked() };
        let yanked = || if version.blocked { blocked() } else { Self::yanked() };
        version.yanked.is_some().then(yanked).or(version.withheld.then(Self::withheld))
    }

    pub fn severity(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::new(Tone::Bad, "Error"),
            Severity::Warning => Self::new(Tone::Warn, "Warning"),
            Severity::Note => Self::new(Tone::Plain, "Note"),
        }
    }

    pub fn verdict(verdict: Verdict) -> Self {
        let (tone, icon, text) = match verdict {
            Verdict::Loads => (Tone::Good, Icon::CHECK, "Loads"),
            Verdict::Warns => (Tone::Warn, Icon::CHECK, "Loads, with a warning"),
            Verdict::Damaged => (Tone::Bad, Icon::ALERT, "Loads damaged"),
            Verdict::Rejects => (Tone::Bad, Icon::CROSS, "Does not load"),
        };
        Self::new(tone, text).with(icon)
    }

    pub fn view(self) -> impl IntoView {
        view! { <span class=self.tone.on("badge")>{self.icon.map(Icon::view)} {self.text}</span> }
    }
}

/// An access level, as a form offers it.
#[derive(Clone, Copy)]
pub struct AccessLevel {
    pub access: Access,
    pub label: &'static str,
    pub meaning: &'static str,
}

impl AccessLevel {
    pub fn all() -> [Self; 3] {
        [Access::Private, Access::Listed, Access::Open].map(Self::of)
    }

    /// Why the levels above `widest` are not offered, if there are any.
    pub fn restriction(widest: Access) -> Option<&'static str> {
        match widest {
            Access::Private => Some(
                "This store lets only some people make a skill listed or open. Ask its operator.",
            ),
            Access::Listed => {
                Some("This store lets only some people make a skill open. Ask its operator.")
            }
            Access::Open => None,
        }
    }

    pub fn of(access: Access) -> Self {
        let (label, meaning) = match access {
            Access::Listed => {
                ("Listed", "Anyone sees the listing. Only those with access get the instructions.")
            }
            Access::Private => ("Private", "Only those with access know that the skill exists."),
            Access::Open => ("Open", "Anyone can read and download it."),
        };
        Self { access, label, meaning }
    }
}
