//! Checks and packs the skills to publish, before any upload.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use skillpin_core::{Fields, Package, Severity, SkillName};

use super::Args;
use super::changes::Changes;
use super::receipt::{PassedOver, Row, SkipReason, Status};
use crate::project::{CopyCertainty, Installed};
use crate::skill::config::Config;
use crate::skill::input::{Checkouts, Input, InputPath};
use crate::skill::report::{self, Criteria};
use crate::skill::silence::{Baseline, Silencer};
use crate::system::disk::{At, label};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, count, visible};

#[derive(Default)]
pub struct Prepared {
    /// Each row that has not failed has its package in the spool folder, named by its digest.
    pub rows: Vec<Row>,
    pub passed_over: Vec<PassedOver>,
    /// The `name` of every skill in the source, sent or not. `None` for a skill without one.
    pub names: Vec<Option<String>>,
    /// Set if the source is a git repository.
    pub upstream: Option<Changes>,
    pub exit: ExitStatus,
}

impl Prepared {
    /// Prints the rows' warnings, and fails those that cannot be published together.
    pub fn review(&mut self) {
        let Self { rows, exit, .. } = self;
        rows.iter().flat_map(|row| &row.warnings).for_each(|it| terminal::warn(visible(it)));
        fail_duplicate_names(rows);
        exit.worsen(ExitStatus::fault_if(rows.iter().any(|row| row.status == Status::Failed)));
    }
}

pub fn prepare(args: &Args, config: &Config, spool: &Path) -> Result<Prepared> {
    ensure!(
        !args.choice.is_given(),
        "--skill, --all and --list are for a git address; to choose among folders, give their paths"
    );
    let (installed, checkouts) = (Installed::default(), Checkouts::default());
    let baseline = config.baseline().map(|file| Baseline::read(&file, false)).transpose()?;
    let silencer = config.silencer(baseline)?;
    let (skills, exit) = args.paths.shareable(args.paths.find_all(config)?).collect(|input| {
        let fields = Fields::read(input.skill.main_file().map_or(&[], |main| main.bytes));
        let name = fields.text("name").map(str::to_owned);
        let is_copy = || match &input.origin {
            InputPath::Folder(folder) => {
                Ok::<_, anyhow::Error>(installed.find(folder)? == Some(CopyCertainty::Certain))
            }
            _ => Ok(false),
        };
        let reason = match () {
            () if input.is_named => None,
            // An installed copy is someone else's skill, or an old version of the user's own.
            () if is_copy()? => Some(SkipReason::Installed),
            () if input.skill.within().is_some() && !args.paths.nested => Some(SkipReason::Nested),
            () => fields.is_internal().then_some(SkipReason::Internal),
        };
        Ok(match reason {
            Some(reason) => (name, Err(PassedOver { path: input.skill.path().into(), reason })),
            None => {
                let row = row(&input, config, &silencer, args.allow_credentials, spool)?;
                let is_sent = row.digest.is_some() && !args.no_source;
                (
                    name,
                    Ok(Row {
                        source: is_sent.then(|| checkouts.source_of(&input)).flatten(),
                        ..row
                    }),
                )
            }
        })
    })?;
    let mut prepared = Prepared { exit, ..Prepared::default() };
    for (name, skill) in skills {
        if !matches!(skill, Err(PassedOver { reason: SkipReason::Installed, .. })) {
            prepared.names.extend((name.is_some() || skill.is_ok()).then_some(name));
        }
        match skill {
            Ok(row) => prepared.rows.push(row),
            Err(passed) => prepared.passed_over.push(passed),
        }
    }
    let Prepared { rows, passed_over, .. } = &prepared;
    tell_passed_over(passed_over);
    if rows.is_empty() && !passed_over.is_empty() {
        bail!(
            "there are only installed copies and internal skills; to publish one, name its folder"
        );
    }
    prepared.review();
    Ok(prepared)
}

fn tell_passed_over(passed_over: &[PassedOver]) {
    let mut nested = 0;
    for PassedOver { path, reason } in passed_over {
        let why = match reason {
            SkipReason::Installed => "which a lock pins",
            SkipReason::Internal => "which is marked as internal",
            SkipReason::Nested => {
                nested += 1;
                continue;
            }
        };
        terminal::tell(&format!("Passed over {}, {why}.\n", visible(path)));
    }
    if nested > 0 {
        let skills = count(nested, "skill");
        terminal::tell(&format!(
            "Passed over {skills} within another; name one, or pass --nested for all.\n"
        ));
    }
}

pub fn row(
    input: &Input,
    config: &Config,
    silencer: &Silencer,
    allow_credentials: bool,
    spool: &Path,
) -> Result<Row> {
    let (path, left_out) = (input.skill.path().into(), input.skill.left_out().clone());
    let row = Row { path, left_out, ..Row::default() };
    match validate(input, config, silencer, allow_credentials) {
        Ok((package, name, warnings)) => {
            report::tell_left_out(input);
            let file = spool.join(package.digest().hex());
            fs::write(&file, package.bytes()).at("write", &file)?;
            Ok(Row { name: Some(name), digest: Some(package.digest()), warnings, ..row })
        }
        Err(error) => Ok(Row { status: Status::Failed, error: Some(error.to_string()), ..row }),
    }
}

/// A skill must be valid by the default rules, as the registry requires, and also pass the rules in
/// `skillpin.toml`. Returns its package, name and warnings.
fn validate<'a>(
    input: &'a Input,
    config: &Config,
    silencer: &Silencer,
    allow_credentials: bool,
) -> Result<(&'a Package, SkillName, Vec<String>)> {
    let (package, name) = report::require_valid(input)?;
    let options = config.options();
    let mut report = input.skill.check(&options);
    silencer.apply(input, &mut report, &options.hosts);
    let criteria = Criteria {
        hosts: options.hosts,
        strict: config.strict,
        quiet: true,
        ..Criteria::default()
    };
    let meets_settings = || match config.path.as_ref().filter(|_| !criteria.passes(&report)) {
        Some(settings) => {
            terminal::tell(&report::faults(input, &report, &criteria));
            Err(fault!("{} does not meet {}", visible(&report.path), visible(&label(settings))))
        }
        None => Ok(()),
    };
    let holds_no_secret = || if allow_credentials { Ok(()) } else { ensure_no_secret(input) };
    let fit = input
        .ensure_none_ignored()
        .and_then(|()| meets_settings())
        .and_then(|()| holds_no_secret());
    fit.inspect_err(|error| terminal::error(error))?;
    // `ensure_none_ignored` has passed, so git tracks every file that `git-ignored` reports.
    // `plugin-part` is only a note, but it says what the registry will do with this version.
    let warnings = report.findings.iter().filter(|it| {
        (it.severity == Severity::Warning && it.rule != "git-ignored") || it.rule == "plugin-part"
    });
    let warnings = warnings
        .map(|it| format!("{}: {} [{}]", input.position(&it.place).shown, it.message, it.rule));
    Ok((package, name, warnings.collect()))
}

fn ensure_no_secret(input: &Input) -> Result<()> {
    let secrets = input.skill.secrets();
    let places = secrets
        .iter()
        .map(|it| format!("\n  {}: {}", visible(&input.position(&it.place).shown), it.what));
    match places.collect::<String>() {
        places if places.is_empty() => Ok(()),
        places => Err(fault!(
            "{} holds a credential:{places}\nremove it and revoke it; if it is meant to be shared, pass --allow-credentials",
            visible(input.skill.path())
        )),
    }
}

/// Fails different skills that share a name, since they would replace each other on every run.
fn fail_duplicate_names(rows: &mut [Row]) {
    let mut variants: HashMap<_, HashMap<_, _>> = HashMap::new();
    for row in rows.iter().filter(|row| row.name.is_some()) {
        variants.entry(row.name.clone()).or_default().insert(row.digest, row.path.clone());
    }
    for row in rows {
        let mut namesakes = variants.get(&row.name).into_iter().flatten();
        if let Some((_, other)) = namesakes.find(|(digest, _)| **digest != row.digest) {
            let error = format!("{} has the name of a different skill, {other}", row.path);
            terminal::error(visible(&error));
            (row.status, row.error) = (Status::Failed, Some(error));
        }
    }
}
