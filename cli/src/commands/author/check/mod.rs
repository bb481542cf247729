//! `skillpin check`.

mod fix;

use anyhow::{Context, Result};
use skillpin_core::{HostId, Level, Options};

use crate::commands::args::{Paths, host_ids};
use crate::project::Installed;
use crate::skill::config::Config;
use crate::skill::input::{Folder, Input, InputPath, Inputs};
use crate::skill::report::{Criteria, Format, Tally};
use crate::system::disk::label;
use crate::system::exit::ExitStatus;
use crate::system::terminal;

pub const EXAMPLES: &str = "  \
  skillpin check                          Every skill in or below this folder
  skillpin check draft-notes.zip          A .zip, .skill, .tar.gz, .tgz or SKILL.md
  skillpin check skills --host codex      Fail if Codex would skip or damage one
  skillpin check skills --fix             Apply the automatic fixes
  skillpin check --rule procedure=on      Turn a rule or a set of rules on
  skillpin check skills --format json     The full report, for a program";

/// Check skills against the specification and each agent host
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,
    /// Also fail if this host rejects or damages a skill; may be repeated [default: from
    /// skillpin.toml]
    #[arg(long = "host", value_name = "ID", value_delimiter = ',', value_parser = host_ids())]
    hosts: Vec<HostId>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Apply the automatic fixes, and report what is left
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a patch without applying them; exits 1 if there are any
    #[arg(long, conflicts_with = "format")]
    diff: bool,
    /// Set a rule or a rule set to off, on, note, warning or error; may be repeated
    #[arg(long = "rule", value_name = "NAME=LEVEL", value_delimiter = ',', value_parser = rule_level)]
    rules: Vec<(String, Level)>,
    /// Also fail on warnings
    #[arg(long)]
    strict: bool,
    /// Show only what makes a skill fail
    #[arg(long, short, conflicts_with = "verbose")]
    quiet: bool,
    /// Also show what each skill can run, the hosts that load it, and every host's reasons
    #[arg(long, short)]
    verbose: bool,
}

fn rule_level(text: &str) -> Result<(String, Level)> {
    let (name, level) = text.split_once('=').context("write it as in `unknown-field=off`")?;
    Ok((name.trim().into(), level.trim().parse()?))
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let config = args.paths.config()?;
    if let Some(path) = config.path.as_ref().filter(|_| !args.quiet) {
        terminal::tell(&format!("Using {}\n", terminal::visible(&label(path))));
    }
    let mut options = config.options();
    if !args.hosts.is_empty() {
        options.hosts = args.hosts;
    }
    for (name, level) in &args.rules {
        options.rules.set(name, *level)?;
    }
    if args.diff {
        return show_repairs(args.paths.find()?, &options);
    }
    if args.fix && args.paths.nested {
        fix_inner_skills(&args.paths, &config, &options)?;
    }
    let criteria = Criteria {
        hosts: options.hosts.clone(),
        forbid: config.forbid.clone(),
        strict: args.strict || config.strict,
        nested: args.paths.nested,
        quiet: args.quiet,
        verbose: args.verbose,
    };
    report(args.paths.find_all(&config)?, &options, &criteria, args.format, args.fix)
}

/// Fixes nested skills first and one at a time, since their files also belong to the outer skill.
fn fix_inner_skills(paths: &Paths, config: &Config, options: &Options) -> Result<()> {
    let (mut inputs, installed) = (paths.find_all(config)?, Installed::default());
    for inner in inputs.folders().filter(|folder| folder.found.within().is_some()) {
        let skill = Folder::source(&inner.path)?.read()?;
        let input = Input { skill, origin: InputPath::Folder(inner.path.clone()), is_named: false };
        if let Some(repairs) = fix::find(&input, options, &installed) {
            terminal::tell(&fix::apply(&input, repairs)?.1);
        }
    }
    Ok(())
}

fn report(
    inputs: Inputs,
    options: &Options,
    criteria: &Criteria,
    format: Format,
    repair: bool,
) -> Result<ExitStatus> {
    let installed = Installed::default();
    let check = |input: Input| {
        let repair = repair && input.skill.within().is_none();
        let repairs = repair.then(|| fix::find(&input, options, &installed)).flatten();
        // If the fix cannot be written, report the unfixed skill.
        let (input, fixed) = match repairs.map(|repairs| fix::apply(&input, repairs)) {
            Some(Ok((input, done))) => (input, Ok(done)),
            Some(Err(error)) => (input, Err(error)),
            None => (input, Ok(String::new())),
        };
        let report = input.skill.check(options);
        Ok((fixed, format.entry(&input, &report, criteria)?, Tally::of(&report, criteria)))
    };
    let (mut tally, mut repairing) = (Tally::default(), ExitStatus::Success);
    let mut separator = "";
    terminal::print(&format.head()?)?;
    let read = inputs.each(check, |batch| {
        let (mut told, mut text) = (String::new(), String::new());
        for (fixed, entry, counts) in batch {
            tally.add(counts);
            match fixed {
                Ok(done) => told += &done,
                Err(error) => repairing.worsen(ExitStatus::report(&error)),
            }
            if !entry.is_empty() {
                text.extend([std::mem::replace(&mut separator, format.separator()), &entry]);
            }
        }
        terminal::tell(&told);
        terminal::print(&text)
    })?;
    terminal::print(&format.tail(&tally))?;
    Ok(read.max(repairing).max(ExitStatus::fault_if(tally.failed > tally.excused)))
}

fn show_repairs(inputs: Inputs, options: &Options) -> Result<ExitStatus> {
    let (mut repairable, installed) = (0, Installed::default());
    let patch = |input: Input| {
        Ok(fix::find(&input, options, &installed).map(|it| fix::preview(&input, &it)))
    };
    let read = inputs.each(patch, |batch| {
        repairable += batch.iter().flatten().count();
        terminal::print(&batch.into_iter().flatten().collect::<String>())
    })?;
    terminal::tell(&format!("--fix would change {}.\n", terminal::count(repairable, "skill")));
    Ok(read.max(ExitStatus::fault_if(repairable > 0)))
}
