//! Uploading one skill, and what the registry says of it.

use std::fs;
use std::path::Path;

use anyhow::Result;
use indicatif::ProgressBar;
use skillpin_api::{Access, PublishOptions, Published};
use skillpin_core::{Digest, Severity, SkillName};

use super::receipt::{Row, Status, reach};
use crate::commands::settings::warn_of_opening;
use crate::disk::At;
use crate::outcome::fault;
use crate::registry::{Call, Client, Reference, Refused};
use crate::terminal::{self, one_line, visible};

pub struct Sender<'a> {
    pub client: &'a Client,
    pub publisher: &'a str,
    pub options: PublishOptions,
    /// It holds each package under its digest.
    pub spool: &'a Path,
}

/// The registry's reply to an upload.
pub struct Sent {
    reply: Published,
    following_agents: Option<u32>,
}

impl Sender<'_> {
    pub fn send(&self, name: &SkillName, digest: Digest, bar: &ProgressBar) -> Result<Sent> {
        let (client, skill): (_, Reference) =
            (self.client, format!("@{}/{name}", self.publisher).parse()?);
        let followers = || client.usage(&skill).ok().map(|usage| usage.following());
        let yanked = || yanked_twin(client, &skill, digest);
        if self.options.access == Some(Access::Open) {
            bar.suspend(|| warn_of_opening(client, &skill));
        }
        let reply =
            self.upload(digest).map_err(|error| explain(error, &skill, followers, yanked))?;
        let replaces = reply.created && reply.version > 1;
        if replaces {
            bar.suspend(|| yanked().map(terminal::warn));
        }
        Ok(Sent { reply, following_agents: replaces.then(followers).flatten() })
    }

    fn upload(&self, digest: Digest) -> Result<Published> {
        let file = self.spool.join(digest.hex());
        let package = fs::read(&file).at("read", &file)?;
        let call = Call::api(&["publishers", self.publisher, "skills"]).query(&self.options);
        let reply: Published = self.client.json(&call.upload(&package))?;
        if reply.digest != Digest::of(&package) {
            return Err(fault!(
                "the registry computed {}, which is not what was sent",
                reply.digest
            ));
        }
        Ok(reply)
    }
}

impl Row {
    pub fn record(&mut self, Sent { reply, following_agents }: Sent) {
        self.status = if reply.created { Status::Published } else { Status::Unchanged };
        (self.version, self.access) = (Some(reply.version), Some(reply.access));
        (self.preview, self.following_agents) = (reply.preview, following_agents);
    }
}

/// Says so if these bytes are those of a yanked version.
fn yanked_twin(client: &Client, skill: &Reference, digest: Digest) -> Option<String> {
    let mut twins = client.find(skill).ok()??.versions.into_iter().filter(|it| it.digest == digest);
    let (number, reason) = twins.find_map(|it| Some((it.number, it.yanked?)))?;
    Some(format!("this equals {skill}@{number}, which is yanked ({})", one_line(&reason)))
}

/// A refusal in this command's terms.
fn explain(
    error: anyhow::Error,
    skill: &Reference,
    followers: impl Fn() -> Option<u32>,
    yanked: impl Fn() -> Option<String>,
) -> anyhow::Error {
    let Some(problem) = error.downcast_ref().and_then(|it: &Refused| it.problem.as_ref()) else {
        return error;
    };
    if problem.code == "name_taken" {
        let why = yanked().unwrap_or_else(|| format!("{skill} already exists with other content"));
        return fault!("{why}; pass --replace to make a new version{}", reach(followers()));
    }
    let findings = problem.report.iter().flat_map(|it| &it.skills).flat_map(|it| &it.findings);
    let errors = findings.filter(|finding| finding.severity == Severity::Error);
    let errors: String = errors.map(|it| format!("\n  {}", visible(&it.message))).collect();
    if errors.is_empty() {
        error.context(skill.to_string())
    } else {
        fault!("{skill}: {error}{errors}")
    }
}
