//! `skillpin publisher set`.

use anyhow::{Result, ensure};
use serde_json::json;
use skillpin_api::{NewLink, NewLinks, NewSet, Set, SetSkill};

use crate::client::{Call, Client, Reference, SetReference, publisher_name};
use crate::commands::args::{Remote, day};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{Consent, STRONG, count, table, visible};

#[derive(clap::Subcommand)]
pub enum Action {
    /// List a publisher's sets
    List {
        /// The publisher's name
        #[arg(value_parser = whole_publisher)]
        publisher: SetReference,
    },
    /// Show a set's skills
    Show(Named),
    /// Create a set
    Create(WithSkills),
    /// Add skills to a set, or move their pins to the given versions
    Add(WithSkills),
    /// Take a skill from a set, which ends what the set's grants gave of it
    Remove {
        #[command(flatten)]
        of: Named,
        /// @publisher/name
        #[arg(value_parser = Reference::without_version)]
        skill: Reference,
    },
    /// Delete a set and its grants; its skills stay
    Delete {
        #[command(flatten)]
        of: Named,
        #[command(flatten)]
        consent: Consent,
    },
}

#[derive(clap::Args)]
pub struct Named {
    /// @publisher/+name
    #[arg(value_parser = named_set)]
    set: SetReference,
}

#[derive(clap::Args)]
pub struct WithSkills {
    #[command(flatten)]
    of: Named,
    /// @publisher/name, optionally with @VERSION or @sha256:HEX
    #[arg(value_name = "SKILL")]
    skills: Vec<Reference>,
    /// Follow the latest version of each skill that is given without one, instead of pinning it
    #[arg(long)]
    follow: bool,
}

fn whole_publisher(text: &str) -> Result<SetReference> {
    format!("@{}", publisher_name(text)?).parse()
}

fn named_set(text: &str) -> Result<SetReference> {
    let reference: SetReference = text.parse()?;
    ensure!(reference.set.set.is_some(), "name the set too, as in {reference}/+starter");
    Ok(reference)
}

impl Action {
    pub fn set(&self) -> &SetReference {
        match self {
            Self::List { publisher } => publisher,
            Self::Show(of) | Self::Remove { of, .. } | Self::Delete { of, .. } => &of.set,
            Self::Create(it) | Self::Add(it) => &it.of.set,
        }
    }
}

impl WithSkills {
    fn links(&self) -> Vec<NewLink> {
        self.skills.iter().map(|skill| skill.link(self.follow)).collect()
    }
}

pub fn run(action: &Action, remote: &Remote, client: &Client) -> Result<ExitStatus> {
    let set = &action.set().set;
    let name = set.set.as_deref().unwrap_or_default();
    let route =
        |parts: &[&str]| Call::api(&[&["publishers", &set.publisher, "sets"], parts].concat());
    let call = match action {
        Action::List { .. } => {
            let sets = client.items(&route(&[]), usize::MAX)?;
            return remote.list(&sets, ["SET", "SKILLS", "MADE"], |it: &Set| {
                [it.reference().to_string(), it.skills.len().to_string(), day(&it.created_at)]
            });
        }
        Action::Delete { consent, .. } => {
            consent.ask(&format!("Delete {set} and its grants for good?"))?;
            client.bytes(&route(&[name]).delete())?;
            return remote.done(&json!({ "deleted": set.to_string() }), &format!("Deleted {set}."));
        }
        Action::Show(_) => route(&[name]),
        Action::Create(with) => {
            route(&[]).post(&NewSet { name: name.into(), skills: with.links() })
        }
        Action::Add(with) => route(&[name, "skills"]).post(&NewLinks { skills: with.links() }),
        Action::Remove { skill, .. } => {
            let held: Set = client.json(&route(&[name]))?;
            let is_it =
                |it: &SetSkill| (&it.publisher, &it.name) == (&skill.publisher, &skill.name);
            ensure!(held.skills.iter().any(is_it), "{set} does not have {skill}");
            client.bytes(&route(&[name, "skills", skill.name.as_str()]).delete())?;
            route(&[name])
        }
    };
    remote.output.print(&client.json(&call)?, text)?;
    Ok(ExitStatus::Success)
}

fn text(set: &Set) -> String {
    let row = |skill: &SetSkill| {
        let mode = match (skill.pinned, skill.release) {
            (Some(version), _) => format!("pinned to version {version}"),
            (None, Some(latest)) => format!("follows, now version {}", latest.version),
            (None, None) => "follows".into(),
        };
        [
            format!("  @{}/{}", skill.publisher, skill.name),
            mode,
            skill.obstacle().unwrap_or_default().into(),
        ]
    };
    let (name, skills) = (set.reference().to_string(), count(set.skills.len(), "skill"));
    format!(
        "{STRONG}{}{STRONG:#} has {skills}.\n{}",
        visible(&name),
        table(set.skills.iter().map(row))
    )
}
