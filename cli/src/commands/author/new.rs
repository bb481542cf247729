//! `skillpin new`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use skillpin_core::{Level, Options, SKILL_MD, SkillName, Template};

use crate::skill::convert::{self, Frontmatter};
use crate::skill::report;
use crate::system::disk::{self, label};
use crate::system::exit::ExitStatus;
use crate::system::terminal::{self, Output};

pub const EXAMPLES: &str = "  \
  skillpin new draft-notes                        Writes draft-notes/SKILL.md
  skillpin new .claude/skills/draft-notes         The same, in another folder
  skillpin new rotate-keys --procedure            With the sections of a procedure";

/// Create a skill from a template
#[derive(clap::Args)]
pub struct Args {
    /// The skill's name, or a path that ends in it
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// Use the procedure template: inputs, steps, checks, escalation, report and scenarios
    #[arg(long)]
    procedure: bool,
    /// What the skill does, and when to use it
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let typed = args.folder.file_name().context("give the skill a name")?.to_string_lossy();
    let name: SkillName = typed.parse().map_err(|error| {
        let hint = SkillName::suggest(&typed).map(|name| format!("; try `{name}`"));
        anyhow!("`{typed}` is not a skill's name: {error}{}", hint.unwrap_or_default())
    })?;
    let description = args.description.unwrap_or_else(|| Template::description(name.as_str()));
    let mut frontmatter = Frontmatter::default();
    frontmatter.text("name", name.as_str())?;
    frontmatter.text("description", description.trim())?;
    let body = if args.procedure { Template::Procedure } else { Template::Plain }.body();
    let text = frontmatter.finish() + &body.replace("{title}", &convert::title(&name));

    let mut options = Options::default();
    options.rules.set("procedure", if args.procedure { Level::On } else { Level::Off })?;
    options.rules.set("untouched-template", Level::Off)?;
    let input = convert::assemble(&args.folder, &[(SKILL_MD, text.as_bytes())]);
    disk::create_folder(&args.folder, report::require_valid(&input)?.0)?;
    for finding in input.skill.check(&options).findings {
        terminal::warn(format_args!("{}; {}", finding.message, finding.help));
    }
    let file = label(&args.folder.join(SKILL_MD));
    let made = json!({ "name": name, "path": label(&args.folder) });
    args.output.print(&made, |_| format!("Created {}\n", terminal::visible(&file)))?;
    Ok(ExitStatus::Success)
}
