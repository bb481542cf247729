//! Which skills a publish sends, decided before the registry is asked.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use skillpin_core::{Package, Severity, SkillName};

use super::receipt::{Row, Status};
use crate::commands::paths::Paths;
use crate::config::Config;
use crate::disk::{At, label};
use crate::input::{Input, Inputs};
use crate::outcome::{Outcome, fault};
use crate::project::{Copied, Installed};
use crate::report::{self, Standard};
use crate::terminal::{self, visible};

/// A row for each skill. The package of each that has not failed is in `spool`, under its digest.
pub fn prepare(paths: &Paths, spool: &Path) -> Result<(Vec<Row>, Outcome)> {
    let config = paths.config()?;
    let inputs = without_copies(paths.find_with(&config)?)?;
    let (mut rows, mut outcome) = inputs.collect(|input| row(&input, &config, spool))?;
    rows.iter().flat_map(|row| &row.warnings).for_each(|it| terminal::warn(visible(it)));
    refuse_namesakes(&mut rows);
    outcome.worsen(Outcome::fault_if(rows.iter().any(|row| row.status == Status::Failed)));
    Ok((rows, outcome))
}

/// An installed copy is someone else's skill, or a past version of one's own.
fn without_copies(mut inputs: Inputs) -> Result<Inputs> {
    let installed = Installed::default();
    let copies = inputs.pass_over(|folder| Ok(installed.find(folder)? == Some(Copied::Surely)))?;
    for copy in &copies {
        let copy = label(copy);
        terminal::tell(&format!("Passed over {}, which a lock pins.\n", visible(&copy)));
    }
    ensure!(!inputs.is_empty(), "there are only installed copies; to publish one, name its folder");
    Ok(inputs)
}

fn row(input: &Input, config: &Config, spool: &Path) -> Result<Row> {
    let row = Row { path: input.skill.path().into(), ..Row::default() };
    match admit(input, config) {
        Ok((package, name, warnings)) => {
            let file = spool.join(package.digest().hex());
            fs::write(&file, package.bytes()).at("write", &file)?;
            Ok(Row { name: Some(name), digest: Some(package.digest()), warnings, ..row })
        }
        Err(error) => Ok(Row { status: Status::Failed, error: Some(error.to_string()), ..row }),
    }
}

/// A skill must be valid by the defaults, as a registry asks, and pass by the settings too.
fn admit<'a>(input: &'a Input, config: &Config) -> Result<(&'a Package, SkillName, Vec<String>)> {
    let (package, name) = input.valid()?;
    let options = config.options();
    let report = input.skill.check(&options);
    let standard =
        Standard { hosts: options.hosts, strict: config.strict, quiet: true, verbose: false };
    if let Some(settings) = config.path.as_ref().filter(|_| !standard.passes(&report)) {
        terminal::tell(&report::faults(input, &report, &standard));
        let error = format!("{} does not meet {}", report.path, label(settings));
        terminal::error(visible(&error));
        return Err(fault!("{error}"));
    }
    let warnings = report.findings.iter().filter(|it| it.severity == Severity::Warning);
    let warnings =
        warnings.map(|it| format!("{}: {} [{}]", input.spot(&it.place).shown, it.message, it.rule));
    Ok((package, name, warnings.collect()))
}

/// Two different skills of one name would replace each other on every run, so neither is sent.
fn refuse_namesakes(rows: &mut [Row]) {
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
