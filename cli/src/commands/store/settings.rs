//! `skillpin settings`.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use skillpin_api::{Access, Binding, SkillSettings, SkillUpdate, repository_address};

use crate::client::{Call, Reference};
use crate::commands::args::{Remote, access_levels};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, STRONG, in_words, table};

pub const EXAMPLES: &str = "  \
  skillpin settings @acme/draft-notes
  skillpin settings @acme/draft-notes @acme/triage --access listed
  skillpin settings @acme/draft-notes@2 --access open     Version 2 too, and not only the latest
  skillpin settings @acme/draft-notes --bind https://github.com/acme/skills --require-proof";

/// Show or change a skill's access level, store description, tags and repository
#[derive(clap::Args)]
pub struct Args {
    /// @publisher/name; with @VERSION, the access level also applies to that earlier version
    #[arg(value_name = "SKILL", required = true)]
    skills: Vec<Reference>,
    /// Who may see and download the skill; widening access does not affect earlier versions
    #[arg(long, value_name = "LEVEL", value_parser = access_levels())]
    access: Option<Access>,
    /// The description to show in the store instead of the skill's own; empty text removes it
    #[arg(long, value_name = "TEXT")]
    store_description: Option<String>,
    /// Its tags, between commas; empty text removes them
    #[arg(long, value_name = "TAGS", value_delimiter = ',')]
    tags: Option<Vec<String>>,
    /// Take new versions only from this git repository (owners only)
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<String>,
    /// And only from this folder of it; `.` is its root [default: any folder]
    #[arg(long, value_name = "PATH", requires = "bind")]
    bind_path: Option<String>,
    /// And only from a CI job that proves that repository
    #[arg(long, requires = "bind")]
    require_proof: bool,
    /// Take new versions from anywhere (owners only)
    #[arg(long, conflicts_with = "bind")]
    unbind: bool,
    #[command(flatten)]
    remote: Remote,
}

#[derive(Serialize)]
struct Row {
    skill: String,
    #[serde(flatten)]
    settings: SkillSettings,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let mut skills: Vec<Reference> = Vec::new();
    for skill in &args.skills {
        ensure!(skill.version.is_none() || args.access.is_some(), "{skill} needs --access");
        if !skills.contains(&skill.at(None)) {
            skills.push(skill.at(None));
        }
    }
    let describes = args.store_description.as_ref().is_some_and(|text| !text.is_empty());
    ensure!(skills.len() == 1 || !describes, "--store-description is for one skill");
    if let [skill] = &skills[..] {
        args.remote.output.print(&apply(&args, skill)?, facts)?;
        return Ok(ExitStatus::Success);
    }
    let (mut rows, mut exit) = (Vec::new(), ExitStatus::Success);
    for row in terminal::in_parallel("Asking", &skills, |skill| apply(&args, skill))? {
        match row {
            Ok(row) => rows.push(row),
            Err(error) => exit.worsen(ExitStatus::report(&error)),
        }
    }
    let text = |row: &Row| format!("{STRONG}{}{STRONG:#}\n{}", row.skill, facts(row));
    args.remote.output.print_skills(&rows, text)?;
    Ok(exit)
}

fn apply(args: &Args, skill: &Reference) -> Result<Row> {
    let client = args.remote.client_for(skill)?;
    let named = args.skills.iter().filter(|it| it.version.is_some() && it.at(None) == *skill);
    let versions = named.map(|it| client.number_of(it)).collect::<Result<_>>()?;
    let (access, store_description) = (args.access, args.store_description.clone());
    let binds = args.bind.is_some() || args.unbind;
    if binds {
        // Its credentials, if it has any, stay here.
        let address = |it: &String| {
            repository_address(it)
                .context("--bind takes a git address, such as https://github.com/acme/skills")
        };
        let repository = args.bind.as_ref().map(address).transpose()?;
        let binding =
            Binding { repository, path: args.bind_path.clone(), proof: args.require_proof };
        client
            .bytes(&Call::skill(skill, &["binding"]).put(&binding))
            .with_context(|| skill.skill())?;
    }
    let mut call = Call::skill(skill, &["settings"]);
    if access.is_some() || store_description.is_some() || args.tags.is_some() {
        call = call.patch(&SkillUpdate {
            access,
            versions,
            store_description,
            tags: args.tags.clone(),
        });
    }
    let done = if binds { " has its new binding, but" } else { "" };
    let settings = client.json(&call).with_context(|| format!("{}{done}", skill.skill()))?;
    Ok(Row { skill: skill.skill(), settings })
}

fn facts(Row { skill, settings }: &Row) -> String {
    let mut access = settings.access.id().to_owned();
    if let [newest, ..] = &settings.held_back[..] {
        let versions = in_words(&settings.held_back);
        access +=
            &format!(", but not version {versions}; name one as {skill}@{newest} to include it");
    }
    table([
        ["access".into(), access],
        ["description".into(), settings.description.clone()],
        ["store description".into(), settings.store_description.clone().unwrap_or("(none)".into())],
        [
            "tags".into(),
            if settings.tags.is_empty() { "(none)".into() } else { settings.tags.join(", ") },
        ],
        [
            "versions from".into(),
            settings.binding.as_ref().map_or("(not bound yet)".into(), Binding::to_string),
        ],
    ])
}
