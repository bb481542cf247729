//! `skillpin check`.

mod fix;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use skillpin_core::{HostId, Level, Options, SkillReport, SkillSet};

use self::fix::Fixer;
use crate::commands::args::{Paths, host_ids};
use crate::skill::config::Config;
use crate::skill::input::{Folder, Input, InputPath, Inputs};
use crate::skill::report::{Criteria, Format, Tally};
use crate::skill::silence::{Baseline, Recorded, Silencer};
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
    /// Speak of this host alone, and also fail if it rejects or damages a skill; may be repeated
    /// [default: from skillpin.toml]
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
    /// Leave out the findings that this file records [default: from skillpin.toml]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the present findings in the baseline, so that only new ones fail
    #[arg(long, conflicts_with = "diff")]
    update_baseline: bool,
    /// Do not read the baseline that skillpin.toml names
    #[arg(long, conflicts_with_all = ["baseline", "update_baseline"])]
    no_baseline: bool,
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
    let baseline = args.baseline.or_else(|| config.baseline()).filter(|_| !args.no_baseline);
    ensure!(
        baseline.is_some() || !args.update_baseline,
        "name the baseline with --baseline FILE, or with `baseline` in skillpin.toml"
    );
    let baseline = baseline.map(|file| Baseline::read(&file, args.update_baseline)).transpose()?;
    let silencer = config.silencer(baseline)?;
    let fixer = Fixer::new(&options, &silencer);
    if args.diff {
        return show_repairs(args.paths.find()?, &fixer);
    }
    if args.fix && args.paths.nested {
        fix_inner_skills(&args.paths, &config, &fixer)?;
    }
    let criteria = Criteria {
        hosts: options.hosts.clone(),
        forbid: config.forbid.clone(),
        strict: args.strict || config.strict,
        nested: args.paths.nested,
        quiet: args.quiet,
        verbose: args.verbose,
    };
    let (inputs, fixer) = (args.paths.find_all(&config)?, args.fix.then_some(&fixer));
    let (exit, recorded) = report(inputs, &options, &criteria, args.format, &silencer, fixer)?;
    if let Some(baseline) = silencer.baseline.filter(|_| args.update_baseline) {
        terminal::tell(&format!("{}\n", terminal::visible(&baseline.save(recorded)?)));
    }
    Ok(exit)
}

/// Fixes nested skills first and one at a time, since their files also belong to the outer skill.
fn fix_inner_skills(paths: &Paths, config: &Config, fixer: &Fixer<'_>) -> Result<()> {
    let mut inputs = paths.find_all(config)?;
    for inner in inputs.folders().filter(|folder| folder.found.within().is_some()) {
        let skill = Folder::source(&inner.path)?.read()?;
        let input = Input { skill, origin: InputPath::Folder(inner.path.clone()), is_named: false };
        if let Some(repairs) = fixer.find(&input) {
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
    silencer: &Silencer,
    fixer: Option<&Fixer<'_>>,
) -> Result<(ExitStatus, Vec<Recorded>)> {
    let check = |input: Input| {
        let repairs =
            fixer.filter(|_| input.skill.within().is_none()).and_then(|it| it.find(&input));
        // If the fix cannot be written, report the unfixed skill.
        let (input, fixed) = match repairs.map(|repairs| fix::apply(&input, repairs)) {
            Some(Ok((input, done))) => (input, Ok(done)),
            Some(Err(error)) => (input, Err(error)),
            None => (input, Ok(String::new())),
        };
        let report = input.skill.check(options);
        Ok((fixed, input.keep_for(&report), report))
    };
    let render = |(input, mut report): (Input, SkillReport)| {
        let silenced = silencer.apply(&input, &mut report, &criteria.hosts);
        let counts = Tally { silenced: silenced.count, ..Tally::of(&report, criteria) };
        Ok((format.entry(&input, &report, criteria)?, counts, silenced.recorded))
    };
    let (mut set, mut recorded) = (SkillSet::default(), Vec::new());
    let (mut tally, mut repairing) = (Tally::default(), ExitStatus::Success);
    let mut separator = "";
    terminal::print(&format.head(criteria)?)?;
    let read = inputs.each(check, |batch| {
        let (mut told, mut text) = (String::new(), String::new());
        let mut checked = Vec::new();
        for (fixed, input, mut report) in batch {
            set.add(tally.skills + checked.len(), &input.skill, &mut report, options);
            checked.push((input, report));
            match fixed {
                Ok(done) => told += &done,
                Err(error) => repairing.worsen(ExitStatus::report(&error)),
            }
        }
        for (entry, counts, record) in
            checked.into_par_iter().map(render).collect::<Result<Vec<_>>>()?
        {
            tally.add(counts);
            recorded.extend(record);
            if !entry.is_empty() {
                text.extend([std::mem::replace(&mut separator, format.separator()), &entry]);
            }
        }
        terminal::tell(&told);
        terminal::print(&text)
    })?;
    terminal::print(&format.tail(&tally))?;
    Ok((read.max(repairing).max(ExitStatus::fault_if(tally.failed > tally.excused)), recorded))
}

fn show_repairs(inputs: Inputs, fixer: &Fixer<'_>) -> Result<ExitStatus> {
    let mut repairable = 0;
    let patch = |input: Input| Ok(fixer.find(&input).map(|it| fix::preview(&input, &it)));
    let read = inputs.each(patch, |batch| {
        repairable += batch.iter().flatten().count();
        terminal::print(&batch.into_iter().flatten().collect::<String>())
    })?;
    terminal::tell(&format!("--fix would change {}.\n", terminal::count(repairable, "skill")));
    Ok(read.max(ExitStatus::fault_if(repairable > 0)))
}
