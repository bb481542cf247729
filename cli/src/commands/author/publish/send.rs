//! Uploads one skill, and interprets the registry's response.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use skillpin_api::{
    Candidates, PublishOptions, Published, Unchanged, VersionOrigin, VersionSource,
};
use skillpin_core::{Digest, Severity, SkillName};

use super::receipt::{Row, Status, followers_note};
use crate::client::{Call, Client, Reference, Refused};
use crate::system::disk::At;
use crate::system::exit::fault;
use crate::system::jobs;
use crate::system::terminal::visible;

pub struct Sender<'a> {
    pub client: &'a Client,
    pub publisher: &'a str,
    pub options: PublishOptions,
    /// The folder with each package, named by its digest.
    pub spool: &'a Path,
}

/// The repository that a skill mirrors, and the checkout that it is in.
pub type Place = (Option<VersionOrigin>, Option<VersionSource>);

/// The registry's reply to an upload.
pub struct Sent {
    reply: Published,
    following_agents: Option<u32>,
}

impl Sender<'_> {
    /// The replies for those of `digests` whose upload would change nothing. If the registry
    /// refuses to say, each upload will give the reason.
    pub fn unchanged(&self, digests: &[Digest]) -> HashMap<Digest, Sent> {
        let ask = |digests: &[Digest]| {
            let call = Call::api(&["publishers", self.publisher, "unchanged"]);
            let call = call.post(&Candidates { digests: digests.into() }).idempotent();
            self.client.json::<Unchanged>(&call).ok()
        };
        let replies = digests.chunks(Candidates::MOST).map_while(ask).flat_map(|it| it.skills);
        replies
            .filter(|it| self.options.access.is_none_or(|level| level == it.access))
            .map(|reply| (reply.digest, Sent { reply, following_agents: None }))
            .collect()
    }

    pub fn send(&self, name: &SkillName, digest: Digest, place: Place) -> Result<Sent> {
        let (client, skill): (_, Reference) =
            (self.client, format!("@{}/{name}", self.publisher).parse()?);
        let followers = || client.usage(&skill).ok().map(|usage| usage.following());
        let reply =
            self.upload(digest, place).map_err(|error| explain(error, &skill, followers))?;
        let replaces = reply.created && reply.version > Some(1);
        Ok(Sent { reply, following_agents: replaces.then(followers).flatten() })
    }

    fn upload(&self, digest: Digest, (origin, source): Place) -> Result<Published> {
        let file = self.spool.join(digest.hex());
        jobs::about_to_read(file.metadata().at("read", &file)?.len());
        let package = fs::read(&file).at("read", &file)?;
        let options = self.options.clone().with_origin(origin).with_source(source);
        let call = Call::api(&["publishers", self.publisher, "skills"]).query(&options);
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
    pub fn place(&self) -> Place {
        (self.origin.clone(), self.source.clone())
    }

    pub fn record(&mut self, Sent { reply, following_agents }: Sent) {
        self.status = match reply {
            Published { waiting: true, .. } => Status::Waiting,
            Published { created: true, .. } => Status::Published,
            _ => Status::Unchanged,
        };
        (self.version, self.review, self.access) =
            (reply.version, reply.review, Some(reply.access));
        (self.preview, self.following_agents) = (reply.preview, following_agents);
    }
}

/// Rewords a registry error so that it names this command's flags.
fn explain(
    error: anyhow::Error,
    skill: &Reference,
    followers: impl Fn() -> Option<u32>,
) -> anyhow::Error {
    let Some(problem) = Refused::of(&error).and_then(|it| it.problem.as_ref()) else {
        return error;
    };
    if problem.code == "name_taken" {
        let why = format!("{skill} already exists with other content");
        return fault!(
            "{why}; pass --replace to make a new version{}",
            followers_note(followers())
        );
    } else if problem.code == "other_waits" {
        return fault!(
            "another upload of {skill} waits for review; pass --replace to take its place"
        );
    } else if problem.code == "bound" {
        return fault!("{error}\n  skillpin settings {skill} --bind REPOSITORY, or --unbind");
    } else if problem.code == "withdrawn" {
        return fault!(
            "{}",
            error.to_string().replace("allow a withdrawn version", "pass --allow-withdrawn")
        );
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
