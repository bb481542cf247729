//! The skills available to one request from an agent.

use skillpin_core::visible;

use super::links::{self, Link, Served};
use super::owner::find;
use super::trace;
use crate::auth::{Cx, Permit, StoredFile};
use crate::error::{Error, Result};
use crate::ports::WhenFull;

pub struct SkillSet<'a> {
    pub cx: &'a Cx,
    links: Vec<Link>,
    /// The names of the skills that [`Self::narrow`] removed.
    left_out: Vec<String>,
}

impl<'a> SkillSet<'a> {
    /// The skills of the agent that is calling.
    pub async fn of_caller(cx: &'a Cx) -> Result<Self> {
        let agent = cx.agent().ok_or(Error::AgentNeeded)?;
        Ok(Self { cx, links: links::for_serving(cx, agent).await?, left_out: Vec::new() })
    }

    /// The skills of one of the caller's agents.
    pub async fn of(cx: &'a Cx, agent: &str) -> Result<Self> {
        let (owner, row) = find(cx, agent).await?;
        let links = links::for_serving(&owner.cx, row.id).await?;
        Ok(Self { cx, links, left_out: Vec::new() })
    }

    /// Keeps only the skills in the comma-separated `names`. Fails if one of them cannot be loaded.
    pub fn narrow(&mut self, names: &str) -> Result<()> {
        let names = names.split([',', ' ']).filter(|name| !name.is_empty());
        let kept =
            names.map(|name| Ok(self.get(name)?.name.clone())).collect::<Result<Vec<_>>>()?;
        let others = self.links.extract_if(.., |link| !kept.contains(&link.skill.name.to_string()));
        self.left_out.extend(others.map(|link| link.skill.name.to_string()));
        Ok(())
    }

    /// The skills that can be loaded, sorted by name.
    pub fn all(&self) -> impl Iterator<Item = &Served> {
        self.links.iter().filter_map(|link| link.served.as_ref())
    }

    /// The skills that a model may load: all but the prompt-only ones.
    pub fn all_for_model(&self) -> impl Iterator<Item = &Served> {
        self.all().filter(|skill| !skill.prompt_only)
    }

    /// Finds a skill by `name` or `@publisher/name`. The error says why it is unavailable.
    pub fn get(&self, asked: &str) -> Result<&Served> {
        let tidy = asked.trim().trim_start_matches('@').to_ascii_lowercase();
        let (publisher, name) = tidy.split_once('/').unzip();
        let name = name.unwrap_or(&tidy);
        let link = self.links.iter().find(|Link { skill, .. }| {
            skill.name.as_str() == name && publisher.is_none_or(|it| it == skill.publisher)
        });
        let why = match link {
            Some(Link { served: Some(served), .. }) => return Ok(served),
            Some(Link { skill, .. }) => {
                let version = skill.pin.map(|pin| format!("@{}", pin.version)).unwrap_or_default();
                // Omit the yank reason: a publisher's free text is for the owner, not for a model.
                format!("@{}/{name}{version} {}.", skill.publisher, skill.state.phrase())
            }
            None if self.left_out.iter().any(|other| other == name) => {
                format!("`{name}` is left out by the `skills` in this server's address.")
            }
            None => format!("`{}` is not one of this agent's skills.", visible(asked)),
        };
        Err(Error::Unavailable { why })
    }

    /// As [`Self::get`], but refuses prompt-only skills.
    pub fn get_for_model(&self, asked: &str) -> Result<&Served> {
        match self.get(asked)? {
            Served { prompt_only: true, name, .. } => Err(Error::Unavailable {
                why: format!("Only a person can load `{name}`, as a prompt."),
            }),
            skill => Ok(skill),
        }
    }

    pub async fn permit(&self, skill: &Served) -> Result<Permit<'a>> {
        Permit::for_digest(self.cx, skill.release.digest).await.map_err(|error| match error {
            Error::NotFound | Error::Deleted => Error::Unavailable {
                why: format!("`{}` has changed just now. Ask for it again.", skill.name),
            },
            error => error,
        })
    }

    /// Reads only these files of the package, and records each in the agent's trace.
    pub async fn load(&self, permit: &Permit<'_>, files: &[&StoredFile]) -> Result<Vec<Vec<u8>>> {
        // The reply makes two more copies of the files, but never holds them across an await.
        let bytes = 2 * files.iter().map(|file| file.size).sum::<u64>();
        let _lease = self.cx.runtime().reserve(bytes, WhenFull::Wait).await?;
        let reads = files.iter().map(|file| permit.read_file(file));
        let contents = futures_util::future::try_join_all(reads).await?;
        let loaded: Vec<_> = files.iter().map(|file| (Some(&*file.path), file.size)).collect();
        trace::record(self.cx, permit, &loaded).await;
        Ok(contents)
    }
}
