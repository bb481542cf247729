//! Checks that a command makes before it uses a skill. Each prints the errors that stop it.

use anyhow::Result;
use skillpin_core::{Options, Package, SkillName};

use super::text;
use crate::skill::input::Input;
use crate::system::exit::fault;
use crate::system::terminal::{self, visible};

/// The skill's package, whether or not the skill is valid.
pub fn require_package(input: &Input) -> Result<&Package> {
    input.skill.package().ok_or_else(|| {
        terminal::tell(&text::errors(input, &input.skill.check(&Options::default())));
        fault!("no package can be made of {}", visible(input.skill.path()))
    })
}

/// The package and the name of a valid skill.
pub fn require_valid(input: &Input) -> Result<(&Package, SkillName)> {
    let report = input.skill.check(&Options::default());
    let name = report.name.as_deref().and_then(|name| name.parse().ok());
    input.skill.package().zip(name).filter(|_| report.valid).ok_or_else(|| {
        terminal::tell(&text::errors(input, &report));
        fault!("{} is not a valid skill", visible(&report.path))
    })
}
